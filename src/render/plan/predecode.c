#include "render/plan/predecode.h"

#include <stdlib.h>

#include "base/system/parallel.h"
#include "image/decode.h"

struct decoding {
    const struct bitmap *bitmap;
    const struct bitmap_facts *facts;
    struct buffer file;
    struct image image;
    bool ok;
};

static void decode(void *user, size_t index)
{
    struct decoding *decoding = (struct decoding *)user + index;
    const struct bitmap *bitmap = decoding->bitmap;
    struct buffer file = bitmap->data ? (struct buffer){(char *)bitmap->data, bitmap->size} : decoding->file;
    decoding->ok = image_decode(bitmap->path, file.data, file.size, &decoding->image, &(struct error){0});
    buffer_finish(&decoding->file);
}

static bool is_listed(const struct decoding *decodings, size_t count, struct digest digest)
{
    for (size_t i = 0; i < count; i++)
        if (digest_equal(decodings[i].facts->digest, digest))
            return true;
    return false;
}

void predecode_textures(struct assets *assets, const struct entries *textures)
{
    struct decoding *decodings = NULL;
    size_t count = 0;
    for (size_t i = 0; assets->threads > 1 && i < textures->count; i++) {
        const struct texture *texture = textures->items[i].texture;
        const struct bitmap *bitmap = texture->bitmaps;
        const struct bitmap_facts *facts = texture->pass ? NULL : assets_undecoded(assets, bitmap);
        if (!facts || is_listed(decodings, count, facts->digest))
            continue;
        struct buffer file = {0};
        if (bitmap->data ||
            (inputs_load(&assets->inputs, bitmap->path, IMAGE_MAX_FILE_SIZE, NOWHERE, &file, &(struct error){0}) &&
             digest_equal(*inputs_digest(&assets->inputs, bitmap->path), facts->digest)))
            *ARRAY_PUSH(decodings, count) = (struct decoding){bitmap, facts, file};
        else
            buffer_finish(&file);
    }
    assets->decodes += count;
    parallel_for(count, assets->threads, decode, decodings);
    for (size_t i = 0; i < count; i++)
        if (decodings[i].ok)
            assets_keep(assets, decodings[i].facts, decodings[i].image);
    free(decodings);
}
