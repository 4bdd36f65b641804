#include "image/ktx2/formats.h"

#include <string.h>

#include "base/memory.h"

enum { MODEL_ETC1S = 163, MODEL_UASTC = 166 };
enum { ETC1S_GGG = 4 };
enum { UASTC_RGBA = 3, UASTC_RRRG = 5, UASTC_RG = 6 };

/* Vulkan numbers the variants of a layout in a row. Each has a letter: n for UNORM or UINT, c for SRGB, s for SNORM,
 * f for a float, e for a shared exponent, and - for one that is not decoded. */
#define OF_8_BITS "ns--n-c"
#define OF_16_BITS "ns--n-f"

static const struct family {
    size_t first;
    const char *variants, *channels; /* a plain texel's are from its lowest bits up */
    int bits[4];
    enum block_format blocks;
} families[] = {
    {1, "n", "gr", {4, 4}},
    {2, "n", "abgr", {4, 4, 4, 4}},
    {3, "n", "argb", {4, 4, 4, 4}},
    {4, "n", "bgr", {5, 6, 5}},
    {5, "n", "rgb", {5, 6, 5}},
    {6, "n", "abgr", {1, 5, 5, 5}},
    {7, "n", "argb", {1, 5, 5, 5}},
    {8, "n", "bgra", {5, 5, 5, 1}},
    {9, OF_8_BITS, "r", {8}},
    {16, OF_8_BITS, "rg", {8, 8}},
    {23, OF_8_BITS, "rgb", {8, 8, 8}},
    {30, OF_8_BITS, "bgr", {8, 8, 8}},
    {37, OF_8_BITS, "rgba", {8, 8, 8, 8}},
    {44, OF_8_BITS, "bgra", {8, 8, 8, 8}},
    {51, OF_8_BITS, "rgba", {8, 8, 8, 8}},
    {58, "ns", "bgra", {10, 10, 10, 2}},
    {64, "ns", "rgba", {10, 10, 10, 2}},
    {70, OF_16_BITS, "r", {16}},
    {77, OF_16_BITS, "rg", {16, 16}},
    {84, OF_16_BITS, "rgb", {16, 16, 16}},
    {91, OF_16_BITS, "rgba", {16, 16, 16, 16}},
    {100, "f", "r", {32}},
    {103, "f", "rg", {32, 32}},
    {106, "f", "rgb", {32, 32, 32}},
    {109, "f", "rgba", {32, 32, 32, 32}},
    {122, "f", "rgb", {11, 11, 10}},
    {123, "e", "rgb", {9, 9, 9}},
    {124, "n", "r", {16}}, /* depths */
    {126, "f", "r", {32}},
    {131, "nc", "rgb", .blocks = BLOCK_BC1_RGB},
    {133, "nc", "rgba", .blocks = BLOCK_BC1},
    {135, "nc", "rgba", .blocks = BLOCK_BC2},
    {137, "nc", "rgba", .blocks = BLOCK_BC3},
    {139, "n", "r", .blocks = BLOCK_BC4},
    {140, "s", "r", .blocks = BLOCK_BC4_SIGNED},
    {141, "n", "rg", .blocks = BLOCK_BC5},
    {142, "s", "rg", .blocks = BLOCK_BC5_SIGNED},
    {143, "f", "rgb", .blocks = BLOCK_BC6H},
    {144, "f", "rgb", .blocks = BLOCK_BC6H_SIGNED},
    {145, "nc", "rgba", .blocks = BLOCK_BC7},
    {147, "nc", "rgb", .blocks = BLOCK_ETC2_RGB},
    {149, "nc", "rgba", .blocks = BLOCK_ETC2_RGB_A1},
    {151, "nc", "rgba", .blocks = BLOCK_ETC2_RGBA},
    {153, "n", "r", .blocks = BLOCK_EAC_R},
    {154, "s", "r", .blocks = BLOCK_EAC_R_SIGNED},
    {155, "n", "rg", .blocks = BLOCK_EAC_RG},
    {156, "s", "rg", .blocks = BLOCK_EAC_RG_SIGNED},
    {1000340000, "n", "bgra", {4, 4, 4, 4}},
    {1000340001, "n", "rgba", {4, 4, 4, 4}},
    {1000470000, "n", "rgba", {5, 5, 5, 1}},
    {1000470001, "n", "a", {8}},
};

