/* The cameras and lights on the scene's nodes. */
#include <stdlib.h>

#include "import/gltf/reader.h"

/* A camera or a light on one of the model's nodes. */
struct fixture {
    struct gltf_item item;
    int node;
};

static int in_file_order(const void *a, const void *b)
{
    const struct fixture *first = a, *second = b;
    if (first->item.index != second->item.index)
        return first->item.index < second->item.index ? -1 : 1;
    return first->node - second->node;
}

/* Lists what `find` gives for each node, in the order of the file's own list. */
static const struct fixture *gather(struct gltf_reader *reader,
                                    struct gltf_item (*find)(struct gltf_reader *, const struct gltf_placed *),
                                    size_t *count)
{
    struct fixture *fixtures = NULL;
    for (size_t i = 0; i < reader->importer->model->node_count; i++) {
        struct gltf_item item = find(reader, &reader->placed[i]);
        if (item.json)
            *ARRAY_PUSH(fixtures, *count) = (struct fixture){item, (int)i};
    }
    if (fixtures)
        qsort(fixtures, *count, sizeof *fixtures, in_file_order);
    return arena_adopt(reader->scratch, fixtures);
}

static const char *name_of(struct gltf_reader *reader, struct fixture fixture)
{
    const char *name = gltf_name(reader, fixture.item);
    return *name ? name : reader->importer->model->nodes[fixture.node].name;
}

static struct gltf_item camera_on(struct gltf_reader *reader, const struct gltf_placed *node)
{
    return node->in_scene ? gltf_follow(reader, node->item, "camera", "cameras") : (struct gltf_item){0};
}

/* False for one that can see nothing. */
static bool read_camera(struct gltf_reader *reader, struct fixture fixture, struct model_camera *camera)
{
    const char *type = json_text_at(fixture.item.json, "type");
    struct gltf_item lens = gltf_member(fixture.item, type);
    *camera =
        (struct model_camera){name_of(reader, fixture), fixture.node, text_equal(type, "orthographic"),
                              .near = gltf_real(reader, lens, "znear", 0), .far = gltf_real(reader, lens, "zfar", 0)};
    if (camera->orthographic) {
        double half_height = fabs(gltf_real(reader, lens, "ymag", 0));
        camera->height = 2 * half_height;
        camera->aspect = half_height > 1e-30 ? fabs(gltf_real(reader, lens, "xmag", 0)) / half_height : 0;
    } else {
        camera->fov = gltf_real(reader, lens, "yfov", 0) / radians(1);
        camera->aspect = fmax(gltf_real(reader, lens, "aspectRatio", 0), 0);
    }
    return (camera->height > 0 || (camera->fov > 0 && camera->fov < 180)) &&
           (camera->far == 0 || camera->far > camera->near);
}

void gltf_read_cameras(struct gltf_reader *reader)
{
    struct model *model = reader->importer->model;
    size_t count = 0;
    const struct fixture *fixtures = gather(reader, camera_on, &count);
    struct model_camera *cameras = arena_zeroed(reader->arena, count, sizeof *cameras);
    for (size_t i = 0; i < count; i++) {
        if (read_camera(reader, fixtures[i], &cameras[model->camera_count]))
            model->camera_count++;
        else
            gltf_warn(reader, WARNING_DATA_IGNORED, NULL, "cameras[%zu] has no valid projection, and is left out",
                      fixtures[i].item.index);
    }
    model->cameras = cameras;
}

static struct gltf_item light_on(struct gltf_reader *reader, const struct gltf_placed *node)
{
    struct gltf_item index = gltf_member(gltf_extension(node->item, "KHR_lights_punctual"), "light");
    return node->visible ? gltf_lookup(reader, index, gltf_extension(reader->document, "KHR_lights_punctual"), "lights")
                         : (struct gltf_item){0};
}

/* False for a type that glTF does not have. */
static bool read_light(struct gltf_reader *reader, struct gltf_item given, struct light *light)
{
    static const char *const kinds[] = {
        [LIGHT_DIRECTIONAL] = "directional", [LIGHT_POINT] = "point", [LIGHT_SPOT] = "spot"};
    struct gltf_item spot = gltf_member(given, "spot");
    *light = (struct light){.direction = {{0, 0, -1}},
                            .color = {1, 1, 1, 1},
                            .intensity = fmax(gltf_real(reader, given, "intensity", 1), 0) / M_PI,
                            .range = fmax(gltf_real(reader, given, "range", 0), 0),
                            .inner_cone = gltf_real(reader, spot, "innerConeAngle", 0) / radians(1),
                            .outer_cone = gltf_real(reader, spot, "outerConeAngle", M_PI / 4) / radians(1)};
    gltf_reals(reader, given, "color", light->color, 3);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        light->kind = (enum light_kind)i;
        if (text_equal(json_text_at(given.json, "type"), kinds[i]))
            return true;
    }
    return false;
}

void gltf_read_lights(struct gltf_reader *reader)
{
    struct model *model = reader->importer->model;
    size_t count = 0;
    const struct fixture *fixtures = gather(reader, light_on, &count);
    struct model_light *lights = arena_zeroed(reader->arena, count, sizeof *lights);
    for (size_t i = 0; i < count; i++) {
        struct model_light light = {name_of(reader, fixtures[i]), fixtures[i].node};
        if (read_light(reader, fixtures[i].item, &light.light))
            lights[model->light_count++] = light;
        else
            gltf_warn(reader, WARNING_DATA_IGNORED, NULL, "lights[%zu] is of the unknown type \"%s\", and is left out",
                      fixtures[i].item.index, json_text_at(fixtures[i].item.json, "type"));
    }
    model->lights = lights;
}
