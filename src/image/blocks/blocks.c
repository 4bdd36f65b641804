#include "image/blocks/blocks.h"

#include <string.h>

#include "image/blocks/block.h"

static const struct {
    block_decoder *decode;
    size_t bytes;
    enum image_format gives;
    bool alpha;
} formats[] = {
    [BLOCK_BC1_RGB] = {block_bc1_rgb, 8},
    [BLOCK_BC1] = {block_bc1, 8, .alpha = true},
    [BLOCK_BC2] = {block_bc2, 16, .alpha = true},
    [BLOCK_BC3] = {block_bc3, 16, .alpha = true},
    [BLOCK_BC4] = {block_bc4, 8},
    [BLOCK_BC4_SIGNED] = {block_bc4_signed, 8, IMAGE_FLOAT},
    [BLOCK_BC5] = {block_bc5, 16},
    [BLOCK_BC5_SIGNED] = {block_bc5_signed, 16, IMAGE_FLOAT},
    [BLOCK_BC6H] = {block_bc6h, 16, IMAGE_FLOAT},
    [BLOCK_BC6H_SIGNED] = {block_bc6h_signed, 16, IMAGE_FLOAT},
    [BLOCK_BC7] = {block_bc7, 16, .alpha = true},
    [BLOCK_UASTC] = {block_uastc, 16, .alpha = true},
    [BLOCK_ETC2_RGB] = {block_etc2_rgb, 8},
    [BLOCK_ETC2_RGB_A1] = {block_etc2_rgb_a1, 8, .alpha = true},
    [BLOCK_ETC2_RGBA] = {block_etc2_rgba, 16, .alpha = true},
    [BLOCK_EAC_R] = {block_eac_r, 8, IMAGE_FLOAT},
    [BLOCK_EAC_R_SIGNED] = {block_eac_r_signed, 8, IMAGE_FLOAT},
    [BLOCK_EAC_RG] = {block_eac_rg, 16, IMAGE_FLOAT},
    [BLOCK_EAC_RG_SIGNED] = {block_eac_rg_signed, 16, IMAGE_FLOAT},
};

static size_t blocks_along(int texels)
{
    return ((size_t)texels + BLOCK_SIDE - 1) / BLOCK_SIDE;
}

size_t blocks_size(enum block_format format, struct size size)
{
    return blocks_along(size.width) * blocks_along(size.height) * formats[format].bytes;
}

struct image blocks_shape(enum block_format format, struct size size)
{
    return (struct image){size.width, size.height, .opaque = !formats[format].alpha, .format = formats[format].gives};
}

/* A block may reach past the right and bottom edges. */
static void place(const union texels *texels, struct image *out, int x, int y)
{
    size_t pixel = image_pixel_size(out), row = BLOCK_SIDE * pixel;
    size_t size = x + BLOCK_SIDE <= out->width ? row : (size_t)(out->width - x) * pixel;
    for (int i = 0; i < BLOCK_SIDE && y + i < out->height; i++) {
        if (size == sizeof texels->bytes / BLOCK_SIDE) /* the usual size, as one move */
            memcpy(image_at(out, x, y + i), (const char *)texels + (size_t)i * row, sizeof texels->bytes / BLOCK_SIDE);
        else
            memcpy(image_at(out, x, y + i), (const char *)texels + (size_t)i * row, size);
    }
}

bool blocks_decode(enum block_format format, const void *data, struct size size, struct image *out, struct error *err)
{
    if (!image_allocate(out, size.width, size.height, formats[format].gives, err))
        return false;
    const uint8_t *block = data;
    for (int y = 0; y < size.height; y += BLOCK_SIDE) {
        for (int x = 0; x < size.width; x += BLOCK_SIDE, block += formats[format].bytes) {
            union texels texels;
            formats[format].decode(block, &texels);
            place(&texels, out, x, y);
        }
    }
    out->opaque = !formats[format].alpha || image_is_opaque(out, (struct rect){0, 0, size.width, size.height});
    return true;
}
