/* Truevision's TGA, versions 1 and 2. */
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "image/codec.h"
#include "image/packed.h"

enum { HEADER_SIZE = 18, FOOTER_SIZE = 26, ALPHA = 3 };
enum image_type { COLOUR_MAPPED = 1, TRUE_COLOUR = 2, BLACK_AND_WHITE = 3, RUN_LENGTH = 8 };
enum descriptor { ATTRIBUTE_BITS = 15, RIGHT_TO_LEFT = 16, TOP_TO_BOTTOM = 32 };

/* What the extension area says that the attribute bits are. */
enum attributes { UNSAID = -1, NO_ALPHA, UNDEFINED, UNDEFINED_BUT_KEPT, STRAIGHT_ALPHA, PREMULTIPLIED_ALPHA };

struct header {
    int type, width, height, descriptor;
    bool run_length;
    size_t pixel_bytes, map_first, map_length, map_at, pixels_at;
    const struct packed *colours; /* of the pixels, or of the colour map's entries */
};

static const struct packed *colours_of(int depth, bool grey)
{
    static const struct packed grey8 = {1, {{0, 8}, {0, 8}, {0, 8}}}, grey16 = {2, {{0, 8}, {0, 8}, {0, 8}, {8, 8}}},
                               rgb15 = {2, {{10, 5}, {5, 5}, {0, 5}}}, rgb16 = {2, {{10, 5}, {5, 5}, {0, 5}, {15, 1}}},
                               rgb24 = {3, {{16, 8}, {8, 8}, {0, 8}}}, rgb32 = {4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}}};
    static const struct packed *const by_depth[] = {
        [8] = &grey8, [15] = &rgb15, [16] = &rgb16, [24] = &rgb24, [32] = &rgb32};
    return grey && depth == 16 ? &grey16 : depth <= 32 ? by_depth[depth] : NULL;
}

static bool parse_header(const struct buffer *file, struct header *out)
{
    const uint8_t *bytes = (const uint8_t *)file->data;
    if (file->size < HEADER_SIZE)
        return false;
    int has_map = bytes[1], type = bytes[2] & ~RUN_LENGTH, entry_depth = bytes[7], depth = bytes[16];
    *out = (struct header){.type = type,
                           .width = bytes_u16(bytes + 12),
                           .height = bytes_u16(bytes + 14),
                           .descriptor = bytes[17],
                           .run_length = bytes[2] & RUN_LENGTH,
                           .pixel_bytes = ((size_t)depth + 7) / 8,
                           .map_first = bytes_u16(bytes + 3),
                           .map_length = has_map ? bytes_u16(bytes + 5) : 0,
                           .map_at = HEADER_SIZE + (size_t)bytes[0],
                           .colours = colours_of(type == COLOUR_MAPPED ? entry_depth : depth, type == BLACK_AND_WHITE)};
    out->pixels_at = out->map_at + out->map_length * (((size_t)entry_depth + 7) / 8);
    bool known = type == COLOUR_MAPPED ? out->map_length && (depth == 8 || depth == 16)
                                       : type == TRUE_COLOUR || type == BLACK_AND_WHITE;
    return known && has_map <= 1 && out->colours && out->width && out->height;
}

bool codec_tga_fits(const struct buffer *file)
{
    return parse_header(file, &(struct header){0});
}

static enum attributes read_attributes(const struct buffer *file)
{
    enum { SIGNATURE_AT = 8, AREA_SIZE = 495 };
    if (file->size < AREA_SIZE || !codec_has_bytes(file, file->size - FOOTER_SIZE + SIGNATURE_AT, "TRUEVISION-XFILE"))
        return UNSAID;
    size_t area = bytes_u32(file->data + file->size - FOOTER_SIZE);
    if (!area || area > file->size - AREA_SIZE || bytes_u16(file->data + area) < AREA_SIZE)
        return UNSAID;
    uint8_t type = (uint8_t)file->data[area + AREA_SIZE - 1];
    return type <= PREMULTIPLIED_ALPHA ? (enum attributes)type : UNSAID;
}

/* A packet may run on from one row into the next. */
struct packets {
    const uint8_t *at, *end;
    size_t left; /* of this one's pixels */
    bool repeats;
};

/* Gives a row's stored pixels, for which `room` has room. NULL if the file ends. */
static const uint8_t *next_row(const struct header *header, struct packets *from, uint8_t *room)
{
    size_t size = header->pixel_bytes, width = (size_t)header->width;
    if (!header->run_length) /* holds_rows has seen to the length */
        return (from->at += width * size) - width * size;
    for (size_t x = 0; x < width;) {
        if (!from->left && from->at < from->end) {
            from->repeats = *from->at >> 7;
            from->left = (*from->at++ & 127U) + 1;
        }
        size_t count = from->left < width - x ? from->left : width - x, stored = from->repeats ? size : count * size;
        if (!count || stored > (size_t)(from->end - from->at))
            return NULL;
        uint8_t *to = memcpy(room + x * size, from->at, stored);
        for (size_t done = stored; done < count * size; done *= 2)
            memcpy(to + done, to, done < count * size - done ? done : count * size - done);
        x += count;
        from->left -= count;
        from->at += from->repeats && from->left ? 0 : stored;
    }
    return room;
}

