#include "scene/glslviewer/glslviewer.h"

#include <math.h>
#include <stdlib.h>

#include "scene/cameras/framing_points.h"
#include "scene/glslviewer/environment.h"
#include "scene/glslviewer/filters.h"
#include "scene/glslviewer/models.h"
#include "scene/settings/shader_settings.h"

/* A shader that has one of these may count on how far away glslViewer's camera is. */
#define DISTANCES "u_sceneDepth u_scenePosition u_cameraDistance u_cameraNearClip u_cameraFarClip"

/* The shaders of a setup's objects, each read once. */
struct read_shaders {
    struct map shaders;
    size_t shader_count;
    const struct viewer_shader *found; /* the last that is for glslViewer */
    bool needs_area;
    bool others; /* an object has no such shader */
};

static void finish_shader(void *shader)
{
    viewer_shader_finish(shader);
    free(shader);
}

static const struct viewer_shader *shader_of(const struct glslviewer_setup *setup, struct read_shaders *read,
                                             const struct setup_object *given)
{
    const struct shader *files = &given->object->shader;
    if (!files->stages[STAGE_FRAGMENT] || text_starts_with(files->stages[STAGE_FRAGMENT], GLSL_OWN_SHADERS))
        return NULL;
    struct digest key = digest_add_text((struct digest){0}, files->stages[STAGE_FRAGMENT]);
    key = digest_add_text(key, files->stages[STAGE_VERTEX]);
    void **slot = map_slot(&read->shaders, &key, sizeof key);
    if (!*slot) {
        *slot = memory_zeroed(1, sizeof(struct viewer_shader));
        viewer_shader_read(*slot, given, &setup->scene->assets.inputs, setup->arena);
        read->shader_count++;
    }
    const struct viewer_shader *shader = *slot;
    return shader->match ? shader : NULL;
}

static struct setup_objects mark(const struct glslviewer_setup *setup, struct read_shaders *read,
                                 struct setup_objects objects)
{
    struct setup_object *items = NULL;
    for (size_t i = 0; i < objects.count; i++) {
        const struct viewer_shader *shader = shader_of(setup, read, &objects.items[i]);
        read->others |= !shader;
        if (!shader)
            continue;
        items = items ? items : arena_copy(setup->arena, objects.items, objects.count, sizeof *items);
        items[i].for_glslviewer = true;
        read->found = shader;
        read->needs_area |= outline_has_any(
            &shader->whole, "u_area u_light u_lightMatrix u_lightShadowMap v_lightCoord FLOOR " DISTANCES);
        const struct entry *light = entries_find(&items[i].view.uniforms, "u_light");
        for (size_t c = 0; light && light->numbers.count >= 3 && c < 3; c++) {
            setup->facts->light.raw[c] = (float)light->numbers.items[c];
            setup->facts->light_is_set = true;
        }
    }
    return (struct setup_objects){items ? items : objects.items, objects.count};
}

/* Finds the area, the light and the camera, and gives the height of the floor. */
static double measure(const struct glslviewer_setup *setup, const struct read_shaders *read)
{
    struct glslviewer_facts *facts = setup->facts;
    struct framing_points points = {0};
    for (size_t list = 0; list <= setup->passes->count; list++) {
        struct setup_objects objects = list ? (*setup->pass_objects)[list - 1] : *setup->objects;
        for (const struct setup_object *each = objects.items; each < objects.items + objects.count; each++) {
            facts->has_model |= !object_is_fullscreen(each->whole);
            if (read->needs_area)
                framing_points_add(&points, each->whole, &each->moment, true, NULL);
        }
    }
    facts->holds_poses = read->needs_area;
    facts->area = fmax(0.5, fmaxf(glms_vec3_norm(points.low), glms_vec3_norm(points.high)));
    /* glslViewer's is twice the area, which is the same for a model about the origin, and too far for any other. */
    facts->distance =
        points.any && !glms_vec3_eqv(points.low, points.high) ? glms_vec3_distance(points.low, points.high) : 2;
    facts->centre = glms_vec3_center(points.low, points.high);
    float reach = facts->has_model ? (float)(10 * facts->area) : 1000;
    if (!facts->light_is_set)
        facts->light =
            glms_mat4_mulv3(glms_mat4_transpose(model_upright(setup->scene->up)), (vec3s){{0, reach, reach}}, 0);
    double floor = points.low.raw[setup->scene->up];
    framing_points_finish(&points);
    return floor;
}

/* Whether the user defines the macro of a pass other than a buffer, and so asks for that pass by itself. */
static bool asks_for_one_pass(const struct viewer_builder *builder)
{
    static const char *const macros[] = {"BACKGROUND", "FLOOR", "POSTPROCESSING", "PYRAMID_ALGORITHM",
                                         "FLOOD_ALGORITHM"};
    const struct viewer_shader *shader = builder->shader;
    const struct setup_objects *objects = builder->setup->objects;
    bool asks = false;
    for (const struct setup_object *each = objects->items; each < objects->items + objects->count; each++) {
        for (size_t i = 0; i < COUNT_OF(macros); i++)
            asks |= entries_find(&each->view.defines, macros[i]) && viewer_shader_tests(shader, macros[i]);
        for (size_t i = 0; i < shader->numbered_count; i++)
            asks |= shader->numbered[i].kind > VIEWER_DOUBLE_BUFFER &&
                    entries_find(&each->view.defines, shader->numbered[i].macro);
    }
    return asks;
}

