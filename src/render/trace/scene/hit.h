/* What a ray meets. */
#pragma once

#include "render/trace/scene/geometry.h"

INLINED const struct trace_material *hit_material(const struct geometry *geometry, const struct ray_hit *hit)
{
    return geometry->instances[hit->instance].mesh->material;
}

/* Fills the point's place, at full detail, and its colour. */
void hit_place(const struct geometry *geometry, const struct ray_hit *hit, struct surface_point *out);

/* Fills all of it, for a ray with this unit direction, whose cone is `width` wide there. */
void hit_describe(const struct geometry *geometry, const struct ray_hit *hit, float4 direction, float width,
                  struct surface_point *out);

bool hit_is_front(const struct geometry *geometry, const struct ray_hit *hit, float4 direction);

enum { MOST_COINCIDENT = 6 };

/* The surfaces at one place along a ray, such as a decal and its wall, or a glass and what is in it. They are in the
 * order in which they are met: those with holes, then what is opaque, and then glass. As in a depth test, the later in
 * the list comes first. */
struct hits {
    struct ray_hit items[MOST_COINCIDENT];
    int count;
    float before, beyond; /* the distances between which they lie */
    bool past_culled;     /* it has come through a face that the camera culls */
    struct surface_point first;
};

struct hit_query {
    struct ray ray;      /* its direction has unit length */
    float width, spread; /* of its cone: at its origin, and more for each unit of distance */
    bool culls;          /* as the camera's do */
    bool blurred;        /* so the order of opaque surfaces in one plane would not show */
    /* Optional: the camera's place, or with a fourth lane of 0 the direction to it. The ray then leaves by the front of
     * any face that is culled from there, as if a room's near walls had been cut away. */
    const float4 *cutaway;
};

/* Finds the nearest that are not culled or wholly clear. */
bool hits_find(const struct geometry *geometry, const struct hit_query *query, struct hits *out);

/* The share of light that holes let along the ray. With `glass`, it is as if there were none, and that is set if there
 * is. Faces that are cut away count as glass. */
float hits_openness(const struct geometry *geometry, const struct ray *ray, const float4 *cutaway, bool *glass);
