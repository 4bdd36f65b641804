#include "image/dds/format.h"

#include <ctype.h>
#include <string.h>

#include "base/bytes.h"
#include "image/codec.h"

enum {
    RESERVED_AT = 32,
    RESERVED_SIZE = 44,
    FLAGS_AT = 80,
    FOUR_CC_AT = 84,
    BIT_COUNT_AT = 88,
    MASKS_AT = 92,
    ALPHA_MODE_AT = 144
};
enum {
    DDPF_ALPHAPIXELS = 1,
    DDPF_ALPHA = 2,
    DDPF_FOURCC = 4,
    DDPF_RGB = 0x40,
    DDPF_LUMINANCE = 0x20000,
    DDPF_BUMPDUDV = 0x80000
};
enum { ALPHA_MODE_PREMULTIPLIED = 2, ALPHA_MODE_OPAQUE = 3, ALPHA_MODE_BITS = 7 };

// clang-format off
#define R(n, kind) .packed = {(n) / 8, {{0, n}, {0, n}, {0, n}}, PACKED_##kind}
#define RG(n, kind) .packed = {(n) / 4, {{0, n}, {n, n}}, PACKED_##kind}
#define RGBA(n, kind) .packed = {(n) / 2, {{0, n}, {n, n}, {2 * (n), n}, {3 * (n), n}}, PACKED_##kind}
#define BGRA8(alpha) .packed = {4, {{16, 8}, {8, 8}, {0, 8}, {24, alpha}}}
// clang-format on

/* By ranges of DXGI_FORMAT. Typeless formats and small unsigned integers are read as their UNORM neighbours are. */
static const struct {
    uint8_t first, last;
    struct dds_format format;
} dxgi_formats[] = {
    {1, 2, {RGBA(32, FLOAT)}},
    {5, 6, {.packed = {12, {{0, 32}, {32, 32}, {64, 32}}, PACKED_FLOAT}}},
    {9, 10, {RGBA(16, FLOAT)}},
    {11, 12, {RGBA(16, UNSIGNED)}},
    {13, 13, {RGBA(16, SIGNED)}},
    {15, 16, {RG(32, FLOAT)}},
    {23, 25, {.packed = {4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}}}},
    {26, 26, {.packed = {4, {{0, 11}, {11, 11}, {22, 10}}, PACKED_FLOAT}}},
    {27, 28, {RGBA(8, UNSIGNED)}},
    {29, 29, {RGBA(8, UNSIGNED), .srgb = true}},
    {30, 30, {RGBA(8, UNSIGNED)}},
    {31, 31, {RGBA(8, SIGNED)}},
    {33, 34, {RG(16, FLOAT)}},
    {35, 36, {RG(16, UNSIGNED)}},
    {37, 37, {RG(16, SIGNED)}},
    {39, 41, {R(32, FLOAT)}},
    {48, 50, {RG(8, UNSIGNED)}},
    {51, 51, {RG(8, SIGNED)}},
    {53, 54, {R(16, FLOAT)}},
    {55, 57, {R(16, UNSIGNED)}},
    {58, 58, {R(16, SIGNED)}},
    {60, 62, {R(8, UNSIGNED)}},
    {63, 63, {R(8, SIGNED)}},
    {65, 65, {.packed = {1, {[3] = {0, 8}}}}},
    {67, 67, {.packed = {4, {{0, 9}, {9, 9}, {18, 9}}, PACKED_SHARED_EXPONENT}}},
    {70, 71, {BLOCK_BC1}},
    {72, 72, {BLOCK_BC1, .srgb = true}},
    {73, 74, {BLOCK_BC2}},
    {75, 75, {BLOCK_BC2, .srgb = true}},
    {76, 77, {BLOCK_BC3}},
    {78, 78, {BLOCK_BC3, .srgb = true}},
    {79, 80, {BLOCK_BC4}},
    {81, 81, {BLOCK_BC4_SIGNED}},
    {82, 83, {BLOCK_BC5}},
    {84, 84, {BLOCK_BC5_SIGNED}},
    {85, 85, {.packed = {2, {{11, 5}, {5, 6}, {0, 5}}}}},
    {86, 86, {.packed = {2, {{10, 5}, {5, 5}, {0, 5}, {15, 1}}}}},
    {87, 87, {BGRA8(8)}},
    {88, 88, {BGRA8(0)}},
    {90, 90, {BGRA8(8)}},
    {91, 91, {BGRA8(8), .srgb = true}},
    {92, 92, {BGRA8(0)}},
    {93, 93, {BGRA8(0), .srgb = true}},
    {94, 95, {BLOCK_BC6H}},
    {96, 96, {BLOCK_BC6H_SIGNED}},
    {97, 98, {BLOCK_BC7}},
    {99, 99, {BLOCK_BC7, .srgb = true}},
    {115, 115, {.packed = {2, {{8, 4}, {4, 4}, {0, 4}, {12, 4}}}}},
    {191, 191, {.packed = {2, {{12, 4}, {8, 4}, {4, 4}, {0, 4}}}}},
};

