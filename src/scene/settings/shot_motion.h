/* The keys by which a shot, or a rule of glshot.yaml, covers several frames. */
#pragma once

#include "scene/settings/view.h"

enum { SHOT_MAX_FRAMES = 10000 };
enum { SHOT_MOTION_FRAMES, SHOT_MOTION_DURATION, SHOT_MOTION_SWEEP }; /* rows of its table */

/* A zeroed one is a still. */
struct shot_motion {
    field_mask given;
    int frames;
    double duration; /* seconds */
    double sweep;    /* degrees */
};

extern const struct field shot_motion_fields[];

static inline bool shot_motion_has_frames(const struct shot_motion *motion)
{
    return motion->frames > 1;
}

void shot_motion_overlay(struct shot_motion *motion, const struct shot_motion *over);

/* Refuses frames that nothing tells apart, and a motion with no count of frames. */
bool shot_motion_check(const struct shot_motion *motion, struct place place, struct error *err);

/* Gives the settings the angle and the time of one frame, from those of frame 0. The end is left out, so that a loop
 * shows no frame twice. */
void shot_motion_seek(const struct shot_motion *motion, double angle, double time, size_t frame, struct view *settings);

/* The frames a second at which they are played. The scene's `fps` stays the step of its clock. */
double shot_motion_rate(const struct shot_motion *motion);
