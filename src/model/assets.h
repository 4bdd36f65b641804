/* The files that a scene or a model reads, and the images decoded from them. Pictures of equal content share one. */
#pragma once

#include <pthread.h>

#include "base/cache.h"
#include "base/files/inputs.h"
#include "image/stack.h"
#include "model/movies.h"

/* A zeroed set is empty and ready. */
struct assets {
    struct inputs inputs;
    struct cache images, facts;
    struct movies movies;
    bool lazy;         /* assets_header may leave decoding for later */
    int threads;       /* that they may be decoded on */
    struct map damage; /* why each of those bitmaps then failed, by its digest */
    size_t decodes;    /* how often a file has been decoded */
    struct arena arena;

    /* Other threads that are reading its bitmaps. */
    int readers;
    pthread_mutex_t lock;
    pthread_cond_t done;
};

/* What stays known of a bitmap after its pixels are dropped. */
struct bitmap_facts {
    struct digest digest; /* of its content, and what it heeds */
    struct image shape;   /* with no pixels */
    struct stack stack;   /* `shape` is its first image's */
    bool only_header;     /* it may yet fail to decode, and be opaque though `opaque` is false */
    bool plays;           /* it is the first frame of several */
};

/* Decodes the bitmap unless it has done so before. `place` is where it is named. NULL on failure. */
const struct bitmap_facts *assets_facts(struct assets *assets, const struct bitmap *bitmap, struct place place,
                                        struct error *err);

/* The same, or just what the header says. */
const struct bitmap_facts *assets_header(struct assets *assets, const struct bitmap *bitmap, struct error *err);

/* For a bitmap that has failed to decode. Returns whether its substitute is to take its place, and then records why. */
bool assets_note_damage(struct assets *assets, const struct bitmap *bitmap, const struct error *err);

/* Why the bitmap's substitute has taken its place; or NULL. */
const char *assets_damage(const struct assets *assets, const struct bitmap *bitmap);

/* Its facts, if no more than its header has been read; otherwise NULL. */
const struct bitmap_facts *assets_undecoded(struct assets *assets, const struct bitmap *bitmap);

/* Takes over the pixels of such a bitmap. */
void assets_keep(struct assets *assets, const struct bitmap_facts *facts, struct image image);

/* Its pixels if they are at hand, or NULL. */
const struct image *assets_decoded(struct assets *assets, const struct bitmap *bitmap);

/* Decodes the bitmap unless its pixels are at hand. They last until assets_trim. */
const struct image *assets_image(struct assets *assets, const struct bitmap *bitmap, struct place place,
                                 struct error *err);

/* What the bitmap's header says. It is decoded only if nothing is known of it yet. Zeroed on failure. */
struct stack assets_stack(struct assets *assets, const struct bitmap *bitmap);

/* The counts and the kind of what all of a checked texture's bitmaps hold together. */
struct stack assets_texture_stack(struct assets *assets, const struct texture *texture);

/* Room for some levels, each of which begins `stride` images after the last. */
struct image_levels {
    struct image *images;
    int count;
    size_t stride;
};

/* Gives all the images of the bitmap's first levels, which it must have. Their pixels are the arena's, or as
 * assets_image's are. */
bool assets_levels(struct assets *assets, const struct bitmap *bitmap, struct place place, struct image_levels out,
                   struct arena *arena, struct error *err);

/* Checks that each of a texture's bitmaps decodes, and that they agree in size. */
bool assets_check_texture(struct assets *assets, const struct texture *texture, struct error *err);

/* For a thread that reads a bitmap's bytes after the call that started it: assets_finish waits until it has left. */
void assets_add_reader(struct assets *assets);
void assets_remove_reader(struct assets *assets);

/* Returns once there is none, so that a bitmap's bytes may be freed. */
void assets_wait_for_readers(struct assets *assets);

/* Drops decoded images, but for those used since the last call and a few more. */
void assets_trim(struct assets *assets);
void assets_finish(struct assets *assets);
