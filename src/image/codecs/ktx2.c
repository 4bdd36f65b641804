/* KTX2. Its parts are under image/ktx2/. */
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/system/library.h"
#include "image/codec.h"
#include "image/ktx2/etc1s.h"

#define FUNCTIONS(X) X(ZSTD_decompress)

LIBRARY_DEFINE(zstd, FUNCTIONS);

static bool read_stack(const struct buffer *file, struct stack *stack, struct error *err)
{
    struct ktx2 ktx;
    bool ok = ktx2_open(file, &ktx, err);
    *stack = ktx.stack;
    return ok;
}

static bool inflate_zlib(struct ktx2_bytes from, uint8_t *to, size_t size)
{
    struct inflate_state *state = memory_zeroed(1, sizeof *state);
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = (uint8_t *)from.data;
    state->avail_in = (uint32_t)from.size;
    state->next_out = to;
    state->avail_out = (uint32_t)size;
    bool ok =
        isal_inflate(state) == ISAL_DECOMP_OK && state->block_state == ISAL_BLOCK_FINISH && state->total_out == size;
    free(state);
    return ok;
}

/* The caller frees `out`, even on failure. */
static bool inflate_level(const struct ktx2 *ktx, int level, uint8_t **out, struct error *err)
{
    struct ktx2_bytes from = ktx->levels[level];
    size_t size = ktx2_level_size(ktx, level);
    if (ktx->scheme == KTX2_ZSTD &&
        !library_open(&(struct library){SONAME_zstd, "KTX2 images with zstd", "libzstd1", zstd_names, &zstd}, err))
        return false;
    if (!(*out = malloc(size)))
        return error_machine(err, ERROR_OUT_OF_MEMORY " for a level of %zu bytes", size);
    memory_prefer_huge_pages(*out, size);
    bool ok = ktx->scheme == KTX2_ZSTD ? zstd.ZSTD_decompress(*out, size, from.data, from.size) == size
                                       : inflate_zlib(from, *out, size);
    return ok || ktx2_damaged(ktx, from.data, "a level does not inflate to its size", err);
}

static bool decode_images(const struct ktx2 *ktx, int level, struct image *images, int count, struct error *err)
{
    uint8_t *inflated = NULL;
    bool ok = ktx->scheme == KTX2_PLAIN || inflate_level(ktx, level, &inflated, err);
    struct size size = stack_size_at(&ktx->stack, level);
    const uint8_t *data = inflated ? inflated : ktx->levels[level].data;
    for (int i = 0; ok && i < count; i++, data += ktx2_image_size(&ktx->format, size)) {
        if (ktx->format.kind == KTX2_BLOCKS)
            ok = blocks_decode(ktx->format.blocks, data, size, &images[i], err);
        else if (ktx->format.kind == KTX2_ASTC)
            astc_decode(&ktx->format.astc, data, &images[i]);
        else
            packed_decode(&ktx->format.packed, data, image_area(&images[i]), images[i].data);
    }
    free(inflated);
    return ok;
}

static bool decode_level(const struct buffer *file, int level, struct image *images, int count, struct error *err)
{
    struct ktx2 ktx;
    if (!ktx2_open(file, &ktx, err))
        return false;
    for (int i = 0; i < count; i++)
        images[i].opaque = !strchr(ktx.format.channels, 'a');
    if (!(ktx.scheme == KTX2_BASIS_LZ ? etc1s_decode_level : decode_images)(&ktx, level, images, count, err))
        return false;
    for (int i = 0; i < count; i++)
        ktx2_apply_meaning(&ktx.meaning, &images[i]);
    return true;
}

const struct codec codec_ktx2 = {
    .name = "KTX2",
    .extensions = ".ktx2",
    .read_stack = read_stack,
    .decode_level = decode_level,
    STACK_CODEC_FUNCTIONS,
};
