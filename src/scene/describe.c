#include "scene/describe.h"
#include "glsl/recognise.h"

enum { NODES, MESHES, VERTICES, TRIANGLES, LINES, POINTS, BONES, MORPH_TARGETS, COUNTS };

/* A mesh counts once for each place where it is drawn. */
static void count_model(const struct model *model, size_t counts[COUNTS])
{
    counts[NODES] += model->node_count;
    counts[MESHES] += model->part_count;
    for (size_t i = 0; i < model->part_count; i++) {
        const struct surface *surface = model->parts[i].surface;
        const struct draw_range *range = surface->mesh.ranges;
        counts[VERTICES] += surface->mesh.vertices.rows;
        counts[TRIANGLES] += mesh_triangle_count(&surface->mesh);
        counts[LINES] += range->mode == DRAW_LINES ? range->count / 2 : 0;
        counts[POINTS] += range->mode == DRAW_POINTS ? range->count : 0;
        counts[BONES] += model->parts[i].skin ? model->parts[i].skin->joint_count : 0;
        counts[MORPH_TARGETS] += surface->target_count;
    }
}

static void add_counts(const size_t counts[COUNTS], json_t *facts, struct buffer *text)
{
    static const char *const keys[] = {"nodes", "meshes", "vertices", "triangles",
                                       "lines", "points", "bones",    "morph_targets"};
    for (size_t i = 0; i < COUNTS; i++) {
        json_object_set_new(facts, keys[i], json_integer((json_int_t)counts[i]));
        if (counts[i])
            buffer_printf(text, "\n  %s: %zu", keys[i], counts[i]);
    }
}

static void add_bounds(struct objects objects, json_t *facts, struct buffer *text)
{
    struct moment moment = {.up = AXIS_Y, .scene_up = AXIS_Y};
    bool far = false;
    for (size_t i = 0; !far && i < objects.count; i++)
        far = moment_far_origin(&objects.items[i], &moment, moment.origin);
    struct framing_points points = {0};
    for (size_t i = 0; i < objects.count; i++)
        framing_points_add(&points, &objects.items[i], &moment, false, NULL);
    double low[3], high[3];
    for (int c = 0; c < 3; c++) {
        low[c] = points.low.raw[c] + moment.origin[c];
        high[c] = points.high.raw[c] + moment.origin[c];
    }
    json_object_set_new(
        facts, "bounds",
        json_pack("{s:[fff], s:[fff]}", "min", low[0], low[1], low[2], "max", high[0], high[1], high[2]));
    int digits = far ? 10 : 6;
    buffer_printf(text, "\n  bounds: %.*g, %.*g, %.*g to %.*g, %.*g, %.*g", digits, low[0], digits, low[1], digits,
                  low[2], digits, high[0], digits, high[1], digits, high[2]);
    vec3s size = glms_vec3_sub(points.high, points.low);
    buffer_printf(text, "\n  size: %g x %g x %g", size.x, size.y, size.z);
    framing_points_finish(&points);
}

static void add_material(const struct material *material, struct extension_list extensions, json_t *list,
                         struct buffer *text)
{
    static const char *const modes[] = {"opaque", "mask", "blend", "blend"};
    json_t *maps = json_array();
    buffer_printf(text, "\n  material \"%s\": metallic %.3g, roughness %.3g, %s%s", material->name, material->metallic,
                  material->roughness, modes[material->alpha], material->unlit ? ", unlit" : "");
    for (size_t i = 0; i < MAP_COUNT; i++) {
        if (material->maps[i].texture) {
            json_array_append_new(maps, json_string(material_maps[i].name));
            buffer_printf(text, ", %s map", material_maps[i].name);
        }
    }
    json_t *names = json_array();
    for (size_t i = 0; i < extensions.count; i++) {
        json_array_append_new(names, json_text(extensions.names[i]));
        buffer_printf(text, ", %s", extensions.names[i]);
    }
    json_array_append_new(list, json_pack("{s:o, s:o?, s:o?, s:s, s:b, s:o, s:o}", "name", json_text(material->name),
                                          "metallic", json_real(material->metallic), "roughness",
                                          json_real(material->roughness), "alpha", modes[material->alpha], "unlit",
                                          material->unlit, "maps", maps, "extensions", names));
}

