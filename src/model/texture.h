/* Where a texture's pixels come from, and how they are sampled. */
#pragma once

#include "base/digest.h"
#include "base/graphics/drawing.h"
#include "base/memory.h"
#include "image/photo/photo.h"

/* One image: pixels written in a scene, a file inside a model, or a file on disk. See assets_image. */
struct bitmap {
    struct image pixels;
    const void *data;
    size_t size;
    const char *path;     /* with `data`, only a name for messages */
    struct digest digest; /* of `pixels` or `data` */
    enum photo_heed heed; /* 0 takes a file's values as stored, as a material's maps must */
    /* Optional: one pixel that takes its place if assets_header has passed it, and it then does not decode. */
    const uint8_t *substitute;
};

/* The pixels or bytes must outlive the bitmap. */
struct bitmap bitmap_from_pixels(struct image pixels);
struct bitmap bitmap_from_bytes(const void *data, size_t size, const char *name);

/* For the key of what is made from its pixels. */
static inline struct digest bitmap_add_substitute(struct digest before, const struct bitmap *bitmap)
{
    return digest_add(before, bitmap->substitute, bitmap->substitute ? 4 : 0);
}

struct texture {
    struct place place;
    const char *pass;   /* the pass that draws it, in place of bitmaps */
    const char *output; /* optional: one of that pass's, in place of its first */
    bool built_in;      /* that pass is one of glshot's own, not the scene's */
    bool depth;         /* that pass's depth rather than its colour */
    bool straight;      /* that pass's colour, divided by its alpha */
    const struct bitmap *bitmaps;
    size_t bitmap_count; /* one, a cube's six faces, or the layers of an array or a volume; one file may hold all */
    bool cube;
    bool faces_flipped; /* a cube's faces have their bottom rows where GL expects the top */
    bool top_down;      /* coordinate (0, 0) is the top left, as in glTF */
    bool srgb;          /* shaders get its colours decoded to linear light */
    bool untagged;      /* as a map, its use says what its colours are, whatever its file does; as in glTF */
    bool premultiply;   /* shaders get its colours times its alpha */
    struct sampling sampling;
    struct {
        bool filter, mipmaps, wrap;
    } gives;    /* what of that the user chose */
    double fps; /* optional: the rate at which its frames play, in place of their own times or the scene's rate */
    const struct texture *playing; /* optional: as it was given, if these bitmaps are only one moment of that */
};

/* A texture of one bitmap, with the default sampling. */
struct texture *texture_from_bitmap(struct arena *arena, struct bitmap bitmap, struct place place);

/* A copy that points only into the arena. NULL for NULL. */
const struct texture *texture_copy(struct arena *arena, const struct texture *texture);

/* A copy whose files are decoded so. */
struct texture *texture_heeding(struct arena *arena, const struct texture *texture, enum photo_heed heed);

/* Adds all that the texture says to a digest. A file counts by its path. What it heeds follows from its use, and is
 * left out. */
struct digest texture_digest(struct digest before, const struct texture *texture);
