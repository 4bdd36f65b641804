/* From eye space to the whole picture's pixels, so that every window gets the same numbers. */
#pragma once

#include "render/plan/builtin.h"

/* From the top left. Nearness rises towards the camera, and is linear across a triangle. */
struct screen_point {
    float x, y, nearness;
};

enum { PROJECTION_PLANES = 6, PROJECTION_MOST_CORNERS = 3 + PROJECTION_PLANES };

struct projection {
    vec4s x, y, w;                   /* rows of the matrix */
    vec4s planes[PROJECTION_PLANES]; /* near, far, and a guard band */
    bool orthographic;
    float pixel; /* how wide one is in eye space, at a distance of 1 */
};

struct projection projection_make(const struct builtin_state *state);

static inline float projection_row(vec4s row, vec3s eye)
{
    return row.x * eye.x + row.y * eye.y + row.z * eye.z + row.w;
}

static inline struct screen_point projection_apply(const struct projection *projection, vec3s eye)
{
    float scale = 1 / projection_row(projection->w, eye);
    return (struct screen_point){projection_row(projection->x, eye) * scale, projection_row(projection->y, eye) * scale,
                                 projection->orthographic ? eye.z : scale};
}

/* A bit for each plane that the point is beyond. NaN is beyond all. */
static inline uint8_t projection_outcode(const struct projection *projection, vec3s eye)
{
    unsigned code = 0;
    for (int i = 0; i < PROJECTION_PLANES; i++)
        code |= (unsigned)!(projection_row(projection->planes[i], eye) >= 0) << i;
    return (uint8_t)code;
}

/* The change in nearness over a depth of one pixel's width. */
static inline float projection_pixel_depth(const struct projection *projection, float nearness)
{
    return projection->orthographic ? projection->pixel : projection->pixel * nearness;
}

/* Clips a triangle, or a line of two corners, and returns how many corners are left in `out`. */
int projection_clip(const struct projection *projection, const vec3s *corners, int count,
                    struct screen_point out[PROJECTION_MOST_CORNERS]);