static bool has_materials(const struct model *model)
{
    for (size_t i = 0; model->path && i < model->part_count; i++)
        if (model->parts[i].surface->material && !model->parts[i].surface->material->stand_in)
            return true;
    return false;
}

static void warn_of_left_out(const struct viewer_builder *builder)
{
    static const char *const previews[] = {"DEVLOOK_SPHERE_0", "DEVLOOK_BILLBOARD_0"};
    const struct glslviewer_setup *setup = builder->setup;
    for (size_t i = 0; setup->facts->has_model && i < COUNT_OF(previews); i++) {
        const struct source_line *line = viewer_shader_tests(builder->shader, previews[i]);
        if (line && !entries_find(&builder->first->view.defines, previews[i]))
            warnings_note(setup->warnings, WARNING_PASS_LEFT_OUT, line->place,
                          "draw it by itself with -D and this macro, or give --allow-incomplete",
                          "glslViewer's %s is not drawn, so the picture lacks it", previews[i]);
    }
    if (!outline_has_any(&builder->shader->whole, "MATERIAL_BASECOLOR MATERIAL_BASECOLORMAP") ||
        outline_has(&builder->shader->own, "MATERIAL_BASECOLOR", WORD_MACRO))
        return;
    for (const struct setup_object *each = setup->objects->items; each < setup->objects->items + setup->objects->count;
         each++)
        if (has_materials(each->object->model) && !entries_find(&each->view.defines, "MATERIAL_BASECOLOR"))
            warnings_note(setup->warnings, WARNING_MATERIAL_LEFT_OUT, IN_FILE(each->object->model->path),
                          "give one colour with -D 'MATERIAL_BASECOLOR=vec4(R,G,B,A)', or give --allow-incomplete",
                          "the shader asks for the model's materials by glslViewer's macros, which are not defined");
}

/* Gives the objects what all of them share. */
static struct setup_objects complete(struct viewer_builder *builder, struct viewer_objects objects)
{
    bool certain = builder->shader->match == VIEWER_CERTAIN;
    for (struct setup_object *given = objects.items; given < objects.items + objects.count; given++) {
        struct object *object = viewer_edit(builder, given);
        object->inputs = entries_merge(builder->arena, object->inputs, builder->inputs);
        given->view.defines = entries_merge(builder->arena, given->view.defines, builder->defines);
        given->view.uniforms = entries_merge(builder->arena, given->view.uniforms, builder->uniforms);
        shader_settings_choose_textures(builder->setup->scene, object,
                                        certain ? dialect_of_host("glslviewer") : given->dialect, &given->view,
                                        builder->arena);
        /* There it takes normals from world space, and those are the only ones that a fragment shader alone has. */
        if (certain && !object->shader.stages[STAGE_VERTEX] &&
            viewer_shader_declares(builder->shader, "u_normalMatrix") &&
            !entries_find(&given->view.uniforms, "u_viewMatrix"))
            viewer_put(builder, &object->bind, (struct entry){"u_normalMatrix", object->place, "u_viewMatrix"});
    }
    return (struct setup_objects){objects.items, objects.count};
}

static bool build(const struct glslviewer_setup *setup, const struct viewer_shader *shader, double floor,
                  struct error *err)
{
    struct viewer_builder builder = {setup, setup->arena, shader, setup->objects->items};
    if (shader->match == VIEWER_CERTAIN) {
        viewer_offer_macro(&builder, "GLSLVIEWER", "352");
        viewer_offer_macro(&builder, "PLATFORM_LINUX", "1");
        warn_of_left_out(&builder);
    }
    if (!viewer_add_environment(&builder, err))
        return false;
    bool as_written = shader->match < VIEWER_LIKELY || asks_for_one_pass(&builder);
    viewer_add_filters(&builder, as_written);
    struct viewer_objects picture = {
        arena_copy(setup->arena, setup->objects->items, setup->objects->count, sizeof *picture.items),
        setup->objects->count};
    picture = as_written ? picture : viewer_add_models(&builder, floor);

    struct setup_objects *lists = arena_zeroed(setup->arena, builder.lists.count, sizeof *lists);
    for (size_t i = 0; i < builder.lists.count; i++)
        lists[i] = complete(&builder, builder.lists.items[i]);
    *setup->objects = complete(&builder, picture);
    *setup->pass_objects = lists;
    *setup->passes = (struct passes){builder.passes.items, builder.passes.count};
    bool sees = outline_has_any(&shader->whole, "u_camera u_cameraFov u_inverseViewMatrix u_inverseProjectionMatrix");
    setup->facts->places_camera = (sees && !setup->facts->has_model) || outline_has_any(&shader->whole, DISTANCES);
    setup->facts->sets_planes |= setup->facts->places_camera;
    return true;
}

bool glslviewer_set_up(const struct glslviewer_setup *setup, struct error *err)
{
    struct read_shaders read = {0};
    struct setup_objects *lists = arena_zeroed(setup->arena, setup->passes->count, sizeof *lists);
    for (size_t i = 0; i < setup->passes->count; i++)
        lists[i] = mark(setup, &read, (*setup->pass_objects)[i]);
    *setup->pass_objects = lists;
    *setup->objects = mark(setup, &read, *setup->objects);
    double floor = read.found ? measure(setup, &read) : 0;
    bool alone = read.found && read.shader_count == 1 && !read.others && !setup->passes->count;
    bool ok = !alone || build(setup, read.found, floor, err);
    map_finish(&read.shaders, finish_shader);
    return ok;
}
