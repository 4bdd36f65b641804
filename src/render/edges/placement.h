/* One instance's welded points, as the camera sees them. */
#pragma once

#include "render/edges/projection.h"

/* A zeroed one is ready. */
struct placement {
    const struct projection *projection;
    const float *points;
    mat4s to_eye; /* in rows */
    struct placed_point {
        struct screen_point screen; /* if it has no outcode */
        uint32_t outcode;
    } * placed;
    size_t capacity;
};

/* Whether any of a box may show in an area of the picture. */
bool placement_may_show(const struct projection *projection, mat4s to_eye, const vec3s bounds[2], struct rect area);

void placement_set(struct placement *placement, const struct projection *projection, mat4s to_eye, const float *points,
                   size_t count);
void placement_finish(struct placement *placement);

static inline vec3s placement_eye(const struct placement *placement, uint32_t point)
{
    const vec4s *rows = placement->to_eye.col;
    vec3s own = vec3_at(placement->points, point);
    return (vec3s){{projection_row(rows[0], own), projection_row(rows[1], own), projection_row(rows[2], own)}};
}

/* In eye space, and as long as twice the triangle's area. */
vec3s placement_normal(const struct placement *placement, uint32_t a, uint32_t b, uint32_t c);

/* 1 if the three run counter-clockwise as the camera sees them, -1 if clockwise, or else 0. */
static inline int placement_facing(const struct placement *placement, uint32_t a, uint32_t b, uint32_t c)
{
    const struct placed_point *at = placement->placed;
    float value = (at[c].screen.x - at[a].screen.x) * (at[b].screen.y - at[a].screen.y) -
                  (at[b].screen.x - at[a].screen.x) * (at[c].screen.y - at[a].screen.y);
    if (at[a].outcode | at[b].outcode | at[c].outcode) {
        vec3s normal = vec3_unit(placement_normal(placement, a, b, c));
        value = placement->projection->orthographic ? normal.z : -glms_vec3_dot(normal, placement_eye(placement, a));
    }
    return (value > 0) - (value < 0);
}

/* Whether all the corners are beyond one plane. */
static inline bool placement_is_outside(const struct placement *placement, const uint32_t *corners, int count)
{
    uint32_t all = UINT32_MAX;
    for (int c = 0; c < count; c++)
        all &= placement->placed[corners[c]].outcode;
    return all;
}

/* Of a triangle or a line. Returns how many corners are in view. */
static inline int placement_project(const struct placement *placement, const uint32_t *corners, int count,
                                    struct screen_point out[PROJECTION_MOST_CORNERS])
{
    uint32_t any = 0;
    for (int c = 0; c < count; c++) {
        out[c] = placement->placed[corners[c]].screen;
        any |= placement->placed[corners[c]].outcode;
    }
    if (!any)
        return count;
    vec3s eyes[3];
    for (int c = 0; c < count; c++)
        eyes[c] = placement_eye(placement, corners[c]);
    return projection_clip(placement->projection, eyes, count, out);
}
