/* Which view each frame of a sequence shows. */
#pragma once

#include "scene/scene.h"

enum { TIMELINE_MAX_FRAMES = 1000000, TIMELINE_MAX_RINGS = 360 };

struct elevations {
    double items[TIMELINE_MAX_RINGS];
    size_t count;
};

/* What the user asks for. */
struct motion {
    bool turntable;
    int frames;      /* in one ring of a turntable */
    double sweep;    /* degrees */
    double duration; /* seconds; 0 if not given */
    struct elevations rings;
};

/* The same, settled against the scene. */
struct timeline {
    size_t count, ring_length;
    double angle, time, fps; /* of the first frame */
};

bool timeline_make(const struct motion *motion, const struct scene *scene, const struct view *request,
                   struct timeline *out, struct error *err);

/* Sets the request to one frame. */
void timeline_seek(const struct timeline *timeline, const struct motion *motion, size_t frame, struct view *request);
