/* From a KTX2 file's decoded texels to an image: upright, with each channel in its place, and with straight alpha. */
#pragma once

#include "image/ktx2/formats.h"
#include "image/stack.h"

struct ktx2_meaning {
    char swizzle[5]; /* of the decoded texels, in the letters of KTXswizzle */
    bool premultiplied, srgb, from_right, from_bottom;
};

/* Also completes a stack that has its sizes. */
struct ktx2_meaning ktx2_interpret(const struct ktx2_description *description, const struct ktx2_format *format,
                                   struct stack *stack);

/* `opaque` says whether the decoded alpha is known to be full, and is kept true to the result. */
void ktx2_apply_meaning(const struct ktx2_meaning *meaning, struct image *image);
