/* The cameras and lights on the scene's nodes. */
#include <stdlib.h>

#include "import/collada/reader.h"
#include "import/layout.h"

static double number_in(const struct element *parent, const char *name, double fallback)
{
    return collada_number(element_child(parent, name), fallback);
}

static const char *name_of(struct collada_reader *reader, const struct element *fixture, struct use use)
{
    const char *name = element_attribute(fixture, "name");
    collada_afford(reader, strlen(name) + sizeof(struct model_light));
    return *name ? arena_strdup(reader->arena, name) : reader->nodes[use.node].name;
}

/* Any two of the width, the height and their ratio are given, or one of the first two. False if it can see nothing. */
static bool read_camera(const struct element *element, struct model_camera *camera)
{
    const struct element *optics = element_child(element, "optics/technique_common");
    const struct element *lens = element_child(optics, "orthographic");
    camera->orthographic = lens;
    lens = lens ? lens : element_child(optics, "perspective");
    double meter = collada_frame(element).meter, aspect = fmax(number_in(lens, "aspect_ratio", 0), 0);
    double width = camera->orthographic ? number_in(lens, "xmag", 0) : tan(radians(number_in(lens, "xfov", 0)) / 2);
    double height = camera->orthographic ? number_in(lens, "ymag", 0) : tan(radians(number_in(lens, "yfov", 0)) / 2);
    camera->aspect = width > 0 && height > 0 ? width / height : width > 0 && aspect == 0 ? 1 : aspect;
    height = height > 0 || width <= 0 ? height : width / camera->aspect;
    camera->height = camera->orthographic ? 2 * height * meter : 0;
    camera->fov = camera->orthographic ? 0 : 2 * atan(height) / radians(1);
    camera->near = fmax(number_in(lens, "znear", 0), 0) * meter;
    camera->far = number_in(lens, "zfar", 0) * meter;
    return height > 0 && camera->fov < 180 && (camera->far == 0 || camera->far > camera->near);
}

/* The factor for a light at that distance: see import/layout.h. From 2.80, Blender multiplies the colour by watts
 * instead. */
static double brightness(const struct element *kind, double metres)
{
    const char *blender = collada_tool(kind, "Blender ");
    bool watts = blender && strtod(blender, NULL) >= 2.8;
    if (element_is(kind, "directional"))
        return watts ? 1 / M_PI : 1;
    double distance = metres / collada_frame(kind).meter;
    double fading = number_in(kind, "constant_attenuation", 1) + number_in(kind, "linear_attenuation", 0) * distance +
                    number_in(kind, "quadratic_attenuation", 0) * distance * distance;
    return watts ? 1 / (4 * M_PI * M_PI) : metres * metres / (fading > 0 ? fading : 1);
}

/* False for an ambient light, which the environment stands in for. */
static bool read_light(const struct element *element, double metres, struct light *light)
{
    static const char *const kinds[] = {
        [LIGHT_DIRECTIONAL] = "directional", [LIGHT_POINT] = "point", [LIGHT_SPOT] = "spot"};
    const struct element *kind = NULL;
    *light = (struct light){.direction = {{0, 0, -1}}, .color = {1, 1, 1, 1}};
    for (size_t i = 0; !kind && i < COUNT_OF(kinds); i++) {
        light->kind = (enum light_kind)i;
        kind = element_child(element_child(element, "technique_common"), kinds[i]);
    }
    if (!kind)
        return false;
    collada_floats(element_child(kind, "color"), light->color, 3);
    float most = fmaxf(glms_vec3_max(vec3_at(light->color, 0)), 1);
    for (int c = 0; c < 3; c++)
        light->color[c] = fmaxf(light->color[c], 0) / most;
    double intensity = most * collada_number(element_extra(element, "intensity"), 1) * brightness(kind, metres);
    light->intensity = fmin(fmax(intensity, 0), MAX_COORDINATE);
    /* The angle is the whole cone's. Its light fades as a power of the cosine, and so is halved at `half`. */
    light->outer_cone = fmin(fmax(number_in(kind, "falloff_angle", 180) / 2, 0.1), 90);
    double half = acos(pow(0.5, 1 / fmax(number_in(kind, "falloff_exponent", 0), 1e-3))) / radians(1);
    light->inner_cone = fmin(fmax(2 * half - light->outer_cone, 0), light->outer_cone * 0.95);
    return true;
}

void collada_read_fixtures(struct collada_reader *reader)
{
    struct model *model = reader->importer->model;
    struct model_camera *cameras = NULL;
    struct model_light *lights = NULL;
    struct layout layout = {0};
    for (size_t i = 0; i < reader->use_count && collada_afford(reader, 0); i++) {
        struct use use = reader->uses[i];
        bool is_camera = element_is(use.instance, "instance_camera");
        if (!is_camera && (!element_is(use.instance, "instance_light") || reader->nodes[use.node].hidden))
            continue;
        const char *kind = use.instance->name + strlen("instance_");
        const struct element *element = collada_follow(reader, use.instance, "url", kind);
        struct model_camera camera = {name_of(reader, element, use), use.node};
        struct model_light light = {camera.name, use.node};
        if (!element || (is_camera && !read_camera(element, &camera))) {
            collada_warn(reader, use.instance, WARNING_DATA_IGNORED, NULL, "the %s `%.80s` is left out, since it %s",
                         kind, element_attribute(use.instance, "url"),
                         element ? "has no valid projection" : "is not there");
        } else if (is_camera) {
            struct frame frame = collada_frame(use.instance);
            camera.node =
                collada_convert(reader, use.node, frame, collada_instance_frame(element, use.instance, frame));
            *ARRAY_PUSH(cameras, model->camera_count) = camera;
        } else {
            if (!layout.matrices)
                layout = layout_find(
                    &(struct model){.nodes = reader->nodes, reader->node_count, reader->parts, reader->part_count},
                    reader->scratch);
            if (read_light(element, layout_distance(&layout, use.node), &light.light))
                *ARRAY_PUSH(lights, model->light_count) = light;
        }
    }
    model->cameras = arena_adopt(reader->arena, cameras);
    model->lights = arena_adopt(reader->arena, lights);
}
