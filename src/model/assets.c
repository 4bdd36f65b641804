#include "model/assets.h"

#include <stdlib.h>

#include "image/decode.h"

#define SPARE_IMAGE_BYTES (8 * MEBIBYTE)

/* The image comes first, so a pointer to either is one to both. */
struct decoded {
    struct image image;
    struct stack stack;
    bool plays;
};

static void destroy_image(void *image)
{
    image_finish(image);
    free(image);
}

static const struct image *keep(struct assets *assets, struct digest digest, struct decoded decoded)
{
    struct decoded *kept = memory_zeroed(1, sizeof *kept);
    *kept = decoded;
    return cache_put(&assets->images, digest, kept, image_bytes(&kept->image), destroy_image);
}

/* Stands for the bitmap's pixels. False for a file that is yet to be read. */
static bool find_digest(const struct assets *assets, const struct bitmap *bitmap, struct digest *out)
{
    const struct digest *stored =
        bitmap->pixels.data || bitmap->data ? &bitmap->digest : inputs_digest(&assets->inputs, bitmap->path);
    if (stored)
        *out = bitmap->heed ? digest_add(*stored, &bitmap->heed, sizeof bitmap->heed) : *stored;
    return stored != NULL;
}

/* For a bitmap that has been read. */
static struct digest digest_known(const struct assets *assets, const struct bitmap *bitmap)
{
    struct digest digest = {0};
    find_digest(assets, bitmap, &digest);
    return digest;
}

static struct bitmap_facts *facts_known(struct assets *assets, const struct bitmap *bitmap)
{
    struct digest digest;
    return find_digest(assets, bitmap, &digest) ? cache_get(&assets->facts, digest) : NULL;
}

static struct bitmap_facts *note_facts(struct assets *assets, const struct bitmap *bitmap, struct image shape,
                                       struct stack stack, bool only_header)
{
    struct digest digest = digest_known(assets, bitmap);
    struct bitmap_facts *facts = cache_get(&assets->facts, digest);
    facts = facts ? facts : cache_put(&assets->facts, digest, memory_zeroed(1, sizeof *facts), 1, free);
    shape.data = NULL;
    *facts = (struct bitmap_facts){digest, shape, stack, only_header};
    return facts;
}

static const struct bitmap_facts *note_decoded(struct assets *assets, const struct bitmap *bitmap,
                                               const struct image *image)
{
    const struct decoded *decoded = cache_get(&assets->images, digest_known(assets, bitmap));
    struct bitmap_facts *facts =
        note_facts(assets, bitmap, *image, decoded ? decoded->stack : (struct stack){0}, false);
    facts->plays = decoded && decoded->plays;
    return facts;
}

const char *assets_damage(const struct assets *assets, const struct bitmap *bitmap)
{
    struct digest digest;
    return find_digest(assets, bitmap, &digest) ? map_get(&assets->damage, &digest, sizeof digest) : NULL;
}

bool assets_note_damage(struct assets *assets, const struct bitmap *bitmap, const struct error *err)
{
    const struct bitmap_facts *facts = facts_known(assets, bitmap);
    if (bitmap->substitute && facts && facts->only_header && err->kind == ERROR_INPUT)
        *map_slot(&assets->damage, &facts->digest, sizeof facts->digest) = arena_strdup(&assets->arena, err->message);
    return bitmap->substitute && assets_damage(assets, bitmap);
}

static const struct image *substitute_for(struct assets *assets, const struct bitmap *bitmap)
{
    struct image image = {1, 1, .pixels = arena_copy(&assets->arena, bitmap->substitute, 4, 1), .opaque = true};
    return ARENA_CLONE(&assets->arena, image);
}

const struct bitmap_facts *assets_undecoded(struct assets *assets, const struct bitmap *bitmap)
{
    const struct bitmap_facts *facts = facts_known(assets, bitmap);
    return facts && facts->only_header && !assets_damage(assets, bitmap) && !assets_decoded(assets, bitmap) ? facts
                                                                                                            : NULL;
}

void assets_keep(struct assets *assets, const struct bitmap_facts *facts, struct image image)
{
    keep(assets, facts->digest, (struct decoded){image, facts->stack});
}

