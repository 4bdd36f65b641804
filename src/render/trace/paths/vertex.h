/* An intersection at which a path scatters. It has a branch for each lobe of the BSDF. */
#pragma once

#include "render/trace/paths/path.h"

struct branch {
    const struct lobe *lobe;
    float4 throughput; /* before the lobe */
    float chance;      /* that it is followed */
    /* These become the path's. */
    enum history history;
    enum layer layer;
    bool has_layer, wide, dispersed, has_lamps;

    bool straight;       /* it goes through glass unbent */
    bool samples_lights; /* other than lamps */
    bool takes_lamps;
};

struct vertex {
    const struct intersection *at;
    float4 horizon;      /* no reflected light comes from below it */
    float4 bulge;        /* as the point has it, or zero */
    struct media beyond; /* the surface */
    struct branch branches[MOST_LOBES];
    int branch_count;
};

/* From one side of the surface, up to a distance from its point. */
INLINED struct ray vertex_ray(const struct vertex *vertex, float4 direction, bool transmits, float far)
{
    const struct surface_point *point = vertex->at->point;
    float4 offset = point->plane * (transmits ? -point->clearance : point->clearance);
    if (!transmits)
        offset += vertex->bulge * clamp(1 - 10 * dot(point->plane, direction), 0, 1);
    return (struct ray){point->position + offset, direction, 0, greater(far - greater(dot(offset, direction), 0), 0)};
}

/* A map or a coarse mesh can send a lobe's light through the surface, or fail to. It is then mirrored, so that none is
 * lost. This gives the normal of that mirror, towards the side where the light belongs. */
INLINED float4 vertex_horizon(const struct vertex *vertex, bool transmits)
{
    return transmits ? -vertex->at->point->plane : vertex->horizon;
}
