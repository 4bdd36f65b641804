/* What the rasteriser is given. */
#pragma once

#include "render/visibility/raster/framebuffer.h"

enum { MOST_VARYINGS = 8 }; /* vectors of four */

/* Two triangles in one quad are shaded as one if, at each of its pixels, their varyings differ by no more than
 * `absolute`, plus `relative` times the change from one pixel to the next. x, y and z share the largest change. */
struct merge_tolerance {
    float4 absolute, relative;
};

/* What a draw leaves out by the depths of an earlier picture, the `front`. */
enum peel {
    PEEL_NONE,
    PEEL_NEARER,    /* what lies in front of something there */
    PEEL_UNTIL_PAST /* all but what lies clearly behind something there */
};

struct raster_draw {
    size_t vertex_count, triangle_count;
    const uint32_t *corners;
    enum blend blend; /* as in blend.h */
    bool writes_depth;
    bool layered;  /* it is ordered at each sample with the layered draws next to it */
    bool decal;    /* it is brought nearer by DEPTH_MARGIN */
    bool discards; /* its shader may */
    enum peel peel;
    int varying_count;
    bool shaded_apart; /* its instances have uniforms of their own */

    /* Makes the members below those of an instance, by its place in the list that is being drawn. */
    void (*select)(struct raster_draw *draw, size_t instance);
    enum cull cull;
    bool mirrored;                            /* front faces wind clockwise */
    const struct merge_tolerance *tolerances; /* optional: one for each varying */

    /* The vertex stage. The first gives the clip coordinates of a run of vertices, and the second one's varyings. */
    void (*place)(const struct raster_draw *draw, size_t first, size_t count, float4 *positions);
    void (*vary)(const struct raster_draw *draw, size_t vertex, float4 *varyings);
    void *user;
};

/* Clip space fills `size`, and the framebuffer's bottom left is at (x, y) in that. Both are even. */
struct viewport {
    struct size size;
    int x, y;
};
