#include "scene/glslviewer/models.h"

#include <string.h>
#include <sys/param.h>

#include "scene/nodes/selection.h"

static const struct sampling nearest_clamped = {FILTER_NEAREST, FILTER_NEAREST, .wrap = {WRAP_CLAMP, WRAP_CLAMP}};

/* A macro that a comment or a shot defines is the author's own switch, unless the shader is surely for glslViewer. */
static bool asks_for(const struct viewer_builder *builder, const char *macro)
{
    const struct scene *scene = builder->setup->scene;
    const struct viewer_shader *shader = builder->shader;
    bool is_switch = strstr(shader->text, text_format(builder->arena, "define %s", macro));
    for (size_t i = 0; i < scene->shot_count; i++)
        is_switch |= entries_find(&scene->shots[i].view.defines, macro) != NULL;
    return viewer_shader_tests(shader, macro) && (shader->match == VIEWER_CERTAIN || !is_switch);
}

static void append(struct viewer_builder *builder, struct viewer_objects *list, const struct setup_object *items,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        *ARENA_PUSH(builder->arena, *list) = items[i];
}

/* For the id channel, what is added is numbered after the scene's objects. */
static void label(struct viewer_builder *builder, struct setup_object *given, const char *name, uint32_t *last_id)
{
    struct object *object = viewer_edit(builder, given);
    object->name = name;
    object->id = ++*last_id;
    given->whole = object;
    given->object = selection_apply(builder->setup->scene, object, &given->view, builder->arena);
}

static const struct model *floor_model(struct arena *arena, enum axis up, float side, float height)
{
    enum { CORNERS = 4 };
    static const float texcoords[CORNERS * 2] = {0, 0, 0, 1, 1, 0, 1, 1}, grey[4] = {0.251F, 0.251F, 0.251F, 1};
    float *points = arena_zeroed(arena, CORNERS, 3 * sizeof *points);
    float *normals = arena_zeroed(arena, CORNERS, 3 * sizeof *normals);
    float *colours = arena_zeroed(arena, CORNERS, sizeof grey);
    mat4s from_upright = glms_mat4_transpose(model_upright(up));
    for (size_t i = 0; i < CORNERS; i++) {
        vec3s corner = {{(texcoords[i * 2] - 0.5F) * side, height, (texcoords[i * 2 + 1] - 0.5F) * side}};
        vec3_store(points, i, glms_mat4_mulv3(from_upright, corner, 1));
        normals[i * 3 + up] = 1;
        memcpy(colours + i * 4, grey, sizeof grey);
    }
    struct mesh mesh = {
        .vertices.rows = CORNERS, .points = points, .ranges = {{DRAW_STRIP, 0, CORNERS}}, .range_count = 1};
    attributes_put(&mesh.vertices, ATTRIBUTE_POSITION, 3, points);
    attributes_put(&mesh.vertices, ATTRIBUTE_NORMAL, 3, normals);
    attributes_put(&mesh.vertices, ATTRIBUTE_TEXCOORD, 2, texcoords);
    attributes_put(&mesh.vertices, ATTRIBUTE_COLOR, 4, colours);
    return model_from_mesh(arena, &mesh);
}

static struct setup_object make_floor(struct viewer_builder *builder, double height)
{
    double side = 10 * builder->setup->facts->area;
    struct setup_object floor =
        viewer_object(builder, floor_model(builder->arena, builder->setup->scene->up, (float)side, (float)height));
    viewer_define(builder, &floor, "FLOOR", "1");
    viewer_define(builder, &floor, "FLOOR_SUBD", "0");
    viewer_define(builder, &floor, "FLOOR_AREA", text_format(builder->arena, "%#.9g", side));
    viewer_define(builder, &floor, "FLOOR_HEIGHT", text_format(builder->arena, "(%#.9g)", height));
    return floor;
}

/* Copies, with one of glshot's fragment shaders or with a macro. */
static struct viewer_objects restyle(struct viewer_builder *builder, struct viewer_objects objects,
                                     const char *fragment, const char *macro)
{
    struct viewer_objects copies = {0};
    append(builder, &copies, objects.items, objects.count);
    for (size_t i = 0; i < copies.count; i++) {
        if (fragment)
            viewer_replace_fragment(builder, &copies.items[i], fragment);
        if (macro)
            viewer_define(builder, &copies.items[i], macro, "1");
    }
    return copies;
}

/* Only faces that are turned to the light cast shadows. */
static void add_shadow_map(struct viewer_builder *builder, struct viewer_objects models)
{
    enum { SIDE = 2048 };
    static const char name[] = "u_lightShadowMap";
    struct viewer_objects casters = restyle(builder, models, VIEWER_SHADERS "geometry.frag", NULL);
    for (size_t i = 0; i < casters.count; i++)
        viewer_edit(builder, &casters.items[i])->cull = CULL_BACK;
    struct pass *pass = viewer_add_pass(builder, name, casters);
    pass->given |= FIELD_BIT(PASS_RESOLUTION);
    pass->resolution = (struct size){SIDE, SIDE};
    pass->format = FORMAT_R8;
    pass->from_light = pass->primed = true;
    struct texture depths = {.pass = name, .depth = true, .sampling = nearest_clamped};
    viewer_put(builder, &builder->inputs, viewer_input(builder, name, depths));
    viewer_offer_macro(builder, "LIGHT_SHADOWMAP", name);
    viewer_offer_macro(builder, "LIGHT_SHADOWMAP_SIZE", text_format(builder->arena, "%d.0", SIDE));
}

