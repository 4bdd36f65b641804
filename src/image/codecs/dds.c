/* DirectDraw Surface. Each face or layer has all its levels together; a volume has each level's slices together. */
#include <math.h>

#include "base/bytes.h"
#include "base/graphics/drawing.h"
#include "image/codec.h"
#include "image/dds/format.h"

enum { HEIGHT_AT = 12, WIDTH_AT = 16, PITCH_AT = 20, DEPTH_AT = 24, LEVELS_AT = 28, CAPS2_AT = 112 };
enum { DIMENSION_AT = 132, MISC_FLAG_AT = 136, ARRAY_SIZE_AT = 140 };
enum { CAPS2_CUBEMAP = 0x200, CAPS2_FACES = 0xfc00, CAPS2_VOLUME = 0x200000, TEXTURE3D = 4, MISC_TEXTURECUBE = 4 };

struct dds {
    struct stack stack;
    struct dds_format format;
    const uint8_t *texels;
    size_t size;      /* from there to the file's end */
    size_t alignment; /* of uncompressed rows: 1 or 4 */
};

static size_t row_size(const struct dds *dds, int width)
{
    return ((size_t)width * dds->format.packed.bytes + dds->alignment - 1) & ~(dds->alignment - 1);
}

static size_t image_size(const struct dds *dds, int level)
{
    struct size size = stack_size_at(&dds->stack, level);
    return dds->format.blocks ? blocks_size(dds->format.blocks, size) : row_size(dds, size.width) * (size_t)size.height;
}

/* Of the levels before this one, in a layer or a volume. */
static size_t size_before(const struct dds *dds, int level)
{
    size_t size = 0;
    for (int i = 0; i < level; i++)
        size += image_size(dds, i) * (size_t)(dds->stack.volume ? stack_count_at(&dds->stack, i) : 1);
    return size;
}

static size_t layer_size(const struct dds *dds)
{
    return size_before(dds, dds->stack.levels);
}

static bool is_all_there(const struct dds *dds)
{
    return layer_size(dds) * (size_t)(dds->stack.volume ? 1 : dds->stack.count) <= dds->size;
}

static bool read_sizes(const uint8_t *header, struct stack *stack, struct error *err)
{
    uint32_t caps = bytes_u32(header + CAPS2_AT), levels = bytes_u32(header + LEVELS_AT);
    int64_t count = caps & CAPS2_CUBEMAP && caps & CAPS2_FACES ? __builtin_popcount(caps & CAPS2_FACES) : 1;
    stack->cube = count == CUBE_FACES;
    stack->volume = caps & CAPS2_VOLUME;
    if (dds_has_dx10(header)) {
        stack->volume = bytes_u32(header + DIMENSION_AT) == TEXTURE3D;
        stack->cube = bytes_u32(header + MISC_FLAG_AT) & MISC_TEXTURECUBE;
        count = bytes_u32(header + ARRAY_SIZE_AT);
        count = (count ? count : 1) * (stack->cube ? CUBE_FACES : 1);
    }
    if (stack->volume)
        count = bytes_u32(header + DEPTH_AT);
    uint32_t width = bytes_u32(header + WIDTH_AT), height = bytes_u32(header + HEIGHT_AT);
    if (count <= 1 && levels > 1) /* some writers count past the last texel */
        levels = (uint32_t)fmin(levels, 32 - __builtin_clz(width | height | 1));
    return stack_set_sizes(stack, width, height, count ? count : 1, levels ? levels : 1, err);
}

/* Writers may count levels that they leave out, or give too few bytes to those that are smaller than a block. */
static void drop_absent_levels(struct dds *dds)
{
    int whole = 0;
    while (whole < dds->stack.levels && size_before(dds, whole + 1) <= dds->size)
        whole++;
    struct size next = stack_size_at(&dds->stack, whole);
    if (whole && (size_before(dds, whole) == dds->size || (dds->format.blocks && (next.width < 4 || next.height < 4))))
        dds->stack.levels = whole;
}

/* The file's size shows where its writer strayed: by padding rows to four bytes, or counting faces as cubes. */
static bool fit_to_file(struct dds *dds, size_t pitch)
{
    struct stack *stack = &dds->stack;
    dds->alignment = 4;
    if (pitch != row_size(dds, stack->shape.width) || pitch == (size_t)stack->shape.width * dds->format.packed.bytes ||
        !is_all_there(dds))
        dds->alignment = 1;
    if (stack->cube && stack->count == CUBE_FACES * CUBE_FACES && layer_size(dds) * CUBE_FACES == dds->size)
        stack->count = CUBE_FACES;
    if (stack->count == 1)
        drop_absent_levels(dds);
    return is_all_there(dds);
}

