#include "scene/setup.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/arcs.h"
#include "scene/cameras/framing_points.h"
#include "scene/glslviewer/glslviewer.h"
#include "scene/nodes/selection.h"
#include "scene/section/section.h"
#include "scene/settings/playing.h"
#include "scene/settings/shader_settings.h"

static int find_variant(const struct model *model, const char *name)
{
    for (size_t i = 0; name && i < model->variant_count; i++)
        if (text_equal(model->variants[i], name))
            return (int)i;
    return -1;
}

/* A scene with a re-centred model is drawn about that model, or about its camera if that has a place of its own. */
static void choose_origin(struct setup *setup, struct setup_object *items, size_t count)
{
    bool far = false;
    for (size_t i = 0; !far && i < count; i++)
        far = items[i].object->model->part_count && moment_far_origin(items[i].object, &items[i].moment, setup->origin);
    setup->recentred |= far;
    for (int c = 0; far && camera_gives(&setup->view.camera, CAMERA_POSITION) && c < 3; c++)
        setup->origin[c] = setup->view.camera.position.raw[c];
    for (size_t i = 0; i < count; i++)
        memcpy(items[i].moment.origin, setup->origin, sizeof setup->origin);
}

bool setup_suits_frame(const struct setup *setup, const struct view *settings)
{
    const struct camera *own = &setup->view.camera,
                        *wanted = VIEW_GIVES(settings, camera) ? &settings->camera : &setup->scene->view.camera;
    if (setup->holds_time) {
        const struct view frame = setup_frame_view(setup, settings);
        if (frame.time != setup->view.time || frame.fps != setup->view.fps)
            return false;
    }
    if (setup->glslviewer.holds_size &&
        !size_equal(setup_frame_view(setup, settings).resolution, setup->view.resolution))
        return false;
    return !setup->recentred || (camera_gives(own, CAMERA_POSITION) == camera_gives(wanted, CAMERA_POSITION) &&
                                 glms_vec3_eqv(own->position, wanted->position));
}

bool setup_suits_poses(const struct setup *setup)
{
    bool far = setup->recentred || setup->has_own_models || setup->glslviewer.holds_poses;
    for (size_t i = 0; !far && i < setup->objects.count; i++)
        far = moment_far_origin(setup->objects.items[i].object, &setup->objects.items[i].moment, (double[3]){0});
    return !far;
}

vec3s setup_point(const struct setup *setup, vec3s point)
{
    for (int c = 0; c < 3; c++)
        point.raw[c] = (float)(point.raw[c] - setup->origin[c]);
    return point;
}

static bool has_section(const struct setup_object *given)
{
    return given->view.section.side && given->object->model->part_count && !object_is_fullscreen(given->object);
}

/* Several models that the scene or the request cuts, in place of each by itself, are cut by one plane. */
static bool cut_objects(struct setup *setup, struct setup_object *items, size_t count, const struct view *settings,
                        struct error *err)
{
    struct section_target *targets = NULL;
    size_t target_count = 0, models = 0;
    for (size_t i = 0; i < count; i++)
        models += !object_is_fullscreen(items[i].whole);
    for (size_t i = 0; i < count; i++)
        if (has_section(&items[i]))
            *ARRAY_PUSH(targets, target_count) = (struct section_target){
                items[i].object, items[i].moment, &items[i].view,
                models > 1 && (VIEW_GIVES(settings, section) || !VIEW_GIVES(&items[i].object->view, section))};
    bool ok = !targets || section_apply(targets, target_count, setup->view.time, setup->scene->path, &setup->warnings,
                                        &setup->arena, err);
    const struct section_target *next = targets;
    for (struct setup_object *given = items; ok && next && given < items + count; given++) {
        if (!has_section(given))
            continue;
        given->uncut = object_moves(given->object, &given->moment) ? given->object->model : NULL;
        given->object = next++->object;
        setup->holds_time |= given->uncut != NULL;
        setup->has_own_models = setup->has_section = true;
    }
    free(targets);
    return ok;
}

