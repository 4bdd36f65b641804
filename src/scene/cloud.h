/* The points that a camera has to hold. */
#pragma once

#include "scene/pose.h"

/* A zeroed cloud is empty and ready. */
struct cloud {
    vec3s *points;
    size_t count;
    vec3s low, high;
    bool uncertain; /* a user's vertex shader may put vertices elsewhere */
};

/* Adds the object's vertices at one moment or, with `throughout`, at moments spread over all of its movement. */
void cloud_add(struct cloud *cloud, const struct object *object, const struct moment *moment, bool throughout);

/* Whether the object looks different at different times. */
bool cloud_object_moves(const struct object *object, const struct moment *moment);
void cloud_finish(struct cloud *cloud);
