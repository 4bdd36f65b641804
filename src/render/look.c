#include "render/look.h"

#include "base/embedded.h"

#define SHADERS EMBEDDED_ROOT "shaders/glshot/"
#define OWN_SIZE FIELD_BIT(PASS_RESOLUTION)

/* The sizes agree with the shaders that draw and read these. */
const struct pass look_environment_pass = {.name = "environment",
                                           .given = OWN_SIZE,
                                           .covers = true,
                                           .resolution = {128, 64 * 6},
                                           .format = FORMAT_RGBA16F,
                                           .samples = 1};
const struct pass look_underside_pass = {
    .name = "underside", .given = OWN_SIZE, .resolution = {256, 256}, .samples = 1};
const struct pass look_topside_pass = {.name = "topside", .given = OWN_SIZE, .resolution = {256, 256}, .samples = 1};
const struct pass look_occlusion_pass = {
    .name = "occlusion", .given = OWN_SIZE, .covers = true, .resolution = {192, 192}, .samples = 1};

enum { MOST_ENTRIES = 32 };

static struct entry *add_entry(struct arena *arena, struct entries *list, const char *name)
{
    if (!list->items)
        list->items = arena_zeroed(arena, MOST_ENTRIES, sizeof *list->items);
    struct entry *entry = (struct entry *)&list->items[list->count++];
    entry->name = name;
    return entry;
}

static void define(struct look *look, struct arena *arena, const char *name, bool wanted)
{
    if (wanted)
        add_entry(arena, &look->defines, name)->text = "1";
}

