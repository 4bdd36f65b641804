#include "app/export/motion/timeline.h"

enum { TURN_FRAMES = 36, TURN_SECONDS = 6 };

static bool longest_clip(const struct scene *scene, const struct view *settings, struct arena *arena, double *duration,
                         struct error *err)
{
    for (size_t list = 0; list <= scene->passes.count; list++) {
        struct objects objects = list ? scene->passes.items[list - 1].objects : scene->objects;
        for (size_t i = 0; i < objects.count; i++) {
            const struct clip *clip;
            if (!model_find_clip(objects.items[i].model,
                                 scene_view(scene, &objects.items[i], settings, arena).animation, &clip, err))
                return false;
            *duration = fmax(*duration, clip ? clip->duration : 0);
        }
    }
    *duration = *duration > 0 ? *duration : scene->duration;
    if (*duration > 0)
        return true;
    error_at(err, IN_FILE(scene->path), "the scene has no animation clip to take its length from");
    return error_hint(err, "give --duration SEC");
}

/* A turn that is played keeps time with the scene's clock, if that runs, unless nobody could watch it so. */
static double ring_length(const struct motion *motion, double fps)
{
    if (motion->frames || !motion->played)
        return motion->frames ? motion->frames : TURN_FRAMES;
    double seconds = motion->duration > 0 ? motion->duration : TURN_SECONDS * fabs(motion->sweep) / 360;
    return fmax(round(fmin(fmax(seconds, 2), 60) * fps), TURN_FRAMES);
}

static size_t ring_count(const struct motion *motion)
{
    return motion->rings.count ? motion->rings.count : 1;
}

size_t motion_frames(const struct motion *motion)
{
    if (motion->kind == MOTION_STILL || motion->kind == MOTION_ANIMATION)
        return motion->kind == MOTION_STILL;
    if (motion->kind == MOTION_VALUES)
        return vary_combinations(&motion->vary);
    if (motion->views.cameras.count)
        return motion->views.cameras.count;
    return motion->played && !motion->frames ? 0 : (size_t)ring_length(motion, 0) * ring_count(motion);
}

void motion_add_defaults(const struct motion *motion, const struct scene *scene, struct view *settings,
                         struct arena *arena)
{
    static const struct view for_views = {
        .given = VIEW_BIT(resolution) | VIEW_BIT(background) | VIEW_BIT(light_frame) | VIEW_BIT(fit),
        .resolution = {512, 512},
        .light_frame = LIGHT_FRAME_WORLD,
        .fit = FIT_VIEW,
    };
    /* A preset may fit each picture anew, and the camera would then move from frame to frame. */
    static const struct view for_sequences = {.given = VIEW_BIT(fit), .fit = FIT_TURN};
    struct view view = scene_view(scene, NULL, settings, arena), defaults = {0};
    field_mask said = settings->given | scene->view.given;
    if (motion->kind == MOTION_VIEWS) {
        defaults = for_views;
        defaults.background.colour[3] = motion->views.on_black;
        if (motion_is_drawing(motion)) {
            defaults.background = (struct background){{1, 1, 1, 1}};
            defaults.edges = scene->is_model; /* without them, a pocket's floor is lit as its rim is */
            defaults.given |= scene->is_model ? VIEW_BIT(edges) : 0;
        }
        /* Views that are seen side by side should not have one in the shade. */
        defaults.light_frame = motion->views.on_sheet ? LIGHT_FRAME_VIEW : LIGHT_FRAME_WORLD;
        said |= view_preset(view.preset)->given;
    } else if (motion->kind != MOTION_STILL && motion->kind != MOTION_VALUES && view.preset != PRESET_NONE) {
        defaults = for_sequences;
    }
    defaults.given &= ~said;
    view_overlay(settings, &defaults, arena);
}

bool timeline_make(const struct motion *motion, const struct scene *scene, const struct view *settings,
                   struct timeline *out, struct arena *arena, struct error *err)
{
    struct view view = scene_view(scene, NULL, settings, arena);
    double duration = motion->duration;
    bool animation = motion->kind == MOTION_ANIMATION;
    if (animation && duration <= 0 && !longest_clip(scene, settings, arena, &duration, err))
        return false;
    double count = animation ? fmax(round(duration * view.fps), 1) : (double)motion_frames(motion);
    if (motion->kind == MOTION_TURNTABLE)
        count = ring_length(motion, view.fps) * (double)ring_count(motion);
    if (count > TIMELINE_MAX_FRAMES) {
        error_at(err, NOWHERE, "%.0f frames are past the limit of %d", count, TIMELINE_MAX_FRAMES);
        return error_hint(err, "lower --frames, --duration, --fps or the steps of --vary");
    }
    *out = (struct timeline){(size_t)count,      (size_t)count / ring_count(motion), view.angle, view.time, view.fps,
                             rig_for_view(&view)};
    return true;
}

struct sized_camera timeline_camera(const struct timeline *timeline, const struct motion *motion, size_t frame)
{
    struct rig rig = timeline->rig;
    if (motion->views.cameras.count) {
        struct sized_camera camera =
            file_camera_settle(&motion->views.cameras.items[frame], rig.size, motion->views.resize);
        rig_from_file(&rig, &camera.pinhole);
        return camera;
    }
    if (motion->rings.count)
        rig.elevation = motion->rings.items[frame / timeline->ring_length];
    return rig_camera(&rig, &motion->views, frame % timeline->ring_length, timeline->ring_length);
}

void timeline_look(const struct timeline *timeline, struct sized_camera camera, struct view *settings)
{
    rig_to_world(&timeline->rig, &camera.pinhole);
    settings->given |= VIEW_BIT(camera) | VIEW_BIT(resolution) | VIEW_BIT(angle);
    settings->camera = camera_from_pinhole(&camera.pinhole);
    settings->resolution = camera.size;
    settings->angle = 0;
}

void timeline_seek(const struct timeline *timeline, const struct motion *motion, size_t frame, struct view *settings)
{
    if (motion->kind == MOTION_STILL || motion->kind == MOTION_VALUES)
        return;
    if (motion->kind == MOTION_VIEWS) {
        timeline_look(timeline, timeline_camera(timeline, motion, frame), settings);
        return;
    }
    bool turns = motion->kind == MOTION_TURNTABLE;
    double step = (double)(frame % timeline->ring_length), steps = (double)timeline->ring_length;
    settings->given |= VIEW_BIT(angle) | VIEW_BIT(time);
    settings->angle = timeline->angle + (turns ? motion->sweep * step / steps : 0);
    settings->time = timeline->time + (turns ? motion->duration * step / steps : step / timeline->fps);
    if (motion->rings.count) {
        settings->given |= VIEW_BIT(elevation);
        settings->elevation = motion->rings.items[frame / timeline->ring_length];
    }
}
