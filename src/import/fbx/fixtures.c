/* Cameras and lights. Each stands on a node of its own, under its Model's. */
#include "import/fbx/reader.h"
#include "import/layout.h"

#define MILLIMETRES_PER_INCH 25.4

enum aperture_mode { APERTURE_BOTH, APERTURE_HORIZONTAL, APERTURE_VERTICAL, APERTURE_FOCAL_LENGTH, APERTURE_MODES };
enum gate_fit { FIT_NONE, FIT_VERTICAL, FIT_HORIZONTAL, FIT_FILL, FIT_OVERSCAN, FIT_STRETCH, GATE_FITS };

static double units_per_metre(struct fbx_scene *scene)
{
    double centimetres = fbx_scalar(scene, &scene->settings, "UnitScaleFactor", 1);
    return centimetres > 0 ? 100 / centimetres : 100;
}

static double half_tangent(struct fbx_scene *scene, struct fbx_object *camera, const char *name)
{
    return tan(radians(fbx_scalar(scene, camera, name, 40)) / 2);
}

/* How high the picture is, at a distance of 1 or without perspective. The film and the picture may differ in shape. */
static double read_height(struct fbx_reader *reader, struct fbx_object *given, const struct model_camera *camera)
{
    struct fbx_scene *scene = &reader->scene;
    double film_height = fbx_scalar(scene, given, "FilmHeight", 0.612);
    double film_aspect = fbx_scalar(scene, given, "FilmWidth", 0.816) / film_height;
    enum aperture_mode mode =
        (enum aperture_mode)fbx_enum(scene, given, "ApertureMode", APERTURE_MODES, APERTURE_VERTICAL);
    enum gate_fit fit = (enum gate_fit)fbx_enum(scene, given, "GateFit", GATE_FITS, FIT_NONE);
    if (camera->orthographic) {
        /* The zoom gives the longer side. Maya's is 30 units at a zoom of 1. */
        double side = fbx_scalar(scene, given, "OrthoZoom", 1) * (reader->writer == FBX_BY_BLENDER ? 1 : 30);
        return side / fmax(camera->aspect, 1);
    }
    double height = mode == APERTURE_BOTH       ? 2 * half_tangent(scene, given, "FieldOfViewY")
                    : mode == APERTURE_VERTICAL ? 2 * half_tangent(scene, given, "FieldOfView")
                    : mode == APERTURE_HORIZONTAL
                        ? 2 * half_tangent(scene, given, "FieldOfView") / film_aspect
                        : film_height * MILLIMETRES_PER_INCH / fbx_scalar(scene, given, "FocalLength", 35);
    double by_width = camera->aspect > 0 ? height * film_aspect / camera->aspect : height;
    return fit == FIT_HORIZONTAL || (fit == FIT_NONE && mode == APERTURE_HORIZONTAL) ? by_width
           : fit == FIT_FILL                                                         ? fmin(height, by_width)
           : fit == FIT_OVERSCAN                                                     ? fmax(height, by_width)
                                                                                     : height;
}

/* False for one that can see nothing. The planes are left to glshot: writers give them in different units. */
static bool read_camera(struct fbx_reader *reader, struct fbx_object *given, struct model_camera *camera)
{
    struct fbx_scene *scene = &reader->scene;
    double aspect = fbx_scalar(scene, given, "AspectWidth", fbx_scalar(scene, given, "AspectW", 0)) /
                    fbx_scalar(scene, given, "AspectHeight", fbx_scalar(scene, given, "AspectH", 1));
    camera->aspect = aspect > 1e-3 && aspect < 1e3 ? aspect : 0;
    camera->orthographic = fbx_scalar(scene, given, "CameraProjectionType", 0) == 1;
    double height = read_height(reader, given, camera);
    if (camera->orthographic && reader->writer == FBX_BY_BLENDER) /* its zoom is in metres */
        height *= units_per_metre(scene);
    camera->height = camera->orthographic ? height : 0;
    camera->fov = camera->orthographic ? 0 : 2 * atan(height / 2) / radians(1);
    if (fbx_scalar(scene, given, "Roll", 0) != 0)
        importer_warn(reader->importer, WARNING_DATA_IGNORED, NULL, "a camera's roll is not applied");
    return height > 1e-9 && height < 1e9;
}

