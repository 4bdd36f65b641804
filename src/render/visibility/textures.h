/* The pictures that are sampled on the CPU. Each is decoded when a frame first needs it, straight into its
 * mipmaps, and several at a time. */
#pragma once

#include "base/cache.h"
#include "model/assets.h"
#include "render/visibility/raster/mipmap.h"

struct mapped_picture;

/* Finds the picture in the cache, or adds it, unbuilt. It must have 8 bits, and last as long as the plan. */
struct mapped_picture *mapped_picture_get(struct cache *cache, const struct texture *texture,
                                          const struct bitmap_facts *facts);
const struct mipmap *mapped_picture_mipmap(const struct mapped_picture *picture);

/* A zeroed set is empty and ready. */
struct mapped_pictures {
    struct mapped_picture **items;
    size_t count;
    struct map seen;
};

void mapped_pictures_add(struct mapped_pictures *pictures, struct mapped_picture *picture);
void mapped_pictures_finish(struct mapped_pictures *pictures);

/* Starts on the slowest to decode, in the background. */
void mapped_pictures_start(const struct mapped_pictures *pictures, struct assets *assets);

/* Of those that have never been built. */
size_t mapped_pictures_new_texels(const struct mapped_pictures *pictures);

/* One flag for each block, to be set before mapped_pictures_build. The picture is then built with those blocks alone,
 * and serves just the frame that they were set for. NULL if it is not new. */
uint8_t *mapped_picture_flags(struct mapped_picture *picture);

/* Builds what is not whole yet: `in_part` by the flags, or else in full. A failure is noted in the assets. */
bool mapped_pictures_build(const struct mapped_pictures *pictures, bool in_part, struct assets *assets, int threads,
                           struct error *err);
