/* The decoders of one block. Each writes its 16 texels as RGBA, row by row. */
#pragma once

#include <stdint.h>

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };

union texels {
    uint8_t bytes[BLOCK_TEXELS][4];
    float floats[BLOCK_TEXELS][4];
};

typedef void block_decoder(const uint8_t *block, union texels *out);

block_decoder block_bc1_rgb, block_bc1, block_bc2, block_bc3;
block_decoder block_bc4, block_bc4_signed, block_bc5, block_bc5_signed;
block_decoder block_bc6h, block_bc6h_signed, block_bc7;
block_decoder block_uastc;
block_decoder block_etc2_rgb, block_etc2_rgb_a1, block_etc2_rgba;
block_decoder block_eac_r, block_eac_r_signed, block_eac_rg, block_eac_rg_signed;