static const struct image *decode(struct assets *assets, const struct bitmap *bitmap, const struct buffer *file,
                                  struct error *err)
{
    struct digest digest = digest_known(assets, bitmap);
    const struct image *known = cache_get(&assets->images, digest);
    if (known)
        return known;
    struct image image = {0};
    assets->decodes++;
    struct error failure = {0};
    if (photo_decode(bitmap->path, file, bitmap->heed, &image, &failure))
        return keep(assets, digest, (struct decoded){image, stack_of(file), image_plays(file)});
    if (assets_note_damage(assets, bitmap, &failure))
        return substitute_for(assets, bitmap);
    *err = failure;
    return NULL;
}

const struct image *assets_decoded(struct assets *assets, const struct bitmap *bitmap)
{
    struct digest digest;
    if (bitmap->pixels.data)
        return &bitmap->pixels;
    return find_digest(assets, bitmap, &digest) ? cache_get(&assets->images, digest) : NULL;
}

const struct image *assets_image(struct assets *assets, const struct bitmap *bitmap, struct place place,
                                 struct error *err)
{
    const struct image *image = assets_decoded(assets, bitmap);
    if (image || (bitmap->substitute && assets_damage(assets, bitmap)))
        return image ? image : substitute_for(assets, bitmap);
    struct buffer file = {0};
    if (bitmap->data)
        image = decode(assets, bitmap, &(struct buffer){(char *)bitmap->data, bitmap->size}, err);
    else if (inputs_load(&assets->inputs, bitmap->path, IMAGE_MAX_FILE_SIZE, place, &file, err))
        image = decode(assets, bitmap, &file, err);
    buffer_finish(&file);
    if (!image)
        error_relocate(err, place);
    return image;
}

const struct bitmap_facts *assets_facts(struct assets *assets, const struct bitmap *bitmap, struct place place,
                                        struct error *err)
{
    const struct bitmap_facts *known = facts_known(assets, bitmap);
    if (known && !known->only_header)
        return known;
    const struct image *image = assets_image(assets, bitmap, place, err);
    return image ? note_decoded(assets, bitmap, image) : NULL;
}

const struct bitmap_facts *assets_header(struct assets *assets, const struct bitmap *bitmap, struct error *err)
{
    const struct bitmap_facts *known = facts_known(assets, bitmap);
    if (known || !assets->lazy || bitmap->pixels.data || bitmap->heed)
        return known ? known : assets_facts(assets, bitmap, NOWHERE, err);
    struct buffer file = {0}, embedded = {(char *)bitmap->data, bitmap->size};
    const struct buffer *bytes = bitmap->data ? &embedded : &file;
    if (bitmap->data || inputs_load(&assets->inputs, bitmap->path, IMAGE_MAX_FILE_SIZE, NOWHERE, &file, err)) {
        struct image shape;
        known = facts_known(assets, bitmap);
        if (!known && image_read_header(bytes, &shape))
            known = note_facts(assets, bitmap, shape, stack_of(bytes), true);
        const struct image *image = known ? NULL : decode(assets, bitmap, bytes, err);
        known = image ? note_decoded(assets, bitmap, image) : known;
    }
    buffer_finish(&file);
    return known;
}

struct stack assets_stack(struct assets *assets, const struct bitmap *bitmap)
{
    const struct bitmap_facts *facts = facts_known(assets, bitmap);
    facts = facts ? facts : assets_facts(assets, bitmap, NOWHERE, &(struct error){0});
    return facts ? facts->stack : (struct stack){0};
}

struct stack assets_texture_stack(struct assets *assets, const struct texture *texture)
{
    struct stack all = {.levels = STACK_MAX_LEVELS, .cube = texture->cube};
    for (size_t i = 0; i < texture->bitmap_count; i++) {
        struct stack one = assets_stack(assets, &texture->bitmaps[i]);
        all.count += one.count ? one.count : 1;
        all.levels = one.levels < 1 ? 1 : one.levels < all.levels ? one.levels : all.levels;
        all.cube |= one.cube && one.count == CUBE_FACES;
        all.volume |= one.volume && texture->bitmap_count == 1;
    }
    return all;
}