static bool set_up_objects(struct setup *setup, struct scene *scene, struct objects objects,
                           const struct view *settings, struct playing *playing, struct setup_objects *out,
                           struct error *err)
{
    struct setup_object *items = arena_zeroed(&setup->arena, objects.count, sizeof *items);
    *out = (struct setup_objects){items, objects.count};
    for (size_t i = 0; i < objects.count; i++) {
        struct view view = scene_view(scene, &objects.items[i], settings, &setup->arena);
        const struct object *object =
            shader_settings_apply(scene, &objects.items[i], out == &setup->objects, &view, &setup->arena, err);
        if (!object)
            return false;
        const struct dialect *dialect = host_settings_recognise(scene, object, &view, &setup->known).dialect;
        shader_settings_choose_textures(scene, object, dialect, &view, &setup->arena);
        if (!(object = playing_stop_object(playing, object, &view)))
            return false;
        const struct object *whole = object;
        object = selection_apply(scene, object, &view, &setup->arena);
        setup->has_own_models |= object->model != whole->model;
        items[i] = (struct setup_object){object, view, .dialect = dialect, .whole = whole};
        items[i].variant = find_variant(object->model, items[i].view.variant);
        if (!moment_start(object, &items[i].view, scene->up, &items[i].moment, err))
            return false;
    }
    choose_origin(setup, items, objects.count);
    return cut_objects(setup, items, objects.count, settings, err);
}

/* A variant that is asked for may be missing from some models, but not from all that it is asked of. */
static bool check_variants(const struct setup *setup, struct error *err)
{
    const struct setup_object *first = setup->objects.items, *end = first + setup->objects.count;
    for (const struct setup_object *given = first; given < end; given++) {
        const char *name = given->view.variant;
        bool found = !name || given->variant >= 0;
        for (const struct setup_object *other = first; !found && other < end; other++)
            found = other->variant >= 0 && text_equal(other->view.variant, name);
        if (found)
            continue;
        const struct model *model = given->object->model;
        error_at(err, IN_FILE(model->path ? model->path : setup->scene->path), "the model has no variant `%s`", name);
        for (size_t i = 0; i < model->variant_count; i++)
            error_add_detail(err, "%s", model->variants[i]);
        return error_hint(err, model->variant_count ? "give one of these names" : "it has no variants at all");
    }
    return true;
}

/* The cameras of all the models are numbered through. A name beats a number. */
static bool find_camera(struct setup *setup, const char *wanted, struct error *err)
{
    struct error missing;
    error_at(&missing, IN_FILE(setup->scene->path), "the model has no camera `%s`", wanted);
    size_t index = 0;
    for (size_t n = 0; n < setup->objects.count; n++) {
        const struct model *model = setup->objects.items[n].object->model;
        for (size_t i = 0; i < model->camera_count; i++, index++) {
            bool named = text_equal(model->cameras[i].name, wanted);
            if (named || text_equal(text_format(&setup->arena, "%zu", index), wanted)) {
                setup->model_camera = &model->cameras[i];
                setup->camera_carrier = &setup->objects.items[n];
            }
            if (named)
                return true;
            error_add_detail(&missing, "%zu: %s", index, model->cameras[i].name);
        }
    }
    if (setup->model_camera)
        return true;
    *err = missing;
    return error_hint(err, index ? "give one of these names or numbers" : "it has no cameras at all");
}

static void gather_lights(struct setup *setup)
{
    const struct scene *scene = setup->scene;
    size_t total = scene->lights.count;
    bool wanted = false;
    for (size_t i = 0; i < total; i++) {
        setup->lights[setup->light_count++] = (struct setup_light){scene->lights.items[i]};
        setup->lights[i].light.position = setup_point(setup, scene->lights.items[i].position);
    }
    for (size_t n = 0; n < setup->objects.count; n++) {
        const struct setup_object *given = &setup->objects.items[n];
        const struct model *model = given->object->model;
        wanted |= given->view.model_lights;
        for (size_t i = 0; given->view.model_lights && i < model->light_count; i++)
            if (total++ < SETUP_MAX_LIGHTS)
                setup->lights[setup->light_count++] =
                    (struct setup_light){model->lights[i].light, given, model->lights[i].node};
    }
    if (total > SETUP_MAX_LIGHTS)
        warnings_note(&setup->warnings, WARNING_PART_LEFT_OUT, IN_FILE(scene->path), "remove the faintest",
                      "there are %zu lights, and only the first %d shine", total, SETUP_MAX_LIGHTS);
    if (wanted && total == scene->lights.count)
        warnings_note(&setup->warnings, WARNING_SETTING_UNUSED, IN_FILE(scene->path),
                      "export it with its lights; in glTF, that is KHR_lights_punctual",
                      "the model has no lights of its own");
    if (total && !VIEW_GIVES(&setup->view, environment))
        setup->view.environment.kind = ENVIRONMENT_NONE;
}

