/* Texture lookups for quads, as GL does them. llvmpipe's own take several times as long, and most of its compile time.
 */
#pragma once

#include "base/drawing.h"
#include "raster/mipmap.h"

enum { SAMPLED_QUADS = 32, SAMPLED_PIXELS = SAMPLED_QUADS * 4 };

struct sampler {
    const struct mipmap *mipmap;
    struct sampling sampling;
    bool top_down; /* the top row is at coordinate 0 */
};

/* Each quad's level of detail comes from the differences between its pixels. */
struct quad_coordinates {
    float4 u[SAMPLED_QUADS], v[SAMPLED_QUADS];
};

/* A pixel's value is one word of RGBA8. From an sRGB mipmap, it is two words of linear RG16 and BA16. */
static inline int sampler_words(const struct sampler *sampler)
{
    return sampler->mipmap->srgb ? 2 : 1;
}

void sampler_read(const struct sampler *sampler, const struct quad_coordinates *at, uint32_t out[2][SAMPLED_PIXELS]);

/* Sets the flag of each block that sampler_read would read. The mipmap need not be built. */
void sampler_mark(const struct sampler *sampler, const struct quad_coordinates *at, uint8_t *blocks);
