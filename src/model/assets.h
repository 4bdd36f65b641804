/* The files that a scene or a model reads, and the images decoded from them. Pictures of equal content share one. */
#pragma once

#include "base/cache.h"
#include "base/files/inputs.h"
#include "model/texture.h"

/* A zeroed set is empty and ready. */
struct assets {
    struct inputs inputs;
    struct cache images;
    struct map facts;
    bool lazy;            /* assets_header may leave decoding for later */
    int threads;          /* that they may be decoded on */
    size_t damaged_count; /* of those bitmaps, the ones that then failed */
};

/* What stays known of a bitmap after its pixels are dropped. */
struct bitmap_facts {
    struct digest digest; /* of its content, and what it heeds */
    struct image shape;   /* with no pixels */
    bool only_header;     /* it may yet fail to decode, and `opaque` is not known */
    char *damage;         /* why it did */
};

/* Decodes the bitmap unless it has done so before. `place` is where it is named. NULL on failure. */
const struct bitmap_facts *assets_facts(struct assets *assets, const struct bitmap *bitmap, struct place place,
                                        struct error *err);

/* The same, or just what the header says. */
const struct bitmap_facts *assets_header(struct assets *assets, const struct bitmap *bitmap, struct place place,
                                         struct error *err);

/* Records that a bitmap whose header was good does not decode, and returns false. */
bool assets_note_damage(struct assets *assets, struct digest digest, const struct error *err);

/* What was so recorded, or NULL. */
const char *assets_damage(const struct assets *assets, const struct bitmap *bitmap);

/* Its facts, if no more than its header has been read; otherwise NULL. */
const struct bitmap_facts *assets_undecoded(struct assets *assets, const struct bitmap *bitmap);

/* Takes over the pixels of such a bitmap. */
void assets_keep(struct assets *assets, struct digest digest, struct image image);

/* Its pixels if they are at hand, or NULL. */
const struct image *assets_decoded(struct assets *assets, const struct bitmap *bitmap);

/* Decodes the bitmap unless its pixels are at hand. They last until assets_trim. */
const struct image *assets_image(struct assets *assets, const struct bitmap *bitmap, struct place place,
                                 struct error *err);

/* Checks that each of a texture's bitmaps decodes, and that they agree in size. */
bool assets_check_texture(struct assets *assets, const struct texture *texture, struct error *err);

/* Drops decoded images, but for those used since the last call and a few more. */
void assets_trim(struct assets *assets);
void assets_finish(struct assets *assets);
