/* A path from the camera, as it stands before its next ray. At a surface it divides into a branch for each lobe, and a
 * branch that has little light left goes on only by chance. So clear glass has no noise from choosing between
 * reflection and refraction. */
#pragma once

#include "render/trace/camera.h"
#include "render/trace/film/estimate.h"
#include "render/trace/shadow.h"

/* What all the branches of one sample share. */
struct sample {
    const struct world *world;
    struct camera_ray camera;
    uint32_t number, index; /* within its pixel, and the same as sampling_index gives it */
    float spectrum;         /* a number below 1, which chooses its wavelength if it is dispersed */
    struct estimate *estimate;
};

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
    uint32_t seed;
    int bounces, holes; /* that it has had, and gone through */
    enum history history;
    enum layer layer; /* it is LAYER_SHARP until it is settled */
    bool settled;
    int wide_bounces; /* after the first, it takes glass not to bend light, and other lobes to be rougher */
    int wide_at;
    bool dispersed; /* it has one wavelength */
    float density;  /* of its direction; 0 unless light samples could have found what it meets */
};

/* Follows the sample's ray, and adds what it finds to the estimate. `seed` is its pixel's. */
void path_trace(const struct sample *sample, uint32_t seed);
