/* From clip coordinates to the framebuffer's. */
#pragma once

#include "render/visibility/raster/draw.h"

/* Bits of `outside`. The others are the sides of the view, and no triangle that is outside one of them shows. */
enum { OUTSIDE_GUARD_BAND = 1 << 6, MUST_CLIP = OUTSIDE_GUARD_BAND | 3 << 4, MOST_CLIPPED_CORNERS = 9 };

enum { SUBPIXELS = 256 };

struct screen_vertex {
    float x, y, z;    /* they mean nothing if it must be clipped */
    int32_t fixed[2]; /* x and y in SUBPIXELS */
    unsigned outside;
};

/* `size` is the framebuffer's. */
void clip_project(struct viewport viewport, struct size size, const float4 *positions, size_t count,
                  struct screen_vertex *out);

/* Cuts a triangle at the near and far planes and the guard band, and returns the number of corners that are left. */
int clip_triangle(struct viewport viewport, const float4 positions[3], struct screen_vertex out[MOST_CLIPPED_CORNERS]);