static bool decode_levels(const struct bitmap *bitmap, const struct buffer *file, int first, struct image_levels out,
                          struct arena *arena, struct error *err)
{
    struct stack stack = stack_of(file);
    bool ok = true;
    for (int level = first; ok && level < out.count; level++) {
        struct image *images = out.images + (size_t)level * out.stride;
        ok = stack_decode(bitmap->path, file, level, images, err);
        for (int i = 0; i < stack_count_at(&stack, level); i++)
            if (arena_adopt(arena, images[i].data) && ok)
                photo_tags_apply(&stack, bitmap->heed, &images[i]);
    }
    return ok;
}

bool assets_levels(struct assets *assets, const struct bitmap *bitmap, struct place place, struct image_levels out,
                   struct arena *arena, struct error *err)
{
    bool single = assets_stack(assets, bitmap).count <= 1;
    const struct image *first = single ? assets_image(assets, bitmap, place, err) : NULL;
    if (first)
        *out.images = *first;
    if (single && (!first || out.count == 1))
        return first != NULL;
    struct digest before = digest_known(assets, bitmap);
    struct buffer file = {0}, embedded = {(char *)bitmap->data, bitmap->size};
    bool ok = bitmap->data || inputs_load(&assets->inputs, bitmap->path, IMAGE_MAX_FILE_SIZE, place, &file, err);
    if (ok && !bitmap->data && !digest_equal(before, digest_known(assets, bitmap)))
        ok = error_at(err, IN_FILE(bitmap->path), "the image changed while it was being read");
    ok = ok && decode_levels(bitmap, bitmap->data ? &embedded : &file, single, out, arena, err);
    buffer_finish(&file);
    return ok || error_relocate(err, place);
}

bool assets_check_texture(struct assets *assets, const struct texture *texture, struct error *err)
{
    const struct image *first = NULL;
    for (size_t i = 0; i < texture->bitmap_count; i++) {
        const struct bitmap_facts *facts = assets_facts(assets, &texture->bitmaps[i], texture->place, err);
        if (!facts)
            return false;
        const struct image *image = &facts->shape;
        first = first ? first : image;
        if (texture->bitmap_count > 1 && facts->stack.count > 1)
            return error_at(err, texture->place, "image %zu holds %d images itself, so it must be the only file", i + 1,
                            facts->stack.count);
        if (texture->cube && image->width != image->height)
            return error_at(err, texture->place, "a cube map's faces must be square, but face %zu is %dx%d", i + 1,
                            image->width, image->height);
        if (image->width != first->width || image->height != first->height)
            return error_at(err, texture->place, "image %zu is %dx%d, but the first is %dx%d; all must be one size",
                            i + 1, image->width, image->height, first->width, first->height);
        if ((image->format == IMAGE_FLOAT) != (first->format == IMAGE_FLOAT))
            return error_at(err, texture->place, "either all of a texture's images are HDR, or none");
    }
    return true;
}

void assets_trim(struct assets *assets)
{
    enum { SPARE_FACTS = 1024 }; /* a program may give a new image for each frame */
    cache_trim(&assets->images, SPARE_IMAGE_BYTES);
    cache_trim(&assets->facts, SPARE_FACTS);
    movies_trim(&assets->movies);
}

void assets_add_reader(struct assets *assets)
{
    pthread_mutex_lock(&assets->lock);
    assets->readers++;
    pthread_mutex_unlock(&assets->lock);
}

void assets_remove_reader(struct assets *assets)
{
    pthread_mutex_lock(&assets->lock);
    assets->readers--;
    pthread_cond_signal(&assets->done);
    pthread_mutex_unlock(&assets->lock);
}

void assets_wait_for_readers(struct assets *assets)
{
    pthread_mutex_lock(&assets->lock);
    while (assets->readers)
        pthread_cond_wait(&assets->done, &assets->lock);
    pthread_mutex_unlock(&assets->lock);
}

void assets_finish(struct assets *assets)
{
    assets_wait_for_readers(assets);
    movies_finish(&assets->movies);
    arena_finish(&assets->arena);
    inputs_finish(&assets->inputs);
    cache_finish(&assets->images);
    cache_finish(&assets->facts);
    map_finish(&assets->damage, NULL);
}
