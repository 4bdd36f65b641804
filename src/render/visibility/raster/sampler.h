/* Texture lookups for quads, as GL does them. llvmpipe's own take several times as long, and most of its compile time.
 */
#pragma once

#include "base/graphics/drawing.h"
#include "render/cache/mipmap.h"

enum { SAMPLED_QUADS = 32, SAMPLED_PIXELS = SAMPLED_QUADS * 4 };

struct sampler {
    const struct mipmap *mipmap;
    struct sampling sampling;
    bool top_down;  /* the top row is at coordinate 0 */
    bool one_level; /* the nearest of its mipmaps stands for a mix of two */
};

/* Each quad's level of detail comes from the differences between its pixels. */
struct quad_coordinates {
    float4 u[SAMPLED_QUADS], v[SAMPLED_QUADS];
};

/* One level's four texels for each pixel, and the weights of the second column and row, in 256ths. Each weight is in
 * both halves of its word. */
struct footprints {
    int4 corners[4][SAMPLED_QUADS];
    int4 across[SAMPLED_QUADS], down[SAMPLED_QUADS];
};

/* Where the texels are. It serves every sampler that is laid out alike. */
struct lookup {
    struct footprints levels[2];
    int4 coarser[SAMPLED_QUADS]; /* the weight of the second level */
    bool mixes;                  /* that is not zero everywhere, so the second level is filled in */
};

bool sampler_is_laid_out_like(const struct sampler *sampler, const struct sampler *other);
void sampler_look_up(const struct sampler *sampler, const struct quad_coordinates *at, struct lookup *out);

/* A pixel's value is one word of RGBA8. From an sRGB mipmap, it is two words of light: RB16 and GA16. */
static inline int sampler_words(const struct sampler *sampler)
{
    return sampler->mipmap->srgb ? 2 : 1;
}

/* Asks the CPU to fetch what sampler_read will need. */
void sampler_prefetch(const struct sampler *sampler, const struct lookup *lookup);
void sampler_read(const struct sampler *sampler, const struct lookup *lookup, uint32_t out[][SAMPLED_PIXELS]);

/* Sets the flag of each block that holds one of the texels. */
void lookup_mark(const struct lookup *lookup, uint8_t *blocks);
