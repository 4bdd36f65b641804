/* A draw's maps, which are sampled on the CPU. Their values follow the varyings, as words of 32 bits. */
#pragma once

#include "render/cache/mapped_image.h"
#include "render/material/material.h"
#include "render/visibility/raster/quads.h"
#include "render/visibility/raster/sampler.h"
#include "render/visibility/vertex.h"

struct sampled_map {
    struct mapped_image *image;
    struct sampler sampler;
    int uv_set;
    mat3s transform;
    int first_word, lookup; /* maps that find their texels alike share a lookup */
};

/* Set the first four members, and zero the rest. */
struct sampled_maps {
    struct cache *cache;
    struct assets *assets;
    struct arena *arena; /* for the GLSL */
    bool uber;           /* each map gets words of its own, so that their places are the same for every material */
    struct sampled_map *items; /* on the heap */
    size_t count;
    int words, lookup_count;
    unsigned taken;             /* a bit for each of the material's maps that has words */
    int first_words[MAP_COUNT]; /* of those */
};

/* As a struct map_sampler's `add`, for a struct sampled_maps. Equal maps share their words. */
const char *sampled_maps_add(void *user, enum material_map map, const struct texture *texture, int uv_set,
                             mat3s transform);

static inline int sampled_maps_bands(const struct sampled_maps *maps)
{
    return (maps->words + 3) / 4;
}

/* Fills in the words of a run. */
void sampled_maps_read(const struct sampled_maps *maps, const struct packed_quads *quads, const struct quad_run *run,
                       const struct varying_layout *layout);

/* In place of that, sets the flags of the blocks that it would read. */
void sampled_maps_mark(const struct sampled_maps *maps, const struct packed_quads *quads, const struct quad_run *run,
                       const struct varying_layout *layout);
