#include "app/export/motion/timeline.h"

#include "scene/settings/playing.h"

enum { TURN_FRAMES = 36, TURN_SECONDS = 6 };

static bool longest_clip(struct scene *scene, const struct view *settings, struct arena *arena, double *duration,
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
    if (*duration <= 0 && !playing_duration(scene, settings, duration, err))
        return false;
    if (*duration > 0)
        return true;
    error_at(err, IN_FILE(scene->path),
             "the scene has no animation clip, and no texture that plays, to take its length from");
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

static bool is_sequence(const struct motion *motion)
{
    return motion->kind == MOTION_TURNTABLE || motion->kind == MOTION_ANIMATION;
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

void motion_add_defaults(const struct motion *motion, const struct shot_motion *shot, const struct scene *scene,
                         struct view *settings, struct arena *arena)
{
    static const struct view for_views = {
        .given = VIEW_BIT(resolution) | VIEW_BIT(background) | VIEW_BIT(light_frame) | VIEW_BIT(fit),
        .resolution = {512, 512},
        .light_frame = LIGHT_FRAME_WORLD,
        .fit = FIT_VIEW,
    };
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
    } else if (is_sequence(motion) || shot_motion_has_frames(shot)) {
        scene_hold_camera(scene, settings);
    }
    defaults.given &= ~said;
    view_overlay(settings, &defaults, arena);
}

/* An animation has no flag for its frames but --fps, which therefore beats the shot's count. */
static struct motion take_shot(const struct motion *typed, const struct shot_motion *shot, bool has_fps)
{
    struct motion motion = *typed;
    bool turns = motion.kind == MOTION_TURNTABLE;
    if (!is_sequence(typed))
        return motion;
    if (!turns || isnan(motion.sweep))
        motion.sweep = !turns || shot->given & FIELD_BIT(SHOT_MOTION_SWEEP) ? shot->sweep : 360;
    motion.duration = motion.duration > 0 ? motion.duration : shot->duration;
    if (!motion.frames && shot_motion_has_frames(shot) && (turns || !has_fps || motion.duration <= 0))
        motion.frames = shot->frames;
    return motion;
}

bool timeline_make(const struct motion *motion, const struct shot_motion *shot, const struct view *flags,
                   struct scene *scene, const struct view *settings, struct timeline *out, struct arena *arena,
                   struct error *err)
{
    const struct motion settled = take_shot(motion, shot, VIEW_GIVES(flags, fps));
    struct view view = scene_view(scene, NULL, settings, arena);
    double duration = settled.duration;
    bool by_fps = motion->kind == MOTION_ANIMATION && !settled.frames;
    if (by_fps && duration <= 0 && !longest_clip(scene, settings, arena, &duration, err))
        return false;
    double count = by_fps                ? fmax(round(duration * view.fps), 1)
                   : is_sequence(motion) ? ring_length(&settled, view.fps) * (double)ring_count(motion)
                                         : (double)motion_frames(motion);
    if (count > TIMELINE_MAX_FRAMES) {
        error_at(err, NOWHERE, "%.0f frames are past the limit of %d", count, TIMELINE_MAX_FRAMES);
        return error_hint(err, "lower --frames, --duration, --fps or the steps of --vary");
    }
    const struct shot_motion ring = {
        .frames = (int)((size_t)count / ring_count(motion)), .duration = settled.duration, .sweep = settled.sweep};
    double rate = settled.frames != motion->frames && !VIEW_GIVES(flags, fps) ? shot_motion_rate(&ring) : view.fps;
    *out = (struct timeline){(size_t)count, ring, by_fps, rate, view.angle, view.time, view.fps, rig_for_view(&view)};
    return true;
}

struct sized_camera timeline_camera(const struct timeline *timeline, const struct motion *motion, size_t frame)
{
    struct rig rig = timeline->rig;
    size_t length = (size_t)timeline->ring.frames;
    if (motion->views.cameras.count) {
        struct sized_camera camera =
            file_camera_settle(&motion->views.cameras.items[frame], rig.size, motion->views.resize);
        rig_from_file(&rig, &camera.pinhole);
        return camera;
    }
    if (motion->rings.count)
        rig.elevation = motion->rings.items[frame / length];
    return rig_camera(&rig, &motion->views, frame % length, length);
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
    size_t length = (size_t)timeline->ring.frames;
    shot_motion_seek(&timeline->ring, timeline->angle, timeline->time, frame % length, settings);
    if (timeline->by_fps)
        settings->time = timeline->time + (double)frame / timeline->fps;
    if (motion->rings.count) {
        settings->given |= VIEW_BIT(elevation);
        settings->elevation = motion->rings.items[frame / length];
    }
}