static bool look_up(const struct header *header, const uint32_t *map, const uint8_t *indices, uint32_t *row)
{
    for (size_t x = 0; x < (size_t)header->width; x++) {
        size_t index = (header->pixel_bytes == 1 ? indices[x] : bytes_u16(indices + 2 * x)) - header->map_first;
        if (index >= header->map_length)
            return false;
        row[x] = map[index];
    }
    return true;
}

static void mirror(uint32_t *row, int width)
{
    for (uint32_t *left = row, *right = row + width - 1; left < right; left++, right--) {
        uint32_t pixel = *left;
        *left = *right;
        *right = pixel;
    }
}

/* Returns what is amiss, or NULL. */
static const char *read_rows(const struct buffer *file, const struct header *header, struct arena *arena,
                             struct image *out)
{
    const uint8_t *bytes = (const uint8_t *)file->data;
    struct packets packets = {bytes + header->pixels_at, bytes + file->size};
    uint8_t *room = arena_zeroed(arena, (size_t)header->width, header->pixel_bytes);
    uint32_t *map = header->type == COLOUR_MAPPED ? arena_zeroed(arena, header->map_length, sizeof *map) : NULL;
    if (map)
        packed_decode(header->colours, bytes + header->map_at, header->map_length, map);
    for (int y = 0; y < out->height; y++) {
        void *row = image_at(out, 0, header->descriptor & TOP_TO_BOTTOM ? y : out->height - 1 - y);
        const uint8_t *stored = next_row(header, &packets, room);
        if (!stored)
            return "the file ends early";
        if (!map)
            packed_decode(header->colours, stored, (size_t)out->width, row);
        else if (!look_up(header, map, stored, row))
            return "a pixel lies outside its colour map";
        if (header->descriptor & RIGHT_TO_LEFT)
            mirror(row, out->width);
    }
    return NULL;
}

/* Unused bits are all alike, or are noise. A mask is solid somewhere, and mostly changes little from pixel to pixel. */
static bool looks_like_a_mask(const struct image *image)
{
    enum { MEAN_STEP = 48 }; /* noise has 85 */
    bool solid = image->pixels[ALPHA] == UINT8_MAX;
    size_t steps = 0;
    for (size_t i = 4 + ALPHA; i < image_bytes(image); i += 4) {
        solid |= image->pixels[i] == UINT8_MAX;
        steps += (size_t)abs(image->pixels[i] - image->pixels[i - 4]);
    }
    return solid && steps < MEAN_STEP * image_area(image);
}

/* Many writers store a cut-out's mask and leave both declarations at 0. Others declare a 16-bit pixel's spare bit. */
static bool has_alpha(const struct header *header, enum attributes attributes, const struct image *image)
{
    int bits = header->colours->rgba[ALPHA].bits;
    bool declared = header->descriptor & ATTRIBUTE_BITS;
    if (!bits || attributes == UNDEFINED || attributes == UNDEFINED_BUT_KEPT)
        return false;
    if (attributes >= STRAIGHT_ALPHA)
        return true;
    if (bits == 1)
        return declared && attributes == UNSAID && codec_has_any_alpha(image);
    return (declared && attributes == UNSAID) || looks_like_a_mask(image);
}

static bool holds_rows(const struct buffer *file, const struct header *header)
{
    size_t area = (size_t)header->width * (size_t)header->height;
    return header->pixels_at + (header->run_length ? 0 : area * header->pixel_bytes) <= file->size;
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    struct header header = {0};
    if (!parse_header(file, &header) || !holds_rows(file, &header))
        return codec_damaged(codec_tga.name, "the file ends early", err);
    if (!image_resize(out, header.width, header.height, err))
        return false;
    struct arena arena = {0};
    const char *fault = read_rows(file, &header, &arena, out);
    arena_finish(&arena);
    if (fault)
        return codec_damaged(codec_tga.name, fault, err);
    enum attributes attributes = read_attributes(file);
    out->opaque = !header.colours->rgba[ALPHA].bits;
    if (!has_alpha(&header, attributes, out))
        codec_make_opaque(out);
    else if (attributes == PREMULTIPLIED_ALPHA)
        image_unpremultiply(out, (struct rect){0, 0, out->width, out->height});
    return true;
}

const struct codec codec_tga = {.name = "TGA", .extensions = ".tga", .decode = decode};
