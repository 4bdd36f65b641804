/* Image files as a viewer shows them. image/decode.h gives their values as stored. */
#pragma once

#include "base/buffer.h"
#include "image/stack.h"

enum photo_heed {
    PHOTO_ORIENTATION = 1, /* turns it upright, by its EXIF tag */
    PHOTO_PROFILE = 2,     /* converts it from its ICC profile, or its primaries, to sRGB */
    PHOTO_ALL = PHOTO_ORIENTATION | PHOTO_PROFILE,
    /* These depend on its use, and on what a GPU texture's header says. */
    PHOTO_TRANSFER = 4, /* it holds colours: linear levels become sRGB, as any other file's are */
    PHOTO_NORMALS = 8,  /* it holds normals: two channels get their third */
};

/* As image_decode, which it equals if `heed` is 0. A tag or profile that is damaged, or is meant for another kind of
 * pixel, is passed over, as viewers do. On failure, out is empty. */
bool photo_decode(const char *name, const struct buffer *file, enum photo_heed heed, struct image *out,
                  struct error *err);

/* What photo_decode does for a file's metadata, to one of its frames. */
struct metadata;
bool photo_apply(const struct metadata *metadata, enum photo_heed heed, struct image *image, struct error *err);

/* Those of `heed` that change a GPU texture's images. */
enum photo_heed photo_tags_changing(const struct stack *stack, enum photo_heed heed);

/* What photo_decode does to the first of those, for any of them. */
void photo_tags_apply(const struct stack *stack, enum photo_heed heed, struct image *image);
