/* A path at a surface: its branches, and the light that they get. */
#pragma once

#include "render/trace/path.h"

/* One lobe's part in a path. */
struct branch {
    const struct lobe *lobe;
    float4 throughput; /* before the lobe, and over the chance that the path has come so far */
    float chance;      /* that it is followed */
    enum history history;
    enum layer layer;
    bool settled;
    bool wide;           /* it takes glass not to bend light */
    bool straight;       /* and this is such glass */
    bool samples_lights; /* other than lamps */
};

struct vertex {
    const struct sample *sample;
    const struct path *path;
    const struct surface_point *point;
    float4 horizon;      /* no reflected light comes from below it */
    struct media beyond; /* the surface */
    struct branch branches[MOST_LOBES];
    int branch_count;
};

/* Towards a direction, from the side of the surface that it leads to. */
struct ray vertex_ray(const struct vertex *vertex, float4 direction, bool transmits, float far);

/* A map or a coarse mesh can send a lobe's light through the surface, or fail to. It is then mirrored, so that none is
 * lost. This gives the normal of that mirror, towards the side where the lobe's light belongs. */
INLINED float4 vertex_horizon(const struct vertex *vertex, const struct lobe *lobe)
{
    return lobe->transmits ? -vertex->point->plane : vertex->horizon;
}

/* Adds light to a layer, within the world's limits. */
void vertex_add_light(const struct sample *sample, enum layer layer, float4 light, bool indirect);

/* How far a ray that has gone through glass shows the background, in place of the environment. */
float vertex_backdrop_share(const struct sample *sample, float4 direction);

/* The share of the environment's light that the ground lets along a ray. */
float vertex_past_ground(const struct sample *sample, const struct ray *ray, uint32_t seed);

/* Adds the light that comes straight from each kind of source. It takes two numbers below 1, and makes others. */
void vertex_gather(const struct vertex *vertex, float u, float v);
