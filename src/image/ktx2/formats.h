/* The formats of a KTX2 file's texels: Vulkan's, and the two of Basis Universal. */
#pragma once

#include "image/astc/astc.h"
#include "image/blocks/blocks.h"
#include "image/ktx2/description.h"
#include "image/packed.h"

enum ktx2_kind { KTX2_PACKED, KTX2_BLOCKS, KTX2_ASTC, KTX2_ETC1S };

struct ktx2_format {
    enum ktx2_kind kind;
    const char *channels; /* those that it has, of "rgba" */
    struct packed packed;
    enum block_format blocks;
    struct astc_format astc;
    bool srgb, is_signed;
    bool green_in_alpha; /* it has two channels, as Basis Universal keeps them */
};

/* Fails with the format's name, if it is one that is not decoded. */
bool ktx2_find_format(uint32_t vk_format, const struct ktx2_description *description, struct ktx2_format *out,
                      struct error *err);

/* What holds its decoded values. */
enum image_format ktx2_decoded_format(const struct ktx2_format *format);

/* In bytes. Not for ETC1S. */
size_t ktx2_image_size(const struct ktx2_format *format, struct size size);
