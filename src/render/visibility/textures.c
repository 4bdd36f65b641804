#include "render/visibility/textures.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/system/parallel.h"
#include "image/decode.h"

struct mapped_picture {
    struct bitmap picture;
    struct place place;
    struct bitmap_facts facts;
    struct mipmap mipmap;
    enum { BUILT_NEVER, BUILT_IN_PART, BUILT_WHOLE } built;
    uint8_t *flags;

    /* While it is being built. */
    const struct image *decoded; /* if it was at hand */
    struct buffer file;
    _Atomic(const uint8_t *) wanted; /* the flags, once they are all set */
    struct mipmap_builder *builder;
    bool whole, in_background;
    pthread_t thread;
    struct assets *assets; /* which that thread reads */
    struct error error;
};

static void wait_for(struct mapped_picture *picture)
{
    if (!picture->in_background)
        return;
    pthread_join(picture->thread, NULL);
    picture->in_background = false;
    if (picture->whole && !picture->error.kind) /* it then serves the next plan, if this one never runs */
        picture->built = BUILT_WHOLE;
}

static void destroy(void *user)
{
    struct mapped_picture *picture = user;
    wait_for(picture);
    mipmap_finish(&picture->mipmap);
    buffer_finish(&picture->file);
    free(picture->flags);
    free(picture);
}

struct mapped_picture *mapped_picture_get(struct cache *cache, const struct texture *texture,
                                          const struct bitmap_facts *facts)
{
    struct digest key = digest_add(facts->digest, (bool[]){texture->srgb, texture->sampling.mipmaps}, 2 * sizeof(bool));
    struct mapped_picture *picture = cache_get(cache, key);
    if (!picture) {
        picture = memory_zeroed(1, sizeof *picture);
        picture->facts = *facts;
        picture->mipmap = mipmap_lay_out((struct size){facts->shape.width, facts->shape.height}, texture->srgb,
                                         texture->sampling.mipmaps);
        cache_put(cache, key, picture, picture->mipmap.block_count * BLOCK_TEXELS * sizeof(uint32_t), destroy);
    }
    /* The request that it was first named in may be gone. */
    picture->picture = *texture->bitmaps;
    picture->place = texture->place;
    return picture;
}

const struct mipmap *mapped_picture_mipmap(const struct mapped_picture *picture)
{
    return &picture->mipmap;
}

void mapped_pictures_add(struct mapped_pictures *pictures, struct mapped_picture *picture)
{
    void **slot = map_slot(&pictures->seen, &(uintptr_t){(uintptr_t)picture}, sizeof(uintptr_t));
    if (!*slot)
        *slot = POINTER_PUSH(pictures->items, pictures->count) = picture;
}

void mapped_pictures_finish(struct mapped_pictures *pictures)
{
    /* What a thread reads may go with the plan. */
    for (size_t i = 0; i < pictures->count; i++)
        wait_for(pictures->items[i]);
    free(pictures->items);
    map_finish(&pictures->seen, NULL);
}

static void take_row(void *user, int y, const uint8_t *row)
{
    struct mapped_picture *picture = user;
    if (!picture->builder) {
        const uint8_t *wanted = picture->wanted;
        picture->builder = mipmap_builder_create(&picture->mipmap, wanted);
        picture->whole = !wanted;
    }
    mipmap_builder_add(picture->builder, y, row);
}

static void build(struct mapped_picture *picture)
{
    const struct image *shape = &picture->facts.shape;
    struct row_sink sink = {{shape->width, shape->height}, take_row, picture};
    const struct bitmap *given = &picture->picture;
    struct buffer file = given->data ? (struct buffer){(char *)given->data, given->size} : picture->file;
    if (picture->decoded)
        image_pour(picture->decoded, &sink, &picture->error);
    else
        image_decode_rows(given->path, &file, &sink, &picture->error);
    mipmap_builder_destroy(picture->builder);
    picture->builder = NULL;
    buffer_finish(&picture->file);
}

static void *build_in_background(void *user)
{
    struct mapped_picture *picture = user;
    build(picture);
    assets_remove_reader(picture->assets);
    return NULL;
}

/* What only the calling thread may do. */
static bool open_picture(struct mapped_picture *picture, struct assets *assets, struct error *err)
{
    picture->wanted = NULL;
    picture->whole = false;
    picture->error.kind = 0;
    picture->decoded = assets_decoded(assets, &picture->picture);
    assets->decodes += !picture->decoded;
    return picture->decoded || picture->picture.data ||
           inputs_load(&assets->inputs, picture->picture.path, IMAGE_MAX_FILE_SIZE, picture->place, &picture->file,
                       err);
}

/* A larger file mostly takes longer. */
static int slower_first(const void *a, const void *b)
{
    uint64_t first = (*(struct mapped_picture *const *)a)->facts.digest.size,
             second = (*(struct mapped_picture *const *)b)->facts.digest.size;
    return (first < second) - (first > second);
}

void mapped_pictures_start(const struct mapped_pictures *pictures, struct assets *assets)
{
    struct mapped_picture *slowest = NULL;
    for (struct mapped_picture **each = pictures->items; each < pictures->items + pictures->count; each++)
        if (!(*each)->built && (*each)->facts.only_header && (!slowest || slower_first(each, &slowest) < 0))
            slowest = *each;
    struct error found_again_when_built;
    if (!slowest || assets_decoded(assets, &slowest->picture) ||
        !open_picture(slowest, assets, &found_again_when_built))
        return;
    assets_add_reader(slowest->assets = assets);
    slowest->in_background = pthread_create(&slowest->thread, NULL, build_in_background, slowest) == 0;
    if (!slowest->in_background)
        assets_remove_reader(assets);
}

size_t mapped_pictures_new_texels(const struct mapped_pictures *pictures)
{
    size_t texels = 0;
    for (size_t i = 0; i < pictures->count; i++)
        texels += pictures->items[i]->built ? 0 : image_area(&pictures->items[i]->facts.shape);
    return texels;
}

uint8_t *mapped_picture_flags(struct mapped_picture *picture)
{
    if (!picture->built && !picture->flags)
        picture->flags = memory_zeroed(picture->mipmap.block_count, sizeof *picture->flags);
    return picture->built ? NULL : picture->flags;
}

static void build_one(void *user, size_t index)
{
    struct mapped_picture *picture = ((struct mapped_picture **)user)[index];
    if (picture->in_background)
        wait_for(picture);
    else
        build(picture);
}

bool mapped_pictures_build(const struct mapped_pictures *pictures, bool in_part, struct assets *assets, int threads,
                           struct error *err)
{
    struct mapped_picture **due = NULL;
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < pictures->count; i++) {
        struct mapped_picture *picture = pictures->items[i];
        if (picture->built == BUILT_WHOLE || !(ok = picture->in_background || open_picture(picture, assets, err)))
            continue;
        picture->wanted = in_part ? mapped_picture_flags(picture) : NULL;
        POINTER_PUSH(due, count) = picture;
    }
    if (count)
        qsort(due, count, sizeof(void *), slower_first);
    parallel_for(count, threads, build_one, due);
    for (struct mapped_picture **each = due; each < due + count; each++) {
        struct mapped_picture *picture = *each;
        picture->built = picture->whole && !picture->error.kind ? BUILT_WHOLE : BUILT_IN_PART;
        if (!picture->error.kind)
            continue;
        *err = picture->error;
        ok = assets_note_damage(assets, picture->facts.digest, err);
    }
    free(due);
    return ok;
}