static void add_camera(const struct model_camera *camera, size_t index, json_t *list, struct buffer *text)
{
    const char *type = camera->orthographic ? "orthographic" : "perspective";
    const char *key = camera->orthographic ? "height" : "fov";
    double value = camera->orthographic ? camera->height : camera->fov;
    buffer_printf(text, "\n  camera %zu \"%s\": %s, %s %.4g", index, camera->name, type, key, value);
    json_array_append_new(list,
                          json_pack("{s:o, s:s, s:f}", "name", json_text(camera->name), "type", type, key, value));
}

static void add_light(const struct model_light *light, json_t *list, struct buffer *text)
{
    static const char *const types[] = {
        [LIGHT_DIRECTIONAL] = "directional", [LIGHT_POINT] = "point", [LIGHT_SPOT] = "spot"};
    const char *type = types[light->light.kind], *unit = light->light.kind == LIGHT_DIRECTIONAL ? "lux" : "candela";
    double intensity = light->light.intensity * M_PI;
    buffer_printf(text, "\n  light \"%s\": %s, %.4g %s", light->name, type, intensity, unit);
    json_array_append_new(list,
                          json_pack("{s:o, s:s, s:f}", "name", json_text(light->name), "type", type, unit, intensity));
}

static void add_lists(const struct model *model, json_t *facts, struct buffer *text)
{
    for (size_t i = 0; i < model->material_count; i++)
        if (model->materials[i].name)
            add_material(&model->materials[i],
                         model->material_extensions ? model->material_extensions[i] : (struct extension_list){0},
                         json_object_get(facts, "materials"), text);
    for (size_t i = 0; i < model->clip_count; i++) {
        const struct clip *clip = &model->clips[i];
        buffer_printf(text, "\n  clip %zu \"%s\": %g s", i, clip->name, clip->duration);
        json_array_append_new(json_object_get(facts, "clips"),
                              json_pack("{s:o, s:f}", "name", json_text(clip->name), "duration", clip->duration));
    }
    for (size_t i = 0; i < model->camera_count; i++)
        add_camera(&model->cameras[i], i, json_object_get(facts, "cameras"), text);
    for (size_t i = 0; i < model->light_count; i++)
        add_light(&model->lights[i], json_object_get(facts, "lights"), text);
    for (size_t i = 0; i < model->variant_count; i++) {
        buffer_printf(text, "\n  variant \"%s\"", model->variants[i]);
        json_array_append_new(json_object_get(facts, "variants"), json_text(model->variants[i]));
    }
}

/* What was found for a bare shader, since its user did not name it. */
static void add_shader(struct scene *scene, json_t *facts, struct buffer *text)
{
    const struct object *object = scene->objects.items;
    struct glsl_request request = {object->shader, .mesh_kind = MESH_FULLSCREEN};
    struct glsl_recognition found = glsl_recognise(&request, &scene->assets.inputs);
    request.mesh_kind = MESH_ORDINARY;
    const struct dialect *dialect =
        (found.needs_surface ? glsl_recognise(&request, &scene->assets.inputs) : found).dialect;
    const char *vertex = object->shader.stages[STAGE_VERTEX];
    if (dialect) {
        json_object_set_new(facts, "dialect", json_string(dialect->name));
        buffer_printf(text, "\n  dialect: %s", dialect->name);
    }
    if (vertex && !embedded_find(vertex)) {
        json_object_set_new(facts, "vertex_shader", json_text(vertex));
        buffer_printf(text, "\n  vertex shader: %s", vertex);
    }
}

json_t *describe_scene(struct scene *scene, struct buffer *text)
{
    size_t counts[COUNTS] = {0};
    for (size_t i = 0; i < scene->objects.count; i++)
        count_model(scene->objects.items[i].model, counts);
    json_t *facts = json_object();
    add_counts(counts, facts, text);
    add_bounds(scene->objects, facts, text);
    const char *unit = scene->is_model ? scene->objects.items->model->unit : NULL;
    if (unit) {
        json_object_set_new(facts, "unit", json_string(unit));
        buffer_printf(text, "\n  unit: %s", unit);
    }
    json_object_update_new(
        facts, json_pack("{s:[], s:[], s:[], s:[], s:[]}", "materials", "clips", "cameras", "lights", "variants"));
    for (size_t i = 0; i < scene->objects.count; i++)
        add_lists(scene->objects.items[i].model, facts, text);
    if (scene->is_shader)
        add_shader(scene, facts, text);
    return facts;
}
