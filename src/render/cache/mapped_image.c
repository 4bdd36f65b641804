#include "render/cache/mapped_image.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/system/parallel.h"
#include "image/decode.h"

struct mapped_image {
    struct bitmap bitmap;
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

static void wait_for(struct mapped_image *image)
{
    if (!image->in_background)
        return;
    pthread_join(image->thread, NULL);
    image->in_background = false;
    if (image->whole && !image->error.kind) /* it then serves the next plan, if this one never runs */
        image->built = BUILT_WHOLE;
}

static void destroy(void *user)
{
    struct mapped_image *image = user;
    wait_for(image);
    mipmap_finish(&image->mipmap);
    buffer_finish(&image->file);
    free(image->flags);
    free(image);
}

struct mapped_image *mapped_image_find(struct cache *cache, struct assets *assets, const struct texture *texture)
{
    struct error found_again_when_checked;
    if (texture->pass || texture->bitmap_count != 1)
        return NULL;
    /* Only a model's importer leaves decoding for later, since only its textures may be left out. */
    const struct bitmap_facts *facts = assets_undecoded(assets, texture->bitmaps);
    facts = facts ? facts : assets_facts(assets, texture->bitmaps, texture->place, &found_again_when_checked);
    if (!facts || facts->shape.format != IMAGE_8_BIT || facts->stack.count > 1)
        return NULL;
    struct digest key = digest_add(facts->digest, (bool[]){texture->srgb, texture->sampling.mipmaps}, 2 * sizeof(bool));
    key = bitmap_add_substitute(key, texture->bitmaps);
    struct mapped_image *image = cache_get(cache, key);
    if (!image) {
        image = memory_zeroed(1, sizeof *image);
        image->facts = *facts;
        image->mipmap = mipmap_lay_out((struct size){facts->shape.width, facts->shape.height}, texture->srgb,
                                       texture->sampling.mipmaps);
        cache_put(cache, key, image, image->mipmap.block_count * BLOCK_TEXELS * sizeof(uint32_t), destroy);
    }
    /* The request that it was first named in may be gone. */
    image->bitmap = *texture->bitmaps;
    image->place = texture->place;
    return image;
}

const struct mipmap *mapped_image_mipmap(const struct mapped_image *image)
{
    return &image->mipmap;
}

void mapped_images_add(struct mapped_images *images, struct mapped_image *image)
{
    void **slot = map_slot(&images->seen, &(uintptr_t){(uintptr_t)image}, sizeof(uintptr_t));
    if (!*slot)
        *slot = POINTER_PUSH(images->items, images->count) = image;
}

void mapped_images_finish(struct mapped_images *images)
{
    /* What a thread reads may go with the plan. */
    for (size_t i = 0; i < images->count; i++)
        wait_for(images->items[i]);
    free(images->items);
    map_finish(&images->seen, NULL);
}

static void take_row(void *user, int y, const uint8_t *row)
{
    struct mapped_image *image = user;
    if (!image->builder) {
        const uint8_t *wanted = image->wanted;
        image->builder = mipmap_builder_create(&image->mipmap, wanted);
        image->whole = !wanted;
    }
    mipmap_builder_add(image->builder, y, row);
}

static void build(struct mapped_image *image)
{
    const struct image *shape = &image->facts.shape;
    struct row_sink sink = {{shape->width, shape->height}, take_row, image};
    const struct bitmap *given = &image->bitmap;
    struct buffer file = given->data ? (struct buffer){(char *)given->data, given->size} : image->file;
    if (image->decoded)
        image_pour(image->decoded, &sink, &image->error);
    else
        image_decode_rows(given->path, &file, &sink, &image->error);
    mipmap_builder_destroy(image->builder);
    image->builder = NULL;
    buffer_finish(&image->file);
}

static void *build_in_background(void *user)
{
    struct mapped_image *image = user;
    build(image);
    assets_remove_reader(image->assets);
    return NULL;
}

/* What only the calling thread may do. */
static bool open_image(struct mapped_image *image, struct assets *assets, struct error *err)
{
    image->wanted = NULL;
    image->whole = false;
    image->error.kind = 0;
    if (image->bitmap.heed) /* rows come as they are stored */
        return (image->decoded = assets_image(assets, &image->bitmap, image->place, err)) != NULL;
    image->decoded = assets_decoded(assets, &image->bitmap);
    assets->decodes += !image->decoded;
    return image->decoded || image->bitmap.data ||
           inputs_load(&assets->inputs, image->bitmap.path, IMAGE_MAX_FILE_SIZE, image->place, &image->file, err);
}

/* A larger file mostly takes longer. */
static int slower_first(const void *a, const void *b)
{
    uint64_t first = (*(struct mapped_image *const *)a)->facts.digest.size,
             second = (*(struct mapped_image *const *)b)->facts.digest.size;
    return (first < second) - (first > second);
}

void mapped_images_start(const struct mapped_images *images, struct assets *assets)
{
    struct mapped_image *slowest = NULL;
    for (struct mapped_image **each = images->items; each < images->items + images->count; each++)
        if (!(*each)->built && (*each)->facts.only_header && (!slowest || slower_first(each, &slowest) < 0))
            slowest = *each;
    struct error found_again_when_built;
    if (!slowest || assets_decoded(assets, &slowest->bitmap) || !open_image(slowest, assets, &found_again_when_built))
        return;
    assets_add_reader(slowest->assets = assets);
    slowest->in_background = pthread_create(&slowest->thread, NULL, build_in_background, slowest) == 0;
    if (!slowest->in_background)
        assets_remove_reader(assets);
}

size_t mapped_images_new_texels(const struct mapped_images *images)
{
    size_t texels = 0;
    for (size_t i = 0; i < images->count; i++)
        texels += images->items[i]->built ? 0 : image_area(&images->items[i]->facts.shape);
    return texels;
}

uint8_t *mapped_image_flags(struct mapped_image *image)
{
    if (!image->built && !image->flags)
        image->flags = memory_zeroed(image->mipmap.block_count, sizeof *image->flags);
    return image->built ? NULL : image->flags;
}

static void build_substitute(struct mapped_image *image)
{
    const struct image *shape = &image->facts.shape;
    struct image row = {shape->width, 1, .pixels = memory_resize(NULL, (size_t)shape->width, 4)};
    image_fill(&row, (struct rect){0, 0, row.width, 1}, image->bitmap.substitute);
    for (int y = 0; y < shape->height; y++)
        take_row(image, y, row.pixels);
    mipmap_builder_destroy(image->builder);
    image->builder = NULL;
    image->error.kind = ERROR_NONE;
    free(row.pixels);
}

static void build_one(void *user, size_t index)
{
    struct mapped_image *image = ((struct mapped_image **)user)[index];
    if (image->in_background)
        wait_for(image);
    else
        build(image);
}

bool mapped_images_build(const struct mapped_images *images, bool in_part, struct assets *assets, int threads,
                         struct error *err)
{
    struct mapped_image **due = NULL;
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < images->count; i++) {
        struct mapped_image *image = images->items[i];
        if (image->built == BUILT_WHOLE || !(ok = image->in_background || open_image(image, assets, err)))
            continue;
        image->wanted = in_part ? mapped_image_flags(image) : NULL;
        POINTER_PUSH(due, count) = image;
    }
    if (count)
        qsort(due, count, sizeof(void *), slower_first);
    parallel_for(count, threads, build_one, due);
    for (struct mapped_image **each = due; each < due + count; each++) {
        struct mapped_image *image = *each;
        if (image->error.kind && assets_note_damage(assets, &image->bitmap, &image->error))
            build_substitute(image);
        image->built = image->whole && !image->error.kind ? BUILT_WHOLE : BUILT_IN_PART;
        if (!image->error.kind)
            continue;
        *err = image->error;
        ok = false;
    }
    free(due);
    return ok;
}
