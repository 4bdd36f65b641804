#include "model/texture.h"

struct bitmap bitmap_from_pixels(struct image pixels)
{
    const int shape[] = {pixels.width, pixels.height, (int)pixels.format};
    return (struct bitmap){.pixels = pixels,
                           .digest = digest_add(digest_of(shape, sizeof shape), pixels.data, image_bytes(&pixels))};
}

struct bitmap bitmap_from_bytes(const void *data, size_t size, const char *name)
{
    return (struct bitmap){.data = data, .size = size, .path = name, .digest = digest_of(data, size)};
}

struct texture *texture_from_bitmap(struct arena *arena, struct bitmap bitmap, struct place place)
{
    struct texture texture = {
        .place = place, .bitmaps = ARENA_CLONE(arena, bitmap), .bitmap_count = 1, .sampling.mipmaps = true};
    return ARENA_CLONE(arena, texture);
}

const struct texture *texture_copy(struct arena *arena, const struct texture *texture)
{
    if (!texture)
        return NULL;
    struct texture *copy = ARENA_CLONE(arena, *texture);
    copy->place.file = arena_strdup_optional(arena, texture->place.file);
    copy->pass = arena_strdup_optional(arena, texture->pass);
    copy->output = arena_strdup_optional(arena, texture->output);
    if (!texture->bitmap_count)
        return copy;
    struct bitmap *bitmaps = arena_copy(arena, texture->bitmaps, texture->bitmap_count, sizeof *bitmaps);
    for (struct bitmap *bitmap = bitmaps; bitmap < bitmaps + texture->bitmap_count; bitmap++) {
        bitmap->path = arena_strdup_optional(arena, bitmap->path);
        if (bitmap->pixels.data)
            bitmap->pixels.data = arena_copy(arena, bitmap->pixels.data, image_bytes(&bitmap->pixels), 1);
        if (bitmap->data)
            bitmap->data = arena_copy(arena, bitmap->data, bitmap->size, 1);
    }
    copy->bitmaps = bitmaps;
    return copy;
}

struct texture *texture_heeding(struct arena *arena, const struct texture *texture, enum photo_heed heed)
{
    struct texture *copy = ARENA_CLONE(arena, *texture);
    if (!texture->bitmap_count)
        return copy;
    struct bitmap *bitmaps = arena_copy(arena, texture->bitmaps, texture->bitmap_count, sizeof *bitmaps);
    for (size_t i = 0; i < texture->bitmap_count; i++)
        bitmaps[i].heed = bitmaps[i].pixels.data ? 0 : heed;
    copy->bitmaps = bitmaps;
    return copy;
}

struct digest texture_digest(struct digest before, const struct texture *texture)
{
    const struct sampling *sampling = &texture->sampling;
    const size_t settings[] = {
        texture->built_in,      texture->depth,     texture->cube,          texture->top_down,    texture->srgb,
        sampling->minify,       sampling->magnify,  sampling->mipmaps,      sampling->wrap[0],    sampling->wrap[1],
        texture->bitmap_count,  texture->straight,  texture->faces_flipped, texture->premultiply, texture->gives.filter,
        texture->gives.mipmaps, texture->gives.wrap};
    struct digest digest = digest_add_text(digest_add(before, settings, sizeof settings), texture->pass);
    digest = digest_add(digest_add_text(digest, texture->output), &texture->fps, sizeof texture->fps);
    for (size_t i = 0; i < texture->bitmap_count; i++) {
        const struct bitmap *bitmap = &texture->bitmaps[i];
        digest = digest_add(digest_add_text(digest, bitmap->path), &bitmap->digest, sizeof bitmap->digest);
        digest = bitmap_add_substitute(digest, bitmap);
    }
    return digest;
}