static void add_surface_pass(struct viewer_builder *builder, const char *name, struct viewer_objects objects)
{
    viewer_add_pass(builder, name, objects)->primed = true;
    viewer_share(builder, name, nearest_clamped);
}

static void add_surface_passes(struct viewer_builder *builder, struct viewer_objects surfaces)
{
    static const char *const geometry[][2] = {{"u_sceneNormal", "GLSHOT_NORMAL"},
                                              {"u_scenePosition", "GLSHOT_POSITION"}};
    const struct viewer_shader *shader = builder->shader;
    for (size_t i = 0; i < COUNT_OF(geometry); i++)
        if (viewer_shader_declares(shader, geometry[i][0]))
            add_surface_pass(builder, geometry[i][0],
                             restyle(builder, surfaces, VIEWER_SHADERS "geometry.frag", geometry[i][1]));
    for (const struct viewer_numbered *pass = shader->numbered;
         pass && pass < shader->numbered + shader->numbered_count; pass++)
        if (pass->kind == VIEWER_SCENE_BUFFER)
            add_surface_pass(builder, pass->sampler, restyle(builder, surfaces, NULL, pass->macro));
}

/* Shaders tell the background by its alpha of 0, so it is clear unless a colour is asked for. An edge that is smoothed
 * would not match the depths and normals, which cannot be. */
static void add_scene_pass(struct viewer_builder *builder, struct viewer_objects objects)
{
    const struct view *view = builder->setup->view;
    const float *colour = view->background.colour;
    struct pass *pass = viewer_add_pass(builder, "u_scene", objects);
    pass->format = FORMAT_RGBA8;
    pass->primed = true;
    pass->samples =
        outline_has_any(&builder->shader->whole, "u_sceneDepth u_sceneNormal u_scenePosition u_sceneBuffer0");
    if (VIEW_GIVES(view, background) && (view->background.environment || colour[0] + colour[1] + colour[2] > 0))
        pass->given &= ~FIELD_BIT(PASS_BACKGROUND);
    viewer_share(builder, "u_scene", (struct sampling){0});
    struct texture depths = {.pass = "u_scene", .depth = true, .sampling = nearest_clamped};
    viewer_put(builder, &builder->inputs, viewer_input(builder, "u_sceneDepth", depths));
}

/* The surfaces stay in the picture, under it, for the channels other than colour. glslViewer's window ignores alpha. */
static struct viewer_objects post_process(struct viewer_builder *builder, struct viewer_objects surfaces,
                                          uint32_t *last_id)
{
    struct viewer_objects picture = restyle(builder, surfaces, VIEWER_SHADERS "geometry.frag", NULL);
    struct setup_object cover = viewer_cover(builder, "POSTPROCESSING");
    if (builder->setup->view->background.colour[3] == 1)
        viewer_edit(builder, &cover)->blend = BLEND_NONE;
    viewer_edit(builder, &cover)->id = ++*last_id;
    append(builder, &picture, &cover, 1);
    return picture;
}

struct viewer_objects viewer_add_models(struct viewer_builder *builder, double floor)
{
    const struct glslviewer_setup *setup = builder->setup;
    struct viewer_objects drawn = {0}, surfaces = {0}, models = {0};
    uint32_t last_id = (uint32_t)setup->objects->count;
    for (const struct setup_object *each = setup->objects->items; each < setup->objects->items + setup->objects->count;
         each++) {
        last_id = MAX(last_id, each->object->id);
        append(builder, &models, each, !object_is_fullscreen(each->whole));
    }
    if (models.count && asks_for(builder, "BACKGROUND")) {
        struct setup_object background = viewer_cover(builder, "BACKGROUND");
        viewer_edit(builder, &background)->blend = BLEND_ALPHA;
        label(builder, &background, "background", &last_id);
        append(builder, &drawn, &background, 1);
    }
    if (models.count && asks_for(builder, "FLOOR")) {
        struct setup_object made = make_floor(builder, floor);
        label(builder, &made, "floor", &last_id);
        append(builder, &drawn, &made, 1);
        append(builder, &surfaces, &made, 1);
        setup->facts->sets_planes = true;
    }
    append(builder, &drawn, setup->objects->items, setup->objects->count);
    append(builder, &surfaces, models.items, models.count);
    if (models.count && viewer_shader_declares(builder->shader, "u_lightShadowMap"))
        add_shadow_map(builder, models);
    if (models.count)
        add_surface_passes(builder, surfaces);
    /* With none of glslViewer's samplers there is nothing to process, so the macro is a switch. */
    if (builder->shader->match != VIEWER_CERTAIN || !asks_for(builder, "POSTPROCESSING"))
        return drawn;
    add_scene_pass(builder, drawn);
    return post_process(builder, surfaces, &last_id);
}