static struct light read_light(struct fbx_reader *reader, struct fbx_object *given)
{
    /* An area or a volume of light becomes a point. */
    static const enum light_kind kinds[] = {LIGHT_POINT, LIGHT_DIRECTIONAL, LIGHT_SPOT, LIGHT_POINT, LIGHT_POINT};
    struct fbx_scene *scene = &reader->scene;
    double outer = fbx_scalar(scene, given, "OuterAngle", fbx_scalar(scene, given, "Cone angle", 45));
    double inner = fbx_scalar(scene, given, "InnerAngle", fbx_scalar(scene, given, "HotSpot", 0));
    struct light light = {kinds[fbx_enum(scene, given, "LightType", COUNT_OF(kinds), 0)], .direction = {{0, 0, -1}},
                          .color[3] = 1, .intensity = fmax(fbx_scalar(scene, given, "Intensity", 100), 0) / 100};
    light.outer_cone = fmin(fmax(outer / 2, 0.01), 90);
    light.inner_cone = fmin(fmax(inner / 2, 0), light.outer_cone);
    vec3_store(light.color, 0, glms_vec3_maxv(fbx_vector(scene, given, "Color", 1), glms_vec3_zero()));
    return light;
}

/* For a light at that distance: see import/layout.h. Most of an FBX's do not fade at all. From 2.8, Blender has watts.
 */
static double intensity_factor(struct fbx_reader *reader, struct fbx_object *given, enum light_kind kind,
                               double distance)
{
    struct fbx_scene *scene = &reader->scene;
    double metre = units_per_metre(scene), start = fmax(fbx_scalar(scene, given, "DecayStart", 0), 1);
    if (reader->blender_version >= 2.8)
        return kind == LIGHT_DIRECTIONAL ? 1 / M_PI : metre * metre / (4 * M_PI * M_PI);
    int decay = reader->writer == FBX_BY_BLENDER ? 0 : fbx_enum(scene, given, "DecayType", 4, 0);
    return kind == LIGHT_DIRECTIONAL ? 1 : distance * distance * pow(start / fmax(distance, start), decay);
}

void fbx_read_fixtures(struct fbx_reader *reader, const bool *shown)
{
    struct model *model = reader->importer->model;
    struct model_camera *cameras = NULL;
    struct model_light *lights = NULL;
    for (size_t i = 1; i < model->node_count; i++) {
        if (reader->models[i])
            continue;
        int parent = reader->nodes[i].parent;
        struct fbx_object *owner = reader->models[parent], *given = fbx_attribute_of(owner);
        struct model_camera camera = {reader->nodes[i].name, (int)i};
        /* Version 5 describes them in another way, and those named so are an editor's own views. */
        if (reader->scene.is_legacy || text_starts_with(camera.name, "Producer "))
            continue;
        if (word_is(owner->subclass, "Camera") && read_camera(reader, given, &camera))
            *ARRAY_PUSH(cameras, model->camera_count) = camera;
        else if (word_is(owner->subclass, "Light") && shown[parent] &&
                 fbx_scalar(&reader->scene, given, "CastLightOnObject", 1) != 0)
            *ARRAY_PUSH(lights, model->light_count) =
                (struct model_light){camera.name, (int)i, read_light(reader, given)};
    }
    model->cameras = arena_adopt(reader->importer->arena, cameras);
    model->lights = arena_adopt(reader->importer->arena, lights);
    struct layout layout = lights ? layout_find(model, &reader->scene.arena) : (struct layout){0};
    for (size_t i = 0; lights && i < model->light_count; i++) {
        struct light *light = &lights[i].light;
        struct fbx_object *given = fbx_attribute_of(reader->models[reader->nodes[lights[i].node].parent]);
        double factor = intensity_factor(reader, given, light->kind, layout_distance(&layout, lights[i].node));
        light->intensity = fmin(fmax(light->intensity * factor, 0), 1e30);
    }
}
