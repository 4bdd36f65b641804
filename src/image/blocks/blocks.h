/* Textures that are compressed in blocks of 4x4 texels, as the Khronos Data Format Specification describes them. */
#pragma once

#include "image/image.h"

/* Each gives 8 bits unless it says otherwise. A lone channel becomes grey, and the blue beside two channels is 0. */
enum block_format {
    BLOCK_NONE,
    BLOCK_BC1_RGB, /* black where BC1 is clear */
    BLOCK_BC1,
    BLOCK_BC2,
    BLOCK_BC3,
    BLOCK_BC4,
    BLOCK_BC4_SIGNED, /* floats from -1 to 1 */
    BLOCK_BC5,
    BLOCK_BC5_SIGNED,  /* the same */
    BLOCK_BC6H,        /* floats */
    BLOCK_BC6H_SIGNED, /* floats */
    BLOCK_BC7,
    BLOCK_UASTC,
    BLOCK_ETC2_RGB, /* or ETC1 */
    BLOCK_ETC2_RGB_A1,
    BLOCK_ETC2_RGBA,
    /* These give floats. */
    BLOCK_EAC_R,
    BLOCK_EAC_R_SIGNED,
    BLOCK_EAC_RG,
    BLOCK_EAC_RG_SIGNED,
};

/* The bytes that an image takes. Its size must be within image_check_size's limits. */
size_t blocks_size(enum block_format format, struct size size);

/* What blocks_decode would give, with no pixels. It may prove opaque though this is not. */
struct image blocks_shape(enum block_format format, struct size size);

/* `data` has blocks_size bytes, of any value. Fails only if there is no room for the image. */
bool blocks_decode(enum block_format format, const void *data, struct size size, struct image *out, struct error *err);
