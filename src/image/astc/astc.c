#include "image/astc/astc.h"

#include <string.h>

#include "image/astc/endpoints.h"
#include "image/astc/layout.h"
#include "image/half.h"

enum { BLOCK_BYTES = 16, LONGEST_SIDE = 12, SMALL_BLOCK = 31, LARGEST_HALF = 0x7bff };

/* A texel before its last conversion: 16-bit levels, but for the channels in `halves`, which are half floats. */
struct texel {
    int4 values;
    unsigned halves;
};

static const struct texel error_colour = {{UINT16_MAX, 0, UINT16_MAX, UINT16_MAX}};

/* Where a block's texels go, less any that lie past the image's edges. */
struct target {
    const struct astc_format *format;
    struct image *image;
    struct rect area;
};

INLINED void store(const struct target *target, int x, int y, struct texel texel)
{
    size_t at = ((size_t)(target->area.y + y) * (size_t)target->image->width + (size_t)(target->area.x + x)) * 4;
    if (!target->format->hdr) {
        int4 levels = (texel.halves ? error_colour : texel).values >> 8;
        const uint8_t bytes[] = {(uint8_t)levels[0], (uint8_t)levels[1], (uint8_t)levels[2], (uint8_t)levels[3]};
        memcpy(target->image->pixels + at, bytes, sizeof bytes);
        return;
    }
    for (size_t c = 0; c < 4; c++)
        target->image->floats[at + c] =
            texel.halves >> c & 1 ? half_to_float((uint16_t)texel.values[c]) : (float)texel.values[c] / UINT16_MAX;
}

static void fill(const struct target *target, struct texel texel)
{
    for (int y = 0; y < target->area.height; y++)
        for (int x = 0; x < target->area.width; x++)
            store(target, x, y, texel);
}

static struct texel void_extent_colour(bits128 block)
{
    enum { NO_EXTENT = 0x1fff };
    unsigned extent[4];
    struct texel texel = {.halves = bits_at(block, 9, 1) ? 15 : 0};
    for (int i = 0; i < 4; i++) {
        extent[i] = bits_at(block, 12 + 13 * i, 13);
        texel.values[i] = (int)bits_at(block, 64 + 16 * i, 16);
    }
    bool sound = (extent[0] < extent[1] && extent[2] < extent[3]) ||
                 (extent[0] & extent[1] & extent[2] & extent[3]) == NO_EXTENT;
    return sound && bits_at(block, 10, 2) == 3 ? texel : error_colour;
}

/* A texel belongs to the partition whose sawtooth is highest there. */
struct sawteeth {
    int4 start, across, down;
};

static uint32_t hash52(uint32_t p)
{
    p = (p ^ p >> 15) * 0xeede0891U;
    p ^= p >> 5;
    p += p << 16;
    p ^= p >> 7;
    p ^= p >> 3;
    p ^= p << 6;
    return p ^ p >> 17;
}

static struct sawteeth find_sawteeth(const struct astc_layout *layout, struct size footprint)
{
    uint32_t seed = layout->pattern, random = hash52(seed + (uint32_t)(layout->partitions - 1) * 1024);
    const int shifts[] = {layout->partitions == 3 ? 6 : 5, seed & 2 ? 4 : 5};
    int scale = footprint.width * footprint.height < SMALL_BLOCK ? 2 : 1;
    struct sawteeth teeth = {0};
    for (int i = 0; i < layout->partitions; i++) {
        int across = (int)(random >> 8 * i & 15), down = (int)(random >> (8 * i + 4) & 15);
        teeth.start[i] = (int)(random >> (14 - 4 * i) & 63);
        teeth.across[i] = (across * across >> shifts[seed & 1]) * scale;
        teeth.down[i] = (down * down >> shifts[~seed & 1]) * scale;
    }
    return teeth;
}

static int partition_at(const struct sawteeth *teeth, int x, int y)
{
    int4 heights = (teeth->start + teeth->across * x + teeth->down * y) & 63;
    int highest = 0;
    for (int i = 1; i < ASTC_MOST_PARTITIONS; i++)
        highest = heights[i] > heights[highest] ? i : highest;
    return highest;
}

