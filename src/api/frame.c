/* glshot_render: from a caller's settings to a request, and from the engine's frame to the caller's. */
#include <stdlib.h>
#include <string.h>

#include "api/camera.h"
#include "api/files.h"
#include "api/image.h"
#include "api/renderer.h"
#include "api/scene.h"
#include "api/settings.h"

struct owned_frame {
    struct glshot_frame frame;
    struct arena arena;
};

/* One call's arguments, and what it makes of them. */
struct drawing {
    struct glshot_scene *scene;
    const struct glshot_camera *camera;
    const struct glshot_settings *settings;
    struct arena *arena;

    struct request request;
    const struct node *lights;
    const char *shot;
    bool allow_incomplete;
    enum glshot_convention convention;
    struct warnings warnings;
    struct owned_frame *made;
};

static bool read_channels(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    for (size_t i = 0; i < node_item_count(node); i++) {
        char *rest = arena_strdup(reader->arena, node_item(node, i)->text);
        for (const char *name; (name = strsep(&rest, ","));) {
            enum channel channel;
            if (!field_choice(reader, field, node_from_text(reader->arena, name + strspn(name, " ")), &channel))
                return false;
            *(unsigned *)out |= CHANNEL_BIT(channel);
        }
    }
    return *(unsigned *)out || reader_expected(reader, node, "some of %s", field->choices);
}

static bool read_settings(struct drawing *drawing, struct view *view, struct error *err)
{
    static const struct field fields[] = {
        {"channels", read_channels, MEMBER(drawing, request.outputs.channels),
         .choices = "color|depth|normal|albedo|mask|id"},
        {"color_type", field_choice, MEMBER(drawing, request.outputs.colour_format), .choices = "uint8|uint16|float"},
        {"lights", field_node, .offset = offsetof(struct drawing, lights)},
        {"shot", field_text, MEMBER(drawing, shot)},
        {"allow_incomplete", field_bool, MEMBER(drawing, allow_incomplete)},
        {0},
    };
    struct strings named = {0};
    struct reader reader = {drawing->arena, err, .named = &named};
    bool ok = settings_read(drawing->settings, &reader, "the settings",
                            (struct field_set[]){{fields, drawing}, {view_fields, view, &view->given}, {0}}) &&
              scene_use_lights(drawing->scene, drawing->lights, &reader);
    files_permit(&drawing->scene->scene.assets.inputs, &named);
    strings_finish(&named);
    return ok;
}

/* With a camera of the caller's, these would be passed over in silence. */
static bool check_unaimed(const struct view *view, struct error *err)
{
    field_mask aiming = VIEW_BIT(camera) | VIEW_BIT(model_camera) | VIEW_BIT(elevation) | VIEW_BIT(zoom) |
                        VIEW_BIT(fov) | VIEW_BIT(ortho) | VIEW_BIT(padding) | VIEW_BIT(align);
    if (!(view->given & aiming))
        return true;
    error_at(err, NOWHERE, "`%s` cannot change a camera that is given exactly",
             view_fields[__builtin_ctzll(view->given & aiming)].key);
    return error_hint(err, "leave one of them out; move the camera, or the objects, by their matrices");
}

static bool make_request(struct drawing *drawing, struct error *err)
{
    struct scene *scene = drawing->request.scene = &drawing->scene->scene;
    struct view given = {0}, *settings = &drawing->request.settings;
    if (!read_settings(drawing, &given, err))
        return false;
    const struct shot *shot = drawing->shot ? scene_find_shot(scene, drawing->shot, err) : NULL;
    if (drawing->shot && !shot)
        return false;
    *settings = shot ? shot->view : *settings;
    view_overlay(settings, &given, drawing->arena);
    if (shot && shot_motion_has_frames(&shot->motion))
        scene_hold_camera(scene, settings);
    drawing->request.more_frames = true;
    if (!drawing->camera)
        return true;
    struct glshot_camera camera;
    if (!call_read_struct(drawing->camera, &camera, sizeof camera, "camera", err))
        return false;
    drawing->convention = camera.convention;
    bool ok = check_unaimed(&given, err) && camera_from_caller(&camera, scene, settings, err);
    settings->camera.turns = VIEW_GIVES(&given, angle);
    return ok;
}

static bool check_whole(struct renderer *renderer, struct drawing *drawing, const struct frame *frame,
                        struct error *err)
{
    const struct setup *setup = renderer_setup(renderer, &drawing->request, err);
    if (!setup)
        return false;
    scene_add_warnings(drawing->scene, setup, &drawing->warnings);
    renderer_warn_blank(drawing->request.scene, renderer_find_blank(renderer, &drawing->request, frame), "the picture",
                        &drawing->warnings);
    if (drawing->allow_incomplete)
        return true;
    for (const struct error *each = drawing->warnings.items;
         each && each < drawing->warnings.items + drawing->warnings.count; each++) {
        if (each->kind == ERROR_OMISSION) {
            *err = *each;
            return error_hint(err, "%s%sto take the picture as it is, set `allow_incomplete`", each->hint,
                              *each->hint ? "; " : "");
        }
    }
    return true;
}

