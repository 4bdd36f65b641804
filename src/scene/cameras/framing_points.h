/* The points that a camera has to hold. */
#pragma once

#include "scene/objects/moment.h"

/* A zeroed set is empty and ready. */
struct framing_points {
    vec3s *items;
    size_t count;
    vec3s low, high;
    bool bounds_only; /* set it to leave `items` NULL */
    bool uncertain;   /* a user's vertex shader may put vertices elsewhere */
};

/* Adds the object's vertices at one moment or, with `throughout`, at moments spread over all of its movement. */
void framing_points_add(struct framing_points *points, const struct object *object, const struct moment *moment,
                        bool throughout);

/* Whether the object looks different at different times. */
bool object_moves(const struct object *object, const struct moment *moment);
void framing_points_finish(struct framing_points *points);
