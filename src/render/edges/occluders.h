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

enum line_kind {
    LINE_OTHER,
    LINE_BORDER,      /* a flat face of its own instance that goes on all round it hides it too */
    LINE_FACING_AWAY, /* its triangles do, so in doubt it is hidden */
};

struct line_point {
    struct screen_point at; /* at least two pixels inside the area */
    float pixel_depth;      /* as the projection gives it */
    uint32_t instance;
    enum line_kind kind;
};

bool occluders_hide(const struct occluders *occluders, const struct line_point *point);

void occluders_finish(struct occluders *occluders);
