/* A deferred draw's maps, which are sampled on the CPU. Their values follow the varyings, as words of 32 bits. */
#pragma once

#include "render/material/material.h"
#include "render/visibility/raster/batch.h"
#include "render/visibility/raster/sampler.h"
#include "render/visibility/textures.h"

struct sampled_map {
    struct mapped_picture *picture;
    struct sampler sampler;
    int uv_set;
    mat3s transform;
    int first_word, lookup; /* maps that find their texels alike share a lookup */
};

/* Set the first two members, and zero the rest. */
struct sampled_maps {
    struct cache *cache;
    bool general; /* each map gets words of its own, so that their places are the same for every material */
    struct sampled_map *items; /* on the heap */
    size_t count;
    int words, lookup_count;
};

/* Gives the map's first word, or -1 if only the driver can sample it. Equal maps share their words. */
int sampled_maps_add(struct sampled_maps *maps, struct assets *assets, const struct texture *texture, int uv_set,
                     mat3s transform);

int sampled_maps_add_white(struct sampled_maps *maps, bool srgb);

static inline int sampled_maps_bands(const struct sampled_maps *maps)
{
    return (maps->words + 3) / 4;
}

/* Fills in the words of a run. `second_uvs` is the varying of UV set 1. */
void sampled_maps_read(const struct sampled_maps *maps, const struct shading_batch *batch, const struct batch_run *run,
                       int second_uvs);

/* In place of that, sets the flags of the blocks that it would read. */
void sampled_maps_mark(const struct sampled_maps *maps, const struct shading_batch *batch, const struct batch_run *run,
                       int second_uvs);
