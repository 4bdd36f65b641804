/* Which view each frame of an item shows. */
#pragma once

#include "app/export/motion/rig.h"
#include "app/export/motion/vary.h"
#include "scene/scene.h"

enum { TIMELINE_MAX_FRAMES = 1000000, TIMELINE_MAX_RINGS = 360 };

struct elevations {
    double items[TIMELINE_MAX_RINGS];
    size_t count;
};

enum motion_kind { MOTION_STILL, MOTION_TURNTABLE, MOTION_ANIMATION, MOTION_VIEWS, MOTION_VALUES };

/* What the user asks for. */
struct motion {
    enum motion_kind kind;
    int frames;      /* in one ring of a turntable, or in a layout of views; 0 if not given */
    bool played;     /* the frames go into a file that has a frame rate */
    double sweep;    /* degrees; NaN if a turntable is given none */
    double duration; /* seconds; 0 if not given */
    struct elevations rings;
    struct rig_options views;
    struct variations vary; /* with steps for MOTION_VALUES, and otherwise without */
};

/* The same, settled against the scene. */
struct timeline {
    size_t count;
    struct shot_motion ring; /* a whole animation is one */
    bool by_fps;             /* its frames are 1 / fps apart, whatever the duration */
    double rate;             /* the frames a second that a film of it plays */
    double angle, time, fps; /* of the first frame */
    struct rig rig;          /* for views. Its bounds are the caller's to give. */
};

/* Views that are each a file, beside their cameras. */
static inline bool motion_is_dataset(const struct motion *motion)
{
    return motion->kind == MOTION_VIEWS && !motion->views.on_sheet;
}

/* A sheet of the six views. */
static inline bool motion_is_drawing(const struct motion *motion)
{
    return motion->views.on_sheet && motion->views.layout == RIG_AXES;
}

/* The number of frames in an item; 0 if that depends on the scene. */
size_t motion_frames(const struct motion *motion);

/* Adds what this kind of motion takes by default, where neither the settings nor the scene say. */
void motion_add_defaults(const struct motion *motion, const struct shot_motion *shot, const struct scene *scene,
                         struct view *settings, struct arena *arena);

/* The shot's motion gives what the user's does not. `flags` are those of the settings that were typed. */
bool timeline_make(const struct motion *motion, const struct shot_motion *shot, const struct view *flags,
                   struct scene *scene, const struct view *settings, struct timeline *out, struct arena *arena,
                   struct error *err);

/* Changes the settings to those of one frame. */
void timeline_seek(const struct timeline *timeline, const struct motion *motion, size_t frame, struct view *settings);

/* For views: a frame's camera as it is written down. */
struct sized_camera timeline_camera(const struct timeline *timeline, const struct motion *motion, size_t frame);

/* Changes the settings to look through such a camera. */
void timeline_look(const struct timeline *timeline, struct sized_camera camera, struct view *settings);
