/* The points that a camera has to hold. */
#pragma once

#include "base/map.h"
#include "scene/objects/moment.h"

struct framed_part;

/* A zeroed set is empty and ready. It refers to the meshes, so that each instance costs a matrix and not its points. */
struct framing_points {
    struct framed_part *parts;
    size_t part_count;
    bool any; /* there is a point, so the bounds hold */
    vec3s low, high;
    bool uncertain; /* a user's vertex shader may put vertices elsewhere */
    struct map drawn;
    struct arena arena;
};

/* Zero it to start. */
struct framing_cursor {
    size_t part, vertex;
    vec4s points[256]; /* w means nothing */
};

/* Fills the cursor with the next points, and returns how many. That is 0 at the end. */
size_t framing_points_next(const struct framing_points *points, struct framing_cursor *cursor);

/* Adds the object's vertices at one moment or, with `throughout`, at moments spread over all of its movement. */
void framing_points_add(struct framing_points *points, const struct object *object, const struct moment *moment,
                        bool throughout);

/* Whether the object looks different at different times. */
bool object_moves(const struct object *object, const struct moment *moment);
void framing_points_finish(struct framing_points *points);
