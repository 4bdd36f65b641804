/* The solids that a path is in. Where they overlap, as a drink does its glass, the last that it entered counts. */
#pragma once

#include "render/trace/scene/hit.h"

enum { MOST_MEDIA = 4 };

/* A zeroed list is the air. */
struct media {
    const struct trace_material *items[MOST_MEDIA];
    bool inside_out[MOST_MEDIA]; /* it was entered by a back face */
    int count;
};

/* NULL for the air. */
INLINED const struct trace_material *media_current(const struct media *media)
{
    return media->count ? media->items[media->count - 1] : NULL;
}

/* Whether a face of a solid, which a ray has met, bounds a medium: the path is in that, or the ray would leave it again
 * after the distance `from`. One of an open mesh does not, and is taken for a wall of the material's thickness. */
bool media_is_boundary(const struct media *media, const struct geometry *geometry,
                       const struct trace_material *material, bool front, const struct ray *ray, float from);

/* The share of light that such a wall does not absorb. */
float4 media_wall_transmittance(const struct geometry *geometry, const struct ray_hit *hit);

/* The solid that a point lies in; or NULL. */
const struct trace_material *media_find_around(const struct geometry *geometry, float4 point);

/* Goes through one of a solid's faces. */
void media_cross(struct media *media, const struct trace_material *material, bool front);

bool media_are_same(const struct media *a, const struct media *b); /* the current ones */

/* `shift` is from -1 for red light to 1 for blue. */
float media_ior(const struct media *media, float shift);
bool media_disperse(const struct media *media);

/* The share of light that is not absorbed. A ray that never ends has left by a gap in the mesh, and goes by the
 * material's thickness. */
float4 media_transmittance(const struct media *media, float distance);