/* Those that were written for the camera, so that it clips alike when it is given back. An orthographic
 * one's may lie behind it, which a glshot_camera cannot say. */
static void note_planes(const struct request *request, struct glshot_camera *out)
{
    const struct view *settings = &request->settings;
    const struct view *view =
        VIEW_GIVES(settings, camera) || VIEW_GIVES(settings, model_camera) ? settings : &request->scene->view;
    out->z_near = view->camera.given & FIELD_BIT(CAMERA_NEAR) ? fmax(view->camera.near, 0) : 0;
    out->z_far = view->camera.given & FIELD_BIT(CAMERA_FAR) ? fmax(view->camera.far, 0) : 0;
}

/* The engine's axes for a camera are OpenGL's. */
static void orient_normals(const struct setup *setup, const struct drawing *drawing, struct image *normals)
{
    bool flips = normals->data && drawing->camera && drawing->convention == GLSHOT_OPENCV &&
                 setup->view.normal_frame == NORMAL_FRAME_CAMERA;
    for (size_t i = 0; flips && i < image_area(normals); i++)
        for (size_t c = 1; c < 3; c++)
            normals->floats[4 * i + c] = 0 - normals->floats[4 * i + c];
}

static void publish(struct drawing *drawing, struct frame *frame)
{
    static const int channel_counts[CHANNEL_COUNT] = {4, 1, 3, 3, 1, 1};
    struct glshot_frame *out = &drawing->made->frame;
    struct arena *arena = &drawing->made->arena;
    const struct glshot_image **images[CHANNEL_COUNT] = {&out->color,  &out->depth, &out->normal,
                                                         &out->albedo, &out->mask,  &out->id};
    for (enum channel c = 0; c < CHANNEL_COUNT; c++) {
        struct glshot_image *image =
            frame->images[c].data ? image_to_caller(&frame->images[c], channel_counts[c], arena) : NULL;
        if (image)
            image->origin = frame_origin_note(&frame->info, c, arena);
        *images[c] = image;
    }
    struct glshot_camera camera = camera_to_caller(&frame->camera, frame->info.size, drawing->convention);
    note_planes(&drawing->request, &camera);
    out->camera = ARENA_CLONE(arena, camera);
    const char **warnings = arena_zeroed(arena, drawing->warnings.count, sizeof *warnings);
    for (size_t i = 0; i < drawing->warnings.count; i++)
        warnings[i] = call_describe(&drawing->warnings.items[i], arena);
    out->warnings = warnings;
    out->warning_count = drawing->warnings.count;
    out->incomplete = warnings_have_omission(&drawing->warnings);
}

static bool finish_channels(struct renderer *renderer, struct drawing *drawing, struct frame *frame, struct error *err)
{
    unsigned channels = drawing->request.outputs.channels;
    if (!(channels & (CHANNEL_BIT(CHANNEL_ID) | CHANNEL_BIT(CHANNEL_NORMAL))))
        return true;
    const struct setup *setup = renderer_setup(renderer, &drawing->request, err);
    if (!setup)
        return false;
    if (channels & CHANNEL_BIT(CHANNEL_ID)) {
        drawing->made->frame.id_names = setup_id_names(setup, &drawing->made->arena);
        drawing->made->frame.id_count = setup_id_count(setup) + 1;
    }
    orient_normals(setup, drawing, &frame->images[CHANNEL_NORMAL]);
    return true;
}

static bool draw(struct renderer *renderer, void *user, struct error *err)
{
    struct drawing *drawing = user;
    struct frame frame = {0};
    if (!call_require(drawing->scene, "scene", err))
        return false;
    scene_begin_drawing(drawing->scene);
    bool ok = make_request(drawing, err) &&
              renderer_draw(renderer, &drawing->request, &frame, &drawing->warnings, err) &&
              finish_channels(renderer, drawing, &frame, err) && check_whole(renderer, drawing, &frame, err);
    scene_end_drawing(drawing->scene);
    if (ok)
        publish(drawing, &frame);
    frame_finish(&frame);
    warnings_finish(&drawing->warnings);
    return ok;
}

struct glshot_frame *glshot_render(struct glshot_renderer *renderer, struct glshot_scene *scene,
                                   const struct glshot_camera *camera, const struct glshot_settings *settings,
                                   struct glshot_error **error)
{
    struct call call;
    call_begin(&call);
    struct drawing drawing = {scene, camera, settings, &call.arena, .made = memory_zeroed(1, sizeof *drawing.made)};
    if (call_end(&call, renderer_run(renderer, draw, &drawing, &call.err), error))
        return &drawing.made->frame;
    glshot_frame_destroy(&drawing.made->frame);
    return NULL;
}

void glshot_frame_destroy(struct glshot_frame *frame)
{
    if (frame)
        arena_finish(&((struct owned_frame *)frame)->arena);
    free(frame);
}