static const char *name_of_unread(uint32_t vk_format)
{
    static const struct {
        uint32_t first, last;
        const char *name;
    } ranges[] = {
        {9, 97, "signed, scaled or packed integers"},
        {98, 108, "32-bit integers"},
        {110, 121, "64-bit numbers"},
        {125, 130, "depths with a stencil or of 24 bits"},
        {1000054000, 1000054007, "PVRTC blocks"},
        {1000156000, 1000156033, "Y'CbCr or padded video texels"},
        {1000288000, 1000288029, "3D ASTC blocks"},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (vk_format >= ranges[i].first && vk_format <= ranges[i].last)
            return ranges[i].name;
    return "an unknown format";
}

static bool hint_at_encoding(struct error *err)
{
    return error_hint(err, "encode its source as UASTC, ETC1S, BC, ETC2, 2D ASTC or plain texels, as in "
                           "`ktx create --format R8G8B8A8_SRGB --encode uastc in.png out.ktx2`");
}

static bool find_basis_format(const struct ktx2_description *description, struct ktx2_format *out, struct error *err)
{
    int first = description->channels[0];
    if (description->model == MODEL_ETC1S) {
        bool two = description->sample_count == 2;
        *out = (struct ktx2_format){KTX2_ETC1S, two ? "rgba" : "rgb",
                                    .green_in_alpha = two && description->channels[1] == ETC1S_GGG};
        return true;
    }
    if (description->model == MODEL_UASTC) {
        *out = (struct ktx2_format){KTX2_BLOCKS,
                                    first == UASTC_RGBA || first == UASTC_RRRG ? "rgba"
                                    : first == UASTC_RG                        ? "rg"
                                                                               : "rgb",
                                    .blocks = BLOCK_UASTC, .green_in_alpha = first == UASTC_RRRG};
        return true;
    }
    error_at(err, NOWHERE, "this KTX2 image has no vkFormat, and colour model %d%s, which glshot does not decode",
             description->model,
             description->model > MODEL_UASTC ? " (a later Basis format, such as UASTC HDR 6x6 or XUASTC)" : "");
    return hint_at_encoding(err);
}

static struct packed packing_of(const struct family *family, int variant)
{
    static const char order[] = "rgba";
    struct packed packed = {.kind = variant == 's'   ? PACKED_SIGNED
                                    : variant == 'f' ? PACKED_FLOAT
                                    : variant == 'e' ? PACKED_SHARED_EXPONENT
                                                     : PACKED_UNSIGNED};
    int offset = 0;
    for (int i = 0; family->channels[i]; offset += family->bits[i++])
        packed.rgba[strchr(order, family->channels[i]) - order] =
            (struct packed_field){(uint8_t)offset, (uint8_t)family->bits[i]};
    packed.bytes = (size_t)(offset + 7) / 8;
    return packed;
}

static bool find_astc_format(uint32_t vk_format, struct ktx2_format *out)
{
    enum { FIRST_LDR = 157, FIRST_HDR = 1000066000 }; /* the LDR ones are in pairs, of UNORM and SRGB */
    static const struct size footprints[] = {{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                                             {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};
    bool hdr = vk_format >= FIRST_HDR, srgb = !hdr && (vk_format - FIRST_LDR) % 2;
    uint32_t index = hdr ? vk_format - FIRST_HDR : (vk_format - FIRST_LDR) / 2;
    if (index >= COUNT_OF(footprints))
        return false;
    *out = (struct ktx2_format){KTX2_ASTC, "rgba", .astc = {footprints[index], srgb, hdr}, .srgb = srgb};
    return true;
}

bool ktx2_find_format(uint32_t vk_format, const struct ktx2_description *description, struct ktx2_format *out,
                      struct error *err)
{
    if (!vk_format)
        return find_basis_format(description, out, err);
    if (find_astc_format(vk_format, out))
        return true;
    for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
        size_t index = vk_format - family->first;
        int variant = index < strlen(family->variants) ? family->variants[index] : '-';
        if (variant == '-')
            continue;
        *out = (struct ktx2_format){family->blocks ? KTX2_BLOCKS : KTX2_PACKED,
                                    family->channels,
                                    packing_of(family, variant),
                                    family->blocks,
                                    .srgb = variant == 'c',
                                    .is_signed = variant == 's'};
        return true;
    }
    error_at(err, NOWHERE, "this KTX2 image holds %s (vkFormat %u), which glshot does not decode",
             name_of_unread(vk_format), vk_format);
    return hint_at_encoding(err);
}

enum image_format ktx2_decoded_format(const struct ktx2_format *format)
{
    if (format->kind == KTX2_BLOCKS)
        return blocks_shape(format->blocks, (struct size){1, 1}).format;
    if (format->kind == KTX2_ASTC)
        return format->astc.hdr ? IMAGE_FLOAT : IMAGE_8_BIT;
    return format->kind == KTX2_PACKED ? packed_format(&format->packed) : IMAGE_8_BIT;
}

size_t ktx2_image_size(const struct ktx2_format *format, struct size size)
{
    if (format->kind == KTX2_BLOCKS)
        return blocks_size(format->blocks, size);
    if (format->kind == KTX2_ASTC)
        return astc_size(&format->astc, size);
    return (size_t)size.width * (size_t)size.height * format->packed.bytes;
}