static void warn_of_fitting(struct setup *setup)
{
    const struct view *view = &setup->view;
    if (view->given & (VIEW_BIT(fov) | VIEW_BIT(ortho) | VIEW_BIT(padding) | VIEW_BIT(align)) &&
        (setup->model_camera || camera_gives(&view->camera, CAMERA_POSITION)))
        warnings_note(&setup->warnings, WARNING_SETTING_UNUSED, IN_FILE(setup->scene->path),
                      "set these in the camera itself, or leave it to be fitted",
                      "fov, ortho, padding and align are for a fitted camera, and this one has its own position");
}

static void warn_of_tracing(struct setup *setup)
{
    if (!setup->view.trace && setup->view.given & (VIEW_BIT(trace_samples) | VIEW_BIT(denoise)))
        warnings_note(&setup->warnings, WARNING_SETTING_UNUSED, IN_FILE(setup->scene->path),
                      "add --trace, or `trace: true`",
                      "`trace_samples` and `denoise` are for a traced picture, and this one is rasterised");
}

static void warn_of_mesh(struct setup *setup)
{
    bool taken = !setup->view.mesh;
    for (size_t i = 0; i < setup->objects.count; i++)
        taken |= setup->objects.items[i].whole->model != setup->scene->objects.items[i].model;
    if (!taken)
        warnings_note(&setup->warnings, WARNING_SETTING_UNUSED, IN_FILE(setup->scene->path), "leave it out",
                      "the setting `mesh` is for a shader that covers the picture, and there is none");
}

static bool can_place_maps(const struct object *object)
{
    bool can = !object->model->part_count || object_has_own_shader(object) ||
               entries_find(&object->attributes, ATTRIBUTE_TEXCOORD) ||
               attributes_find(&object->instances, ATTRIBUTE_TEXCOORD) || object->vertex_buffers.count ||
               object->instance_buffers.count;
    for (size_t i = 0; !can && i < object->model->part_count; i++)
        can = attributes_find(&object->model->parts[i].surface->mesh.vertices, ATTRIBUTE_TEXCOORD);
    return can;
}

/* A map that is one colour needs no place. */
static void warn_of_maps(struct setup *setup, const struct object *object)
{
    for (size_t i = 0; i < MAP_COUNT; i++) {
        const struct texture *texture = object->material.values.maps[i].texture;
        if (texture && (texture->pass || image_area(&texture->bitmaps->pixels) != 1) && !can_place_maps(object))
            warnings_note(&setup->warnings, WARNING_MAP_LEFT_OUT, texture->place,
                          "give the mesh `texcoords`, or export it with its UV maps",
                          "the material has a map, but the mesh has no coordinates that would place it");
    }
}

static bool follow_glslviewer(struct setup *setup, struct scene *scene, struct error *err)
{
    return glslviewer_set_up(&(struct glslviewer_setup){scene, &setup->view, &setup->arena, &setup->warnings,
                                                        &setup->objects, &setup->passes, &setup->pass_objects,
                                                        &setup->has_own_models, &setup->glslviewer},
                             err);
}

static bool find_shown(struct setup *setup, const struct scene *scene, struct error *err)
{
    const char *name = setup->view.pass;
    if (scene->chain != CHAIN_ENDS_IN_PICTURE || !text_equal(name, scene->objects.items->part))
        return passes_find_output(&setup->passes, name, NULL, IN_FILE(scene->path), &setup->shown, err);
    error_at(err, IN_FILE(scene->path), "`%s` is the last pass, and draws the picture itself", name);
    return error_hint(err, "leave out --pass");
}

static bool needs_sphere(struct setup *setup, struct scene *scene, const struct view *settings)
{
    if (!scene->is_shader || scene->passes.count || settings->mesh)
        return false;
    struct view view = scene_view(scene, scene->objects.items, settings, &setup->arena);
    const struct object *object = shader_settings_apply(scene, scene->objects.items, true, &view, &setup->arena, NULL);
    return host_settings_recognise(scene, object, &view, &setup->known).needs_surface;
}