/* Where the texels along one side lie in the grid of weights, in sixteenths. */
static void place_in_grid(int side, int grid, int out[LONGEST_SIDE])
{
    int scale = (1024 + side / 2) / (side - 1);
    for (int i = 0; i < side; i++)
        out[i] = (scale * i * (grid - 1) + 32) >> 6;
}

INLINED int infill(const struct astc_layout *layout, int plane, int s, int t)
{
    int right = layout->planes, below = right * layout->grid.width;
    const uint8_t *corner = &layout->weights[(s >> 4) * right + (t >> 4) * below + plane];
    int fs = s & 15, ft = t & 15, both = (fs * ft + 8) >> 4;
    return (corner[0] * (16 - fs - ft + both) + corner[right] * (fs - both) + corner[below] * (ft - both) +
            corner[below + right] * both + 8) >>
           4;
}

/* From the nearly logarithmic values that HDR endpoints are mixed as. */
static int to_half(int value)
{
    int mantissa = value & 0x7ff;
    mantissa = mantissa < 512 ? 3 * mantissa : mantissa < 1536 ? 4 * mantissa - 512 : 5 * mantissa - 2048;
    int half = (value >> 11 << 10) + (mantissa >> 3);
    return half < LARGEST_HALF ? half : LARGEST_HALF;
}

INLINED struct texel mix(const struct astc_endpoints *ends, int4 weights)
{
    struct texel texel = {(ends->low * 64 + (ends->high - ends->low) * weights + 32) >> 6, ends->hdr_channels};
    for (int c = 0; texel.halves >> c; c++)
        texel.values[c] = to_half(texel.values[c]);
    return texel;
}

static void interpolate(const struct target *target, const struct astc_layout *layout)
{
    struct size footprint = target->format->footprint;
    struct astc_endpoints ends[ASTC_MOST_PARTITIONS] = {0};
    for (int i = 0, used = 0; i < layout->partitions; used += astc_value_count(layout->modes[i++]))
        ends[i] = astc_endpoints_decode(layout->modes[i], &layout->values[used], target->format->srgb);
    struct sawteeth teeth = find_sawteeth(layout, footprint);
    int columns[LONGEST_SIDE] = {0}, rows[LONGEST_SIDE] = {0};
    place_in_grid(footprint.width, layout->grid.width, columns);
    place_in_grid(footprint.height, layout->grid.height, rows);
    int4 second_plane = (int4){0, 1, 2, 3} == layout->second_plane;
    for (int y = 0; y < target->area.height; y++) {
        for (int x = 0; x < target->area.width; x++) {
            int4 weights = (int4){0} + infill(layout, 0, columns[x], rows[y]);
            if (layout->planes == 2)
                weights = int4_select(second_plane, (int4){0} + infill(layout, 1, columns[x], rows[y]), weights);
            store(target, x, y, mix(&ends[layout->partitions > 1 ? partition_at(&teeth, x, y) : 0], weights));
        }
    }
}

size_t astc_size(const struct astc_format *format, struct size size)
{
    return (size_t)((size.width - 1) / format->footprint.width + 1) *
           (size_t)((size.height - 1) / format->footprint.height + 1) * BLOCK_BYTES;
}

void astc_decode(const struct astc_format *format, const uint8_t *data, struct image *out)
{
    enum { VOID_EXTENT = 0x1fc };
    const struct rect whole = {0, 0, out->width, out->height};
    struct size footprint = format->footprint;
    for (int y = 0; y < out->height; y += footprint.height) {
        for (int x = 0; x < out->width; x += footprint.width, data += BLOCK_BYTES) {
            struct target target = {format, out,
                                    rect_intersect(whole, (struct rect){x, y, footprint.width, footprint.height})};
            struct astc_layout layout;
            bits128 block;
            memcpy(&block, data, sizeof block);
            if (bits_at(block, 0, 9) == VOID_EXTENT)
                fill(&target, void_extent_colour(block));
            else if (astc_layout_read(block, footprint, &layout))
                interpolate(&target, &layout);
            else
                fill(&target, error_colour);
        }
    }
}
