#include "model/texture.h"

struct picture picture_from_pixels(struct image pixels)
{
    const int shape[] = {pixels.width, pixels.height, (int)pixels.format};
    return (struct picture){.pixels = pixels,
                            .digest = digest_add(digest_of(shape, sizeof shape), pixels.data, image_bytes(&pixels))};
}

struct picture picture_from_bytes(const void *data, size_t size, const char *name)
{
    return (struct picture){.data = data, .size = size, .path = name, .digest = digest_of(data, size)};
}

struct texture *texture_from_picture(struct arena *arena, struct picture picture, struct place place)
{
    struct texture texture = {
        .place = place, .pictures = ARENA_CLONE(arena, picture), .picture_count = 1, .sampling.mipmaps = true};
    return ARENA_CLONE(arena, texture);
}

struct texture *texture_heeding(struct arena *arena, const struct texture *texture, enum photo_heed heed)
{
    struct texture *copy = ARENA_CLONE(arena, *texture);
    if (!texture->picture_count)
        return copy;
    struct picture *pictures = arena_copy(arena, texture->pictures, texture->picture_count, sizeof *pictures);
    for (size_t i = 0; i < texture->picture_count; i++)
        pictures[i].heed = pictures[i].pixels.data ? 0 : heed;
    copy->pictures = pictures;
    return copy;
}

struct digest texture_digest(struct digest before, const struct texture *texture)
{
    const struct sampling *sampling = &texture->sampling;
    const size_t settings[] = {texture->built_in,     texture->depth,    texture->cube,          texture->top_down,
                               texture->srgb,         sampling->minify,  sampling->magnify,      sampling->mipmaps,
                               sampling->wrap[0],     sampling->wrap[1], texture->picture_count, texture->straight,
                               texture->faces_flipped};
    struct digest digest = digest_add_text(digest_add(before, settings, sizeof settings), texture->pass);
    digest = digest_add_text(digest, texture->output);
    for (size_t i = 0; i < texture->picture_count; i++) {
        const struct picture *picture = &texture->pictures[i];
        digest = digest_add(digest_add_text(digest, picture->path), &picture->digest, sizeof picture->digest);
    }
    return digest;
}