static void set_floats(struct look *look, struct arena *arena, const char *name, const float *values, size_t count)
{
    double *numbers = arena_zeroed(arena, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = values[i];
    add_entry(arena, &look->uniforms, name)->numbers = (struct numbers){numbers, count, false};
}

static void set_number(struct look *look, struct arena *arena, const char *name, double value)
{
    set_floats(look, arena, name, &(float){(float)value}, 1);
}

static void set_texture(struct look *look, struct arena *arena, const char *name, const struct texture *texture,
                        bool srgb)
{
    struct texture *copy = arena_copy(arena, texture, 1, sizeof *copy);
    copy->srgb = srgb;
    add_entry(arena, &look->textures, name)->texture = copy;
}

static void set_pass(struct look *look, struct arena *arena, const char *name, const struct pass *pass)
{
    struct texture texture = {.pass = pass->name, .depth = !pass->covers, .sampling.wrap = {WRAP_CLAMP, WRAP_CLAMP}};
    if (pass == &look_environment_pass)
        texture.sampling.wrap[0] = WRAP_REPEAT;
    set_texture(look, arena, name, &texture, false);
}

static void add_environment_image(struct look *look, const struct look_context *context)
{
    struct texture texture = *context->view->environment.texture;
    texture.sampling = (struct sampling){.mipmaps = true};
    set_texture(look, context->arena, "u_environment", &texture, true);
}

/* The light from all around. It stands upright as the camera's `up` has it, and does not turn with the scene. */
static void add_surroundings(struct look *look, const struct look_context *context)
{
    struct arena *arena = context->arena;
    const struct view *view = context->view;
    struct extent extent = camera_measure(&context->scene->camera, &(struct cloud){0});
    mat3s from_stage = {.col = {glms_vec3_cross(extent.axis, extent.front), extent.axis, extent.front}};
    mat3s to_stage = glms_mat3_transpose(from_stage);
    set_floats(look, arena, "u_toStage", (const float *)&to_stage, 9);
    set_number(look, arena, "u_exposure", exp2(view->exposure));
    define(look, arena, "STUDIO", view->environment.kind == ENVIRONMENT_STUDIO);
    define(look, arena, "ENVIRONMENT", view->environment.kind == ENVIRONMENT_IMAGE);
    if (view->environment.kind == ENVIRONMENT_IMAGE) {
        add_environment_image(look, context);
        set_pass(look, arena, "u_blurred", &look_environment_pass);
    }
}

static void add_lights(struct look *look, const struct lights *lights, struct arena *arena)
{
    vec4s places[MAX_LIGHTS], colours[MAX_LIGHTS];
    if (!lights->count)
        return;
    for (size_t i = 0; i < lights->count; i++) {
        const struct light *light = &lights->items[i];
        places[i] =
            light->point ? glms_vec4(light->vector, 1) : glms_vec4(glms_vec3_negate(vec3_unit(light->vector)), 0);
        colours[i] = glms_vec4(glms_vec3_scale(vec3_at(light->color, 0), (float)light->intensity), 0);
    }
    add_entry(arena, &look->defines, "LIGHTS")->text = text_format(arena, "%zu", lights->count);
    set_floats(look, arena, "u_lightPlaces", (const float *)places, lights->count * 4);
    set_floats(look, arena, "u_lightColors", (const float *)colours, lights->count * 4);
}

static void add_maps(struct look *look, const struct material *material, const struct mesh *mesh, struct arena *arena)
{
    static const struct {
        const char *macro, *sampler, *transform;
        bool srgb;
    } maps[MAP_COUNT] = {
        [MAP_COLOR] = {"COLOR_UV", "u_colorMap", "u_colorTransform", true},
        [MAP_METALLIC_ROUGHNESS] = {"METAL_UV", "u_metalMap", "u_metalTransform", false},
        [MAP_NORMAL] = {"NORMAL_UV", "u_normalMap", "u_normalTransform", false},
        [MAP_OCCLUSION] = {"OCCLUSION_UV", "u_occlusionMap", "u_occlusionTransform", false},
        [MAP_EMISSIVE] = {"EMISSIVE_UV", "u_emissiveMap", "u_emissiveTransform", true},
        [MAP_OPACITY] = {"OPACITY_UV", "u_opacityMap", "u_opacityTransform", false},
    };
    for (enum material_map i = 0; i < MAP_COUNT; i++) {
        const struct map_use *use = &material->maps[i];
        if (!use->texture)
            continue;
        bool second = use->uv_set && attributes_find(&mesh->vertices, ATTRIBUTE_TEXCOORD1);
        mat3s transform = use->transformed ? use->transform : glms_mat3_identity();
        add_entry(arena, &look->defines, maps[i].macro)->text = second ? "v_texcoord1" : "v_texcoord";
        set_floats(look, arena, maps[i].transform, (const float *)&transform, 9);
        set_texture(look, arena, maps[i].sampler, use->texture, maps[i].srgb);
        define(look, arena, "COLOR_MAP_ENCODED", i == MAP_COLOR && use->texture->pass);
        define(look, arena, "NORMAL_MAP_TOP_DOWN", i == MAP_NORMAL && use->texture->top_down);
    }
}

static bool has_attribute(const struct object *object, const struct mesh *mesh, const char *name)
{
    return attributes_find(&mesh->vertices, name) || entries_find(&object->attributes, name) ||
           attributes_find(&object->instances, name);
}

struct material look_resolve_material(const struct view *view, const struct object *object,
                                      const struct surface *surface)
{
    static const struct material plain[] = {
        [SHADING_NORMALS] = {.double_sided = true},
        [SHADING_WIREFRAME] = {.color = {0.17F, 0.45F, 0.89F, 1}, .unlit = true, .double_sided = true},
        [SHADING_CLAY] = {.color = {0.62F, 0.52F, 0.44F, 1}, .roughness = 0.8, .double_sided = true},
    };
    struct material material =
        material_resolve(surface->material, &object->material, has_attribute(object, &surface->mesh, ATTRIBUTE_COLOR));
    if (view->shading == SHADING_LIT)
        return material;
    struct material replaced = plain[view->shading];
    if (view->shading == SHADING_NORMALS) {
        replaced.maps[MAP_NORMAL] = material.maps[MAP_NORMAL];
        replaced.normal_scale = material.normal_scale;
    }
    return replaced;
}

bool look_is_translucent(const struct material *material, const struct object *object, const struct mesh *mesh)
{
    if (material->alpha != ALPHA_IN_ORDER)
        return material->alpha == ALPHA_BLEND;
    return material->color[3] < 1 || material->maps[MAP_COLOR].texture || has_attribute(object, mesh, ATTRIBUTE_COLOR);
}

struct look look_material(const struct look_context *context, const struct object *object,
                          const struct surface *surface, const struct material *material)
{
    struct arena *arena = context->arena;
    const struct mesh *mesh = &surface->mesh;
    enum shading shading = context->view->shading;
    struct look look = {
        .shader.stages = {[STAGE_VERTEX] = SHADERS "material.vert", [STAGE_FRAGMENT] = SHADERS "material.frag"}};
    bool solid = mesh_has_surface(mesh), normals = !surface->flat && has_attribute(object, mesh, ATTRIBUTE_NORMAL);
    bool unlit = material->unlit || (!solid && !normals);
    define(&look, arena, "SOLID", solid);
    define(&look, arena, "UNLIT", unlit);
    define(&look, arena, "NORMALS", normals && !unlit);
    define(&look, arena, "SHOW_NORMALS", shading == SHADING_NORMALS);
    define(&look, arena, "POINTS", mesh->ranges[0].mode == DRAW_POINTS);
    define(&look, arena, "COLORS", shading == SHADING_LIT && has_attribute(object, mesh, ATTRIBUTE_COLOR));
    define(&look, arena, "LINEAR_COLORS", material->linear_vertex_colours);
    define(&look, arena, "MASKED", material->alpha == ALPHA_MASK);
    define(&look, arena, "TRANSLUCENT", look_is_translucent(material, object, mesh));
    define(&look, arena, "TANGENTS",
           normals && material->maps[MAP_NORMAL].texture && has_attribute(object, mesh, ATTRIBUTE_TANGENT));
    set_floats(&look, arena, "u_color", material->color, 4);
    set_floats(&look, arena, "u_emissive", material->emissive, 3);
    set_number(&look, arena, "u_metallic", material->metallic);
    set_number(&look, arena, "u_roughness", material->roughness);
    set_number(&look, arena, "u_normalScale", material->normal_scale);
    set_number(&look, arena, "u_occlusionStrength", material->occlusion_strength);
    set_number(&look, arena, "u_alphaCutoff", material->alpha_cutoff);
    set_number(&look, arena, "u_pointCount", (double)mesh->vertices.rows);
    add_maps(&look, material, mesh, arena);
    if (!unlit) {
        add_surroundings(&look, context);
        add_lights(&look, &context->scene->lights, arena);
    }
    return look;
}

struct look look_environment(const struct look_context *context)
{
    struct look look = {.shader.stages[STAGE_FRAGMENT] = SHADERS "environment.frag"};
    add_environment_image(&look, context);
    return look;
}

struct look look_backdrop(const struct look_context *context)
{
    struct look look = {.shader.stages[STAGE_FRAGMENT] = SHADERS "backdrop.frag"};
    add_surroundings(&look, context);
    return look;
}

struct look look_occlusion(const struct look_context *context)
{
    struct look look = {.shader.stages[STAGE_FRAGMENT] = SHADERS "occlusion.frag"};
    set_pass(&look, context->arena, "u_underside", &look_underside_pass);
    set_pass(&look, context->arena, "u_topside", &look_topside_pass);
    set_number(&look, context->arena, "u_spread", SHADOW_SPREAD / (1 + SHADOW_SPREAD));
    return look;
}

struct look look_ground(const struct look_context *context)
{
    struct look look = {
        .shader.stages = {[STAGE_VERTEX] = SHADERS "ground.vert", [STAGE_FRAGMENT] = SHADERS "ground.frag"}};
    set_pass(&look, context->arena, "u_occlusion", &look_occlusion_pass);
    return look;
}
