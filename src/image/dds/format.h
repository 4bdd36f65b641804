/* How a DDS file's texels are stored. */
#pragma once

#include "image/blocks/blocks.h"
#include "image/packed.h"
#include "image/stack.h"

struct dds_format {
    enum block_format blocks;
    struct packed packed; /* if there are no blocks */
    bool srgb, premultiplied;
    bool opaque;       /* whatever its blocks say */
    bool red_in_alpha; /* of BC3, which codes that more finely */
};

enum { DDS_HEADER_SIZE = 128, DDS_DX10_SIZE = 20 };

/* `header` is the file's start, with the DX10 header if it has one. */
bool dds_has_dx10(const uint8_t *header);
bool dds_find_format(const uint8_t *header, struct dds_format *out, struct error *err);
