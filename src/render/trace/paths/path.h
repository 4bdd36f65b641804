/* A path from the camera, as it stands before its next ray. */
#pragma once

#include "render/trace/paths/sample.h"

/* What has happened to it since the camera, which says whether it may show the background. */
enum history {
    HISTORY_NONE,      /* it has only gone through holes */
    HISTORY_REFLECTED, /* by glass */
    HISTORY_THROUGH,   /* it has gone through glass, and met nothing else */
    HISTORY_OTHER,
};

struct path {
    struct hit_query query;
    float4 throughput;
    struct media media;
    const float4 *cutaway; /* as in a query, if the camera has seen it through a culled face. Wide lobes heed it. */
    uint32_t seed;
    int bounces, holes; /* that it has had, and gone through */
    float density;      /* of its direction; 0 unless light samples could have found what it meets */
    enum history history;
    enum layer layer;
    bool has_layer; /* until then, that is LAYER_SHARP */
    bool wide;      /* it has had a wide lobe, so it takes glass not to bend light, and other lobes to be wide too */
    bool indirect;  /* and another lobe since */
    bool has_lamps; /* it has taken their light through whatever glass lies ahead */
    bool dispersed; /* it has one wavelength */
};

/* A branch that has less light left than this is followed only by chance: before a wide lobe, at one, and after. */
#define FAINT_NARROW 0.03F
#define FAINT_WIDE 0.1F
#define FAINT_INDIRECT 0.25F

/* A lobe widens a ray's cone by its alpha, up to this. More would mix the parts of an atlas. */
#define WIDE_SPREAD 0.02F

/* A path at one of the surfaces that its ray has found. */
struct intersection {
    const struct sample *sample;
    const struct path *path;
    const struct hits *hits;
    const struct ray_hit *hit;
    const struct trace_material *material;
    const struct surface_point *point;
    float4 colour;     /* as trace_material_colour gives it */
    float4 throughput; /* of the part of the path that meets it */
};
