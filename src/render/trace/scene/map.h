/* A material's map, for lookups at single points. Its mipmaps are those that the visibility buffer has. */
#pragma once

#include "base/graphics/vectors.h"
#include "render/cache/mapped_image.h"
#include "render/cache/scene_cache.h"
#include "render/material/material.h"

/* Where a ray meets a triangle's texture coordinates. */
struct map_place {
    float uv[MESH_MAX_UV_SETS][2];
    float areas[MESH_MAX_UV_SETS]; /* that its cone covers in each; 0 for full detail */
};

struct trace_map {
    struct texture texture;
    const struct mipmap *mipmap; /* NULL unless it has 8 bits */
    const struct image *image;   /* in place of that */
    const float *levels;         /* the value of each of 256 */
    float rows[2][3];            /* from (u, v, 1) to shares of the image, from its top left */
    float texels;                /* in a unit of area */
    int uv_set;
};

/* What all of a scene's maps share. Set the first two members, zero the rest, and call trace_maps_init. */
struct trace_maps {
    struct scene_cache *cache;
    struct arena *arena;
    struct mapped_images mipmaps;
    struct trace_map **deep; /* those that have an `image` */
    size_t deep_count;
    float levels[2][256]; /* as they are, and decoded from sRGB */
};

void trace_maps_init(struct trace_maps *maps);
void trace_maps_finish(struct trace_maps *maps);

/* One that the material has. It belongs to the arena. NULL on failure. */
const struct trace_map *trace_maps_add(struct trace_maps *maps, const struct material_use *use, enum material_map map,
                                       struct error *err);

/* Decodes what is not at hand. It is due before each frame's lookups. */
bool trace_maps_load(struct trace_maps *maps, int threads, struct error *err);

/* Linear, with straight alpha. With `by_alpha` it is read at full detail, and clear texels add no colour. */
float4 trace_map_read(const struct trace_map *map, const struct map_place *place, bool by_alpha);