/* Those of one byte are numbers of D3DFORMAT. */
static const struct {
    char code[5];
    struct dds_format format;
} four_ccs[] = {
    {"DXT1", {BLOCK_BC1}},        {"DXT2", {BLOCK_BC2, .premultiplied = true}},
    {"DXT3", {BLOCK_BC2}},        {"DXT4", {BLOCK_BC3, .premultiplied = true}},
    {"DXT5", {BLOCK_BC3}},        {"RXGB", {BLOCK_BC3, .opaque = true, .red_in_alpha = true}},
    {"ATI1", {BLOCK_BC4}},        {"BC4U", {BLOCK_BC4}},
    {"BC4S", {BLOCK_BC4_SIGNED}}, {"ATI2", {BLOCK_BC5}},
    {"BC5U", {BLOCK_BC5}},        {"BC5S", {BLOCK_BC5_SIGNED}},
    {"BC6H", {BLOCK_BC6H}},       {"BC7L", {BLOCK_BC7}},
    {"BC7", {BLOCK_BC7}},         {{36}, {RGBA(16, UNSIGNED)}},
    {{110}, {RGBA(16, SIGNED)}},  {{111}, {R(16, FLOAT)}},
    {{112}, {RG(16, FLOAT)}},     {{113}, {RGBA(16, FLOAT)}},
    {{114}, {R(32, FLOAT)}},      {{115}, {RG(32, FLOAT)}},
    {{116}, {RGBA(32, FLOAT)}},
};

bool dds_has_dx10(const uint8_t *header)
{
    return memcmp(header + FOUR_CC_AT, "DX10", 4) == 0;
}

static bool suggest_formats(struct error *err)
{
    return error_hint(err, "save it as BC1 to BC7, or as uncompressed RGBA");
}

static bool find_dxgi(const uint8_t *header, struct dds_format *out, struct error *err)
{
    uint32_t number = bytes_u32(header + DDS_HEADER_SIZE), alpha_mode = header[ALPHA_MODE_AT] & ALPHA_MODE_BITS;
    for (size_t i = 0; i < COUNT_OF(dxgi_formats); i++) {
        if (number < dxgi_formats[i].first || number > dxgi_formats[i].last)
            continue;
        *out = dxgi_formats[i].format;
        out->premultiplied = alpha_mode == ALPHA_MODE_PREMULTIPLIED;
        out->opaque = alpha_mode == ALPHA_MODE_OPAQUE;
        if (out->opaque)
            out->packed.rgba[3].bits = 0;
        return true;
    }
    error_at(err, NOWHERE, "a DDS texture of DXGI_FORMAT %u is not read", number);
    return suggest_formats(err);
}

static bool find_four_cc(const uint8_t *header, struct dds_format *out, struct error *err)
{
    const uint8_t *code = header + FOUR_CC_AT;
    for (size_t i = 0; i < COUNT_OF(four_ccs); i++) {
        *out = four_ccs[i].format;
        if (memcmp(code, four_ccs[i].code, 4) == 0)
            return true;
    }
    if (isalnum(code[0]) && isalnum(code[1]) && isalnum(code[2]) && isprint(code[3]))
        error_at(err, NOWHERE, "a DDS texture of format %.4s is not read", (const char *)code);
    else
        error_at(err, NOWHERE, "a DDS texture of D3DFORMAT %u is not read", bytes_u32(code));
    return suggest_formats(err);
}

static void read_masks(const uint8_t *header, uint32_t flags, uint32_t bit_count, uint32_t masks[4])
{
    for (size_t c = 0; c < 4; c++)
        masks[c] = bytes_u32(header + MASKS_AT + 4 * c);
    if (!(flags & (DDPF_ALPHAPIXELS | DDPF_ALPHA | DDPF_BUMPDUDV)))
        masks[3] = 0;
    if (!(flags & (DDPF_RGB | DDPF_LUMINANCE | DDPF_BUMPDUDV)))
        masks[0] = masks[1] = masks[2] = 0;
    /* Pillow writes grey with the masks of 32-bit pixels. */
    if (flags & DDPF_LUMINANCE && bit_count <= 16 && (masks[0] | masks[3]) > UINT16_MAX) {
        masks[0] = 0xff;
        masks[3] = bit_count == 16 ? 0xff00 : 0;
    }
    if (flags & DDPF_LUMINANCE || !(masks[1] | masks[2]))
        masks[1] = masks[2] = masks[0];
    /* Direct3D's own tools exchange red and blue in the masks of 10 bits. Those that sign the header do not. */
    if (flags & DDPF_RGB && masks[1] == 0xffc00 &&
        memcmp(header + RESERVED_AT, (char[RESERVED_SIZE]){0}, RESERVED_SIZE) == 0) {
        uint32_t red = masks[2];
        masks[2] = masks[0];
        masks[0] = red;
    }
}

bool dds_find_format(const uint8_t *header, struct dds_format *out, struct error *err)
{
    uint32_t flags = bytes_u32(header + FLAGS_AT), bit_count = bytes_u32(header + BIT_COUNT_AT), masks[4];
    if (dds_has_dx10(header))
        return find_dxgi(header, out, err);
    if (flags & DDPF_FOURCC || (!flags && header[FOUR_CC_AT]))
        return find_four_cc(header, out, err);
    if (!(flags & (DDPF_ALPHA | DDPF_RGB | DDPF_LUMINANCE | DDPF_BUMPDUDV))) {
        error_at(err, NOWHERE, "a DDS texture with the pixel format flags 0x%x is not read", flags);
        return suggest_formats(err);
    }
    *out = (struct dds_format){0};
    read_masks(header, flags, bit_count, masks);
    if (bit_count % 8 || bit_count > 32 || !(masks[0] | masks[1] | masks[2] | masks[3]) ||
        !packed_from_masks(&out->packed, bit_count / 8, masks))
        return codec_damaged(codec_dds.name, "its colour masks are invalid", err);
    out->packed.kind = flags & DDPF_BUMPDUDV ? PACKED_SIGNED : PACKED_UNSIGNED;
    return true;
}
