/* DirectDraw Surface. Each face or layer has all its levels together; a volume has each level's slices together. */
#include "base/bytes.h"
#include "base/graphics/drawing.h"
#include "image/codec.h"
#include "image/dds/format.h"

enum {
    HEIGHT_AT = 12,
    WIDTH_AT = 16,
    PITCH_AT = 20,
    DEPTH_AT = 24,
    LEVELS_AT = 28,
    PIXEL_FLAGS_AT = 80,
    CAPS2_AT = 112
};
enum { DIMENSION_AT = 132, MISC_FLAG_AT = 136, ARRAY_SIZE_AT = 140 };
enum { CAPS2_CUBEMAP = 0x200, CAPS2_FACES = 0xfc00, CAPS2_VOLUME = 0x200000, TEXTURE3D = 4, MISC_TEXTURECUBE = 4 };

struct dds {
    struct stack stack;
    struct dds_format format;
    const uint8_t *texels;
    size_t size;      /* from there to the file's end */
    size_t alignment; /* of uncompressed rows */
};

static size_t row_size(const struct dds *dds, int width)
{
    return ((size_t)width * dds->format.packed.bytes + dds->alignment - 1) / dds->alignment * dds->alignment;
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
    return stack_set_sizes(stack, bytes_u32(header + WIDTH_AT), bytes_u32(header + HEIGHT_AT), count ? count : 1,
                           levels ? levels : 1, err);
}

/* Allows for two habits of old writers: rows padded to four bytes, and too few bytes in the levels below a block. */
static bool fit_to_file(struct dds *dds, size_t pitch)
{
    dds->alignment = 4;
    if (pitch != row_size(dds, dds->stack.shape.width) ||
        pitch == (size_t)dds->stack.shape.width * dds->format.packed.bytes || !is_all_there(dds))
        dds->alignment = 1;
    while (!is_all_there(dds) && dds->format.blocks && dds->stack.count == 1 && dds->stack.levels > 1) {
        struct size last = stack_size_at(&dds->stack, dds->stack.levels - 1);
        if (last.width >= 4 && last.height >= 4)
            break;
        dds->stack.levels--;
    }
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

/* Whether these bits of each BC1 or BC3 endpoint have this value. */
static bool endpoints_have(const struct dds *dds, uint32_t mask, uint32_t value)
{
    size_t step = blocks_size(dds->format.blocks, (struct size){1, 1}), size = image_size(dds, 0);
    for (size_t at = step - 8; at < size; at += step)
        if ((bytes_u32(dds->texels + at) & mask) != value)
            return false;
    return true;
}

/* Normals are also kept in two channels of BC3 ("DXT5nm") or BC1. Few headers say so, but then the red or the blue
 * is at an end of its range throughout, as no true normal map's is. */
static enum channel_pair find_pair(const struct dds *dds, bool says_normals)
{
    const uint32_t reds = 0xf800f800, blues = 0x001f001f;
    const struct packed *packed = &dds->format.packed;
    enum block_format blocks = dds->format.red_in_alpha ? BLOCK_NONE : dds->format.blocks;
    if (blocks == BLOCK_BC3 && (says_normals || endpoints_have(dds, reds, reds) || endpoints_have(dds, reds, 0)))
        return PAIR_AG;
    if (blocks == BLOCK_BC5 || ((blocks == BLOCK_BC1 || blocks == BLOCK_BC3) && endpoints_have(dds, blues, 0)))
        return PAIR_RG;
    if (blocks == BLOCK_BC5_SIGNED || (packed->kind == PACKED_SIGNED && packed->rgba[1].first_bit))
        return PAIR_RG_SIGNED;
    return packed->rgba[1].bits && !packed->rgba[2].bits ? PAIR_RG : PAIR_NONE;
}

static bool read_stack(const struct buffer *file, struct stack *stack, struct error *err)
{
    struct dds dds;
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
    stack->pair = find_pair(&dds, bytes_u32(file->data + PIXEL_FLAGS_AT) >> 31); /* NVIDIA's DDPF_NORMAL */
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
    struct dds dds;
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
