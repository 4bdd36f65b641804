/* BMP, with the headers of Windows, up to version 5, and of OS/2. */
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "image/codec.h"
#include "image/packed.h"
#include "image/photo/metadata.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, V3_HEADER = 56, OS2_HEADER = 64, V5_HEADER = 124 };
enum { PALETTE_SIZE = 256, ALPHA = 3 };

/* The last is OS/2's, and has BI_JPEG's number. */
enum compression_kind { BI_RGB, BI_RLE8, BI_RLE4, BI_BITFIELDS, BI_JPEG, BI_PNG, BI_ALPHABITFIELDS, RLE24 = -1 };

struct header {
    size_t size, pixels_at;
    int64_t width, height, compression;
    bool top_down;
    unsigned depth;
    uint8_t fields[V5_HEADER]; /* 0 where the header is shorter */
    uint8_t palette[PALETTE_SIZE][4];
};

static bool damaged(const char *reason, struct error *err)
{
    return codec_damaged(codec_bmp.name, reason, err);
}

static bool has_masks(const struct header *header)
{
    return header->compression == BI_BITFIELDS || header->compression == BI_ALPHABITFIELDS;
}

/* Entries that it lacks are black. */
static void read_palette(const struct buffer *file, struct header *header)
{
    struct packed entry = {header->size == CORE_HEADER ? 3 : 4, {{16, 8}, {8, 8}, {0, 8}}};
    size_t at = FILE_HEADER + header->size, count = (header->pixels_at - at) / entry.bytes;
    for (int i = 0; i < PALETTE_SIZE; i++)
        header->palette[i][ALPHA] = UINT8_MAX;
    packed_decode(&entry, file->data + at, count < PALETTE_SIZE ? count : PALETTE_SIZE, header->palette);
}

/* Some writers leave the offset at 0, or count only the headers. */
static size_t find_pixels(const struct buffer *file, const struct header *header)
{
    size_t given = bytes_u32(file->data + 10), least = FILE_HEADER + header->size,
           used = bytes_u32(header->fields + 32);
    if (has_masks(header) && header->size == INFO_HEADER)
        least += header->compression == BI_BITFIELDS ? 12 : 16;
    if (header->depth < 1 || header->depth > 8)
        return given > least ? given : least;
    return given > least ? given : least + (used ? used : 1U << header->depth) * (header->size == CORE_HEADER ? 3 : 4);
}

static bool parse_header(const struct buffer *file, struct header *out, struct error *err)
{
    *out = (struct header){file->size >= FILE_HEADER + CORE_HEADER ? bytes_u32(file->data + FILE_HEADER) : file->size};
    if (FILE_HEADER + out->size > file->size)
        return damaged("the file ends early", err);
    if (out->size < CORE_HEADER || out->size > V5_HEADER)
        return damaged("its header has an unknown size", err);
    const uint8_t *fields = memcpy(out->fields, file->data + FILE_HEADER, out->size);
    bool core = out->size == CORE_HEADER;
    int64_t height = core ? bytes_u16(fields + 6) : (int32_t)bytes_u32(fields + 8);
    out->width = core ? bytes_u16(fields + 4) : (int32_t)bytes_u32(fields + 4);
    out->height = llabs(height);
    out->top_down = height < 0;
    out->depth = bytes_u16(fields + (core ? 10 : 14));
    out->compression = bytes_u32(fields + 16);
    if (out->compression == BI_JPEG && out->depth == 24 && out->size == OS2_HEADER)
        out->compression = RLE24;
    if (!image_check_size(out->width, out->height, err))
        return false;
    out->pixels_at = find_pixels(file, out);
    if (out->pixels_at > file->size)
        return damaged("the file ends early", err);
    read_palette(file, out);
    return true;
}

static bool find_channels(const struct buffer *file, const struct header *header, struct packed *out)
{
    uint32_t masks[4] = {0xff0000, 0xff00, 0xff, header->depth == 32 ? 0xff000000 : 0};
    if (header->depth == 16)
        memcpy(masks, (uint32_t[]){0x7c00, 0x3e0, 0x1f, 0}, sizeof masks);
    /* They follow a short header, where a long one has them. */
    size_t count = header->size >= V3_HEADER || header->compression == BI_ALPHABITFIELDS ? 4 : 3;
    if (has_masks(header) && FILE_HEADER + INFO_HEADER + 4 * count > file->size)
        return false;
    for (size_t c = 0; has_masks(header) && c < 4; c++)
        masks[c] = c < count ? bytes_u32(file->data + FILE_HEADER + INFO_HEADER + 4 * c) : 0;
    if (header->depth < 32) /* writers leave an alpha mask in the header of pixels that have no room for it */
        masks[ALPHA] &= (1U << header->depth) - 1;
    return (masks[0] | masks[1] | masks[2]) && packed_from_masks(out, header->depth / 8, masks);
}

static uint8_t *row_at(const struct header *header, const struct image *image, int y)
{
    return image_at(image, 0, header->top_down ? y : image->height - 1 - y);
}

/* Pixel number `x` of some that are indices, or of 24 bits. */
static inline void copy_pixel(const struct header *header, const uint8_t *from, size_t x, uint8_t *to)
{
    size_t depth = header->depth, bit = x * depth;
    if (depth == 24)
        memcpy(to, (uint8_t[]){from[3 * x + 2], from[3 * x + 1], from[3 * x], UINT8_MAX}, 4);
    else
        memcpy(to, header->palette[from[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1)], 4);
}

