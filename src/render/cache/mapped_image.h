/* The images that are sampled on the CPU. Each is decoded when a frame first needs it, straight into its
 * mipmaps, and several at a time. */
#pragma once

#include "base/cache.h"
#include "model/assets.h"
#include "render/cache/mipmap.h"

struct mapped_image;

/* Finds the image in the cache, or adds it, unbuilt. It must last as long as the plan. NULL unless the texture is one
 * image of 8 bits. */
struct mapped_image *mapped_image_find(struct cache *cache, struct assets *assets, const struct texture *texture);
const struct mipmap *mapped_image_mipmap(const struct mapped_image *image);

/* A zeroed set is empty and ready. */
struct mapped_images {
    struct mapped_image **items;
    size_t count;
    struct map seen;
};

void mapped_images_add(struct mapped_images *images, struct mapped_image *image);
void mapped_images_finish(struct mapped_images *images);

/* Starts on the slowest to decode, in the background. */
void mapped_images_start(const struct mapped_images *images, struct assets *assets);

/* Of those that have never been built. */
size_t mapped_images_new_texels(const struct mapped_images *images);

/* One flag for each block, to be set before mapped_images_build. The image is then built with those blocks alone,
 * and serves just the frame that they were set for. NULL if it is not new. */
uint8_t *mapped_image_flags(struct mapped_image *image);

/* Builds what is not whole yet: `in_part` by the flags, or else in full. */
bool mapped_images_build(const struct mapped_images *images, bool in_part, struct assets *assets, int threads,
                         struct error *err);
