#include "model/assets.h"

#include <stdlib.h>

#include "image/decode.h"

#define SPARE_IMAGE_BYTES (8 * MEBIBYTE)

static void destroy_image(void *image)
{
    image_finish(image);
    free(image);
}

/* Stands for the picture's pixels. False for a file that is yet to be read. */
static bool find_digest(const struct assets *assets, const struct picture *picture, struct digest *out)
{
    const struct digest *stored =
        picture->pixels.data || picture->data ? &picture->digest : inputs_digest(&assets->inputs, picture->path);
    if (stored)
        *out = picture->heed ? digest_add(*stored, &picture->heed, sizeof picture->heed) : *stored;
    return stored != NULL;
}

/* For a picture that has been read. */
static struct digest digest_known(const struct assets *assets, const struct picture *picture)
{
    struct digest digest = {0};
    find_digest(assets, picture, &digest);
    return digest;
}

static struct picture_facts *facts_known(const struct assets *assets, const struct picture *picture)
{
    struct digest digest;
    return find_digest(assets, picture, &digest) ? map_get(&assets->facts, &digest, sizeof digest) : NULL;
}

static const struct picture_facts *note_facts(struct assets *assets, const struct picture *picture, struct image shape,
                                              bool only_header)
{
    struct digest digest = digest_known(assets, picture);
    void **slot = map_slot(&assets->facts, &digest, sizeof digest);
    struct picture_facts *facts = *slot = *slot ? *slot : memory_zeroed(1, sizeof *facts);
    shape.data = NULL;
    *facts = (struct picture_facts){digest, shape, only_header, facts->damage};
    return facts;
}

static void destroy_facts(void *facts)
{
    free(((struct picture_facts *)facts)->damage);
    free(facts);
}

bool assets_note_damage(struct assets *assets, struct digest digest, const struct error *err)
{
    struct picture_facts *facts = map_get(&assets->facts, &digest, sizeof digest);
    if (facts && facts->only_header && !facts->damage) {
        facts->damage = memory_strdup(err->message);
        assets->damaged_count++;
    }
    return false;
}

const char *assets_damage(const struct assets *assets, const struct picture *picture)
{
    const struct picture_facts *facts = assets->damaged_count ? facts_known(assets, picture) : NULL;
    return facts ? facts->damage : NULL;
}

const struct picture_facts *assets_undecoded(struct assets *assets, const struct picture *picture)
{
    const struct picture_facts *facts = facts_known(assets, picture);
    return facts && facts->only_header && !facts->damage && !assets_decoded(assets, picture) ? facts : NULL;
}

void assets_keep(struct assets *assets, struct digest digest, struct image image)
{
    struct image *kept = memory_zeroed(1, sizeof *kept);
    *kept = image;
    cache_put(&assets->images, digest, kept, image_bytes(kept), destroy_image);
}

static const struct image *decode(struct assets *assets, const struct picture *picture, const struct buffer *file,
                                  struct error *err)
{
    struct digest digest = digest_known(assets, picture);
    const struct image *known = cache_get(&assets->images, digest);
    if (known)
        return known;
    struct image *image = memory_zeroed(1, sizeof *image);
    if (photo_decode(picture->path, file, picture->heed, image, err))
        return cache_put(&assets->images, digest, image, image_bytes(image), destroy_image);
    free(image);
    assets_note_damage(assets, digest, err);
    return NULL;
}

const struct image *assets_decoded(struct assets *assets, const struct picture *picture)
{
    struct digest digest;
    if (picture->pixels.data)
        return &picture->pixels;
    return find_digest(assets, picture, &digest) ? cache_get(&assets->images, digest) : NULL;
}

const struct image *assets_image(struct assets *assets, const struct picture *picture, struct place place,
                                 struct error *err)
{
    const struct image *image = assets_decoded(assets, picture);
    if (image)
        return image;
    struct buffer file = {0};
    if (picture->data)
        image = decode(assets, picture, &(struct buffer){(char *)picture->data, picture->size}, err);
    else if (inputs_load(&assets->inputs, picture->path, IMAGE_MAX_FILE_SIZE, place, &file, err))
        image = decode(assets, picture, &file, err);
    buffer_finish(&file);
    if (!image)
        error_relocate(err, place);
    return image;
}

const struct picture_facts *assets_facts(struct assets *assets, const struct picture *picture, struct place place,
                                         struct error *err)
{
    const struct picture_facts *known = facts_known(assets, picture);
    if (known && !known->only_header)
        return known;
    const struct image *image = assets_image(assets, picture, place, err);
    return image ? note_facts(assets, picture, *image, false) : NULL;
}

const struct picture_facts *assets_header(struct assets *assets, const struct picture *picture, struct place place,
                                          struct error *err)
{
    const struct picture_facts *known = facts_known(assets, picture);
    if (known || !assets->lazy || picture->pixels.data || picture->heed)
        return known ? known : assets_facts(assets, picture, place, err);
    struct buffer file = {0}, embedded = {(char *)picture->data, picture->size};
    if (!picture->data && !inputs_load(&assets->inputs, picture->path, IMAGE_MAX_FILE_SIZE, place, &file, err)) {
        buffer_finish(&file);
        error_relocate(err, place);
        return NULL;
    }
    struct image shape;
    known = facts_known(assets, picture);
    if (!known && image_read_header(picture->data ? &embedded : &file, &shape))
        known = note_facts(assets, picture, shape, true);
    const struct image *image = known || picture->data ? NULL : decode(assets, picture, &file, err);
    buffer_finish(&file);
    if (known || picture->data)
        return known ? known : assets_facts(assets, picture, place, err);
    return image ? note_facts(assets, picture, *image, false) : NULL;
}

bool assets_check_texture(struct assets *assets, const struct texture *texture, struct error *err)
{
    const struct image *first = NULL;
    for (size_t i = 0; i < texture->picture_count; i++) {
        const struct picture_facts *facts = assets_facts(assets, &texture->pictures[i], texture->place, err);
        if (!facts)
            return false;
        const struct image *image = &facts->shape;
        first = first ? first : image;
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
    cache_trim(&assets->images, SPARE_IMAGE_BYTES);
}

void assets_finish(struct assets *assets)
{
    inputs_finish(&assets->inputs);
    cache_finish(&assets->images);
    map_finish(&assets->facts, destroy_facts);
}
