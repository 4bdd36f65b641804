/* Colour maps that can be filtered without their clear texels' colours showing. */
#pragma once

#include "base/graphics/drawing.h"
#include "image/image.h"

/* An alpha test, on alpha as a sampler magnifies it. */
struct alpha_test {
    float cutoff;
    struct sampling sampling;
};

/* Fills an empty image with the colours times their alpha, in linear light, and then encoded as before. Either source
 * may be NULL; the opacity's brightness times its alpha multiplies the colour's alpha. With a `test`, alpha is replaced
 * by the share of each texel that passes. The image stays empty if alpha is the same everywhere. An optional
 * `emission` gives the colours in place of `colour`, and its own alpha does not count. */
void alpha_premultiply(const struct image *colour, const struct image *opacity, const struct image *emission,
                       const struct alpha_test *test, struct image *out);