static bool parse(const struct buffer *file, struct dds *out, struct error *err)
{
    const uint8_t *header = (const uint8_t *)file->data;
    size_t start = DDS_HEADER_SIZE + (file->size >= DDS_HEADER_SIZE && dds_has_dx10(header) ? DDS_DX10_SIZE : 0);
    if (file->size < start)
        return codec_damaged(codec_dds.name, "the file ends early", err);
    *out = (struct dds){.texels = header + start, .size = file->size - start};
    if (!dds_find_format(header, &out->format, err) || !read_sizes(header, &out->stack, err))
        return false;
    return fit_to_file(out, bytes_u32(header + PITCH_AT)) || codec_damaged(codec_dds.name, "the file ends early", err);
}

/* Normals are also kept in two channels of BC1, or in the alpha and green of BC3 ("DXT5nm"). Few headers say so. But
 * then a channel is at an end of its range throughout, or red is blue's copy, as in no true normal map. */
static enum channel_pair find_pair_in_colours(const struct dds *dds)
{
    const uint32_t fields = 0x001f001f; /* of both endpoints */
    size_t step = blocks_size(dds->format.blocks, (struct size){1, 1}), size = image_size(dds, 0);
    bool no_blue = true, no_red = dds->format.blocks == BLOCK_BC3, full_red = no_red, grey = no_red;
    for (size_t at = step - 8; at < size && (no_blue || no_red || full_red || grey); at += step) {
        uint32_t endpoints = bytes_u32(dds->texels + at), reds = endpoints >> 11 & fields, blues = endpoints & fields;
        no_blue &= !blues;
        no_red &= !reds;
        full_red &= reds == fields;
        grey &= reds == blues;
    }
    return no_red || full_red || grey ? PAIR_AG : no_blue ? PAIR_RG : PAIR_NONE;
}

static enum channel_pair find_pair(const struct dds *dds)
{
    const struct packed_field *rgba = dds->format.packed.rgba;
    enum block_format blocks = dds->format.blocks;
    if (blocks == BLOCK_BC1 || (blocks == BLOCK_BC3 && !dds->format.red_in_alpha))
        return find_pair_in_colours(dds);
    if (blocks == BLOCK_BC5_SIGNED || (dds->format.packed.kind == PACKED_SIGNED && rgba[1].first_bit))
        return PAIR_RG_SIGNED;
    if (blocks == BLOCK_BC5 || (rgba[1].bits && !rgba[2].bits))
        return PAIR_RG;
    return rgba[0].bits && rgba[3].bits && rgba[0].first_bit == rgba[1].first_bit ? PAIR_RA : PAIR_NONE;
}

static bool read_stack(const struct buffer *file, struct stack *stack, struct error *err)
{
    struct dds dds = {0};
    if (!parse(file, &dds, err))
        return false;
    const struct dds_format *format = &dds.format;
    *stack = dds.stack;
    stack->shape.format = packed_format(&format->packed);
    stack->shape.opaque = !format->packed.rgba[3].bits;
    if (format->blocks)
        stack->shape = blocks_shape(format->blocks, stack_size_at(stack, 0));
    stack->shape.opaque |= format->opaque;
    /* UNORM does not mean linear: most such files hold sRGB colours. */
    stack->transfer = format->srgb ? TRANSFER_SRGB : TRANSFER_UNKNOWN;
    stack->pair = find_pair(&dds);
    return true;
}

static bool decode_image(const struct dds *dds, const uint8_t *from, struct image *out, struct error *err)
{
    const struct dds_format *format = &dds->format;
    if (format->blocks && !blocks_decode(format->blocks, from, (struct size){out->width, out->height}, out, err))
        return false;
    for (int y = 0; !format->blocks && y < out->height; y++, from += row_size(dds, out->width))
        packed_decode(&format->packed, from, (size_t)out->width, image_at(out, 0, y));
    for (size_t i = 0; format->red_in_alpha && i < image_area(out); i++)
        out->pixels[4 * i] = out->pixels[4 * i + 3];
    if (format->opaque)
        codec_make_opaque(out);
    if (format->premultiplied)
        image_unpremultiply(out, (struct rect){0, 0, out->width, out->height});
    return true;
}

static bool decode_level(const struct buffer *file, int level, struct image *out, int count, struct error *err)
{
    struct dds dds = {0};
    if (!parse(file, &dds, err))
        return false;
    const uint8_t *first = dds.texels + size_before(&dds, level);
    size_t step = dds.stack.volume ? image_size(&dds, level) : layer_size(&dds);
    for (int i = 0; i < count; i++)
        if (!decode_image(&dds, first + (size_t)i * step, &out[i], err))
            return false;
    return true;
}

const struct codec codec_dds = {
    .name = "DDS",
    .extensions = ".dds",
    .read_stack = read_stack,
    .decode_level = decode_level,
    STACK_CODEC_FUNCTIONS,
};
