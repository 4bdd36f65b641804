/* The nearest triangle at each pixel's centre, and whether those hide a point that lies between the centres. */
#pragma once

#include "render/edges/projection.h"

struct occluder {
    struct screen_point corners[3];
    uint32_t instance;
};

/* A zeroed set is ready to begin. */
struct occluders {
    struct rect area;
    uint32_t *numbers; /* for each pixel, from 1; or 0 for none */
    float *nearness;   /* where there is a number */
    size_t capacity;   /* of those two */
    struct occluder *items;
    size_t count;
};

void occluders_begin(struct occluders *occluders, struct rect area);
void occluders_add(struct occluders *occluders, const struct occluder *triangle);

/* The point is on that instance, and at least a pixel inside the area. `pixel_depth` is as the projection gives it. */
bool occluders_hide(const struct occluders *occluders, struct screen_point point, uint32_t instance, float pixel_depth);

void occluders_finish(struct occluders *occluders);