static bool decode_rows(const struct buffer *file, const struct header *header, struct image *out, struct error *err)
{
    size_t width = (size_t)header->width, bits = width * header->depth, stride = (bits + 31) / 32 * 4;
    bool indexed = header->depth <= 8;
    struct packed channels = {0};
    if (!indexed && !find_channels(file, header, &channels))
        return damaged("its colour masks are invalid", err);
    if (stride * (size_t)(header->height - 1) + (bits + 7) / 8 > file->size - header->pixels_at)
        return damaged("the file ends early", err);
    if (!image_allocate(out, header->width, header->height, packed_format(&channels), err))
        return false;
    const uint8_t *from = (const uint8_t *)file->data + header->pixels_at;
    for (int y = 0; y < out->height; y++) {
        uint8_t *row = row_at(header, out, y);
        for (size_t x = 0; indexed && x < width; x++)
            copy_pixel(header, from + (size_t)y * stride, x, row + 4 * x);
        if (!indexed)
            packed_decode(&channels, from + (size_t)y * stride, width, row);
    }
    out->opaque = !channels.rgba[ALPHA].bits;
    /* With no masks the fourth byte is unused, yet many writers put alpha there. */
    if (!out->opaque && !has_masks(header) && !codec_has_any_alpha(out))
        codec_make_opaque(out);
    return true;
}

/* False if the data ends first. Runs may reach into a row's padding. */
static bool read_runs(const uint8_t *at, size_t left, const struct header *header, struct image *out)
{
    enum { END_OF_LINE, END_OF_BITMAP, DELTA };
    size_t x = 0, width = (size_t)out->width, depth = header->depth;
    for (int y = 0; y < out->height;) {
        if (left < 2)
            return y == out->height - 1 && x >= width;
        bool repeats = at[0], absolute = !repeats && at[1] > DELTA;
        size_t count = repeats ? at[0] : absolute ? at[1] : 0;
        size_t size = repeats          ? 1 + (depth + 7) / 8
                      : absolute       ? 2 + (count * depth + 15) / 16 * 2
                      : at[1] == DELTA ? 4
                                       : 2;
        if (size > left)
            return false;
        uint8_t *row = row_at(header, out, y);
        for (size_t i = 0; i < count && x + i < width; i++)
            copy_pixel(header, at + 1 + absolute, absolute ? i : depth == 4 && i % 2, row + 4 * (x + i));
        if (!count && at[1] == END_OF_BITMAP)
            return true;
        x = count ? x + count : at[1] == DELTA ? x + at[2] : 0;
        y += count ? 0 : at[1] == DELTA ? at[3] : 1;
        at += size;
        left -= size;
    }
    return true;
}

/* What the runs skip has the palette's first colour, as in Windows. */
static bool decode_runs(const struct buffer *file, const struct header *header, struct image *out, struct error *err)
{
    if (!image_resize(out, header->width, header->height, err))
        return false;
    out->opaque = true;
    image_fill(out, (struct rect){0, 0, out->width, out->height}, header->palette[0]);
    return read_runs((const uint8_t *)file->data + header->pixels_at, file->size - header->pixels_at, header, out) ||
           damaged("the file ends early", err);
}

static bool decode_wrapped(const struct buffer *file, const struct header *header, struct image *out, struct error *err)
{
    struct buffer inner = {file->data + header->pixels_at, file->size - header->pixels_at};
    const struct codec *codec = header->compression == BI_PNG ? &codec_png : &codec_jpeg;
    return codec_of(&inner) == codec ? codec->decode(&inner, out, err) : damaged("it lacks its PNG or JPEG data", err);
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
#define DEPTH(bits) (UINT64_C(1) << (bits))
    static const struct {
        enum compression_kind compression;
        uint64_t depths;
        bool (*decode)(const struct buffer *file, const struct header *header, struct image *out, struct error *err);
    } kinds[] = {
        {BI_RGB, DEPTH(1) | DEPTH(2) | DEPTH(4) | DEPTH(8) | DEPTH(16) | DEPTH(24) | DEPTH(32), decode_rows},
        {BI_BITFIELDS, DEPTH(16) | DEPTH(24) | DEPTH(32), decode_rows},
        {BI_ALPHABITFIELDS, DEPTH(16) | DEPTH(32), decode_rows},
        {BI_RLE4, DEPTH(4), decode_runs},
        {BI_RLE8, DEPTH(8), decode_runs},
        {RLE24, DEPTH(24), decode_runs},
        {BI_JPEG, UINT64_MAX, decode_wrapped},
        {BI_PNG, UINT64_MAX, decode_wrapped},
    };
    struct header header;
    if (!parse_header(file, &header, err))
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds) && header.depth <= 32; i++)
        if (kinds[i].compression == header.compression && kinds[i].depths & DEPTH(header.depth))
            return kinds[i].decode(file, &header, out, err);
    error_at(err, NOWHERE, "a %u-bit BMP with compression %u is not read", header.depth, bytes_u32(header.fields + 16));
    return error_hint(err, "save the image as PNG");
}

void codec_bmp_read_metadata(const struct buffer *file, struct metadata *out)
{
    enum { SPACE_AT = 56, PROFILE_AT = 112, PROFILE_SIZE_AT = 116 };
    struct header header;
    if (!parse_header(file, &header, &(struct error){0}) || memcmp(header.fields + SPACE_AT, "DEBM", 4) != 0)
        return;
    size_t at = FILE_HEADER + (size_t)bytes_u32(header.fields + PROFILE_AT),
           size = bytes_u32(header.fields + PROFILE_SIZE_AT);
    if (at + size <= file->size)
        buffer_append(&out->profile, file->data + at, size);
}

const struct codec codec_bmp = {.name = "BMP", .extensions = ".bmp", .decode = decode};