bool setup_make(struct setup *setup, struct scene *scene, const struct view *settings, struct error *err)
{
    struct view own = view_copy(settings, &setup->arena);
    setup->scene = scene;
    if (needs_sphere(setup, scene, &own)) {
        own.mesh = "sphere";
        own.given |= VIEW_BIT(mesh);
    }
    setup->view = scene_view(scene, NULL, &own, &setup->arena);
    if (scene->chain && !shader_settings_source_size(scene, &own, &setup->source_size, err))
        return false;
    struct setup_objects *lists = arena_zeroed(&setup->arena, scene->passes.count, sizeof *lists);
    setup->passes = scene->passes;
    setup->pass_objects = lists;
    struct playing playing = {&scene->assets, &setup->view, &setup->warnings, &setup->arena, err};
    bool ok = playing_stop_environment(&playing, &setup->view.environment);
    for (size_t i = 0; ok && i < scene->passes.count; i++)
        ok = set_up_objects(setup, scene, scene->passes.items[i].objects, &own, &playing, &lists[i], err);
    ok = ok && set_up_objects(setup, scene, scene->objects, &own, &playing, &setup->objects, err);
    setup->holds_time |= playing.holds_time;
    playing_finish(&playing);
    if (!ok || !check_variants(setup, err) ||
        (setup->view.model_camera && !find_camera(setup, setup->view.model_camera, err)))
        return false;
    gather_lights(setup);
    warn_of_fitting(setup);
    warn_of_tracing(setup);
    warn_of_mesh(setup);
    if (setup->view.section.side && !setup->has_section)
        warnings_note(&setup->warnings, WARNING_SETTING_UNUSED, IN_FILE(scene->path), "leave it out",
                      "the setting `section` has no mesh to cut");
    for (size_t i = 0; i < setup->objects.count; i++)
        warn_of_maps(setup, setup->objects.items[i].object);
    return follow_glslviewer(setup, scene, err) && (!setup->view.pass || find_shown(setup, scene, err));
}

struct view setup_frame_view(const struct setup *setup, const struct view *settings)
{
    struct arena arena = {0};
    struct view on_mesh = *settings;
    on_mesh.mesh = setup->view.mesh; /* which the setup may have chosen */
    struct view view = setup->view, frame = scene_view(setup->scene, NULL, &on_mesh, &arena);
    field_mask rows = view_rows(VIEW_PER_FRAME);
    fields_copy(view_fields, rows, &view, &frame);
    view.given = (view.given & ~rows) | (frame.given & rows);
    arena_finish(&arena);
    return view;
}

void setup_finish(struct setup *setup)
{
    known_shaders_finish(&setup->known);
    warnings_finish(&setup->warnings);
    arena_finish(&setup->arena);
    *setup = (struct setup){0};
}

const struct material *setup_material(const struct setup_object *given, size_t part)
{
    const struct surface *surface = given->object->model->parts[part].surface;
    const struct material *chosen =
        given->variant >= 0 && surface->variant_materials ? surface->variant_materials[given->variant] : NULL;
    return chosen ? chosen : surface->material;
}

vec3s setup_extra_size(const struct setup *setup)
{
    return setup->scene->is_model ? arcs_extra_size(setup->objects.items->object->model) : glms_vec3_zero();
}

size_t setup_id_count(const struct setup *setup)
{
    if (setup->scene->is_model)
        return setup->objects.items->object->model->node_count;
    size_t count = 0;
    for (size_t i = 0; i < setup->objects.count; i++)
        count = MAX(count, setup_id_of(setup, &setup->objects.items[i], 0));
    return count;
}

size_t setup_id_of(const struct setup *setup, const struct setup_object *given, size_t part)
{
    if (setup->scene->is_model)
        return 1 + (size_t)given->object->model->parts[part].node;
    return given->object->id ? given->object->id : 1 + (size_t)(given - setup->objects.items);
}

const char **setup_id_names(const struct setup *setup, struct arena *arena)
{
    bool of_nodes = setup->scene->is_model;
    size_t count = setup_id_count(setup);
    const char **names = arena_zeroed(arena, count + 1, sizeof *names);
    for (size_t i = 0; i < (of_nodes ? count : setup->objects.count); i++) {
        const struct setup_object *given = &setup->objects.items[of_nodes ? 0 : i];
        const char *name = of_nodes ? given->object->model->nodes[i].name : given->object->name;
        size_t id = of_nodes ? i + 1 : setup_id_of(setup, given, 0);
        names[id] =
            name && *name ? arena_strdup(arena, name) : text_format(arena, "%s %zu", of_nodes ? "node" : "object", id);
    }
    for (size_t id = 0; id <= count; id++)
        names[id] = names[id] ? names[id] : "";
    return names;
}
