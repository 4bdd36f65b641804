#include "image/ktx2/etc1s.h"

#include "image/blocks/etc.h"
#include "image/ktx2/slice.h"

enum { SIDE = 4, IS_P_FRAME = 2 };

struct global_header {
    uint16_t endpoint_count, selector_count;
    uint32_t endpoints_length, selectors_length, tables_length, extended_length;
};

struct image_desc {
    uint32_t flags;
    struct {
        uint32_t offset, length;
    } slices[2]; /* colour and alpha */
};

struct codebooks {
    struct slice_codes codes;
    uint32_t (*endpoints)[4];   /* the opaque texel that each of a selector's values gives */
    uint8_t (*selectors)[SIDE]; /* rows of four such values */
    const uint8_t *image_descs;
};

static void set_endpoint(uint32_t texels[4], const uint32_t colour[3], uint32_t intensity)
{
    static const unsigned etc_indices[] = {3, 2, 0, 1}; /* a selector's values run from dark to light */
    for (int i = 0; i < 4; i++) {
        texels[i] = 0xff000000;
        for (int c = 0; c < 3; c++)
            texels[i] |=
                (uint32_t)etc_clamp((int)(colour[c] << 3 | colour[c] >> 2) + etc_modifier(intensity, etc_indices[i]))
                << 8 * c;
    }
}

static void read_endpoints(struct bits *bits, struct codebooks *books, struct arena *arena)
{
    struct huffman colour_deltas[3];
    for (int i = 0; i < 3; i++)
        colour_deltas[i] = huffman_read(bits, arena);
    struct huffman intensity_deltas = huffman_read(bits, arena);
    bool grey = bits_take(bits, 1);
    uint32_t colour[] = {16, 16, 16}, intensity = 0;
    books->endpoints = arena_zeroed(arena, books->codes.endpoint_count, sizeof *books->endpoints);
    for (uint32_t i = 0; i < books->codes.endpoint_count; i++) {
        intensity = (intensity + huffman_decode(bits, intensity_deltas)) & 7;
        for (int c = 0; c < 3; c++)
            colour[c] =
                grey && c ? colour[0]
                          : (colour[c] + huffman_decode(bits, colour_deltas[(colour[c] > 9) + (colour[c] > 21)])) & 31;
        set_endpoint(books->endpoints[i], colour, intensity);
    }
}

static void read_selectors(struct bits *bits, struct codebooks *books, struct arena *arena)
{
    uint32_t reserved = bits_take(bits, 2), raw = bits_take(bits, 1);
    bits->amiss |= reserved != 0;
    struct huffman deltas = raw ? (struct huffman){0} : huffman_read(bits, arena);
    books->selectors = arena_zeroed(arena, books->codes.selector_count, sizeof *books->selectors);
    for (uint32_t i = 0; i < books->codes.selector_count; i++)
        for (int row = 0; row < SIDE; row++)
            books->selectors[i][row] =
                (uint8_t)(raw || !i ? bits_take(bits, 8) : huffman_decode(bits, deltas) ^ books->selectors[i - 1][row]);
}

static void read_tables(struct bits *bits, struct codebooks *books, struct arena *arena)
{
    books->codes.predictions = huffman_read(bits, arena);
    books->codes.endpoint_deltas = huffman_read(bits, arena);
    books->codes.selectors = huffman_read(bits, arena);
    books->codes.run_lengths = huffman_read(bits, arena);
    books->codes.history_size = bits_take(bits, SLICE_HISTORY_BITS);
}

static size_t images_before(const struct stack *stack, int level)
{
    size_t count = 0;
    for (int i = 0; i < level; i++)
        count += (size_t)stack_count_at(stack, i);
    return count;
}

static bool read_codebooks(const struct ktx2 *ktx, struct codebooks *books, struct arena *arena, struct error *err)
{
    struct global_header header = {0};
    struct ktx2_bytes part = ktx->global_data;
    if (part.size >= sizeof header)
        memcpy(&header, part.data, sizeof header);
    if (!header.endpoint_count || !header.selector_count)
        return ktx2_damaged(ktx, part.data, "it has no BasisLZ codebooks", err);
    *books =
        (struct codebooks){{header.endpoint_count, header.selector_count}, .image_descs = part.data + sizeof header};
    const struct {
        uint32_t length;
        void (*read)(struct bits *bits, struct codebooks *books, struct arena *arena);
    } sections[] = {{header.endpoints_length, read_endpoints},
                    {header.selectors_length, read_selectors},
                    {header.tables_length, read_tables}};
    size_t at = sizeof header + images_before(&ktx->stack, ktx->stack.levels) * sizeof(struct image_desc);
    for (size_t i = 0; i < COUNT_OF(sections); at += sections[i++].length) {
        if (!ktx2_part(ktx->global_data, at, sections[i].length, &part))
            return ktx2_damaged(ktx, ktx->global_data.data, "its BasisLZ codebooks are cut short", err);
        struct bits bits = {part.data, part.size};
        sections[i].read(&bits, books, arena);
        if (!bits_are_sound(&bits))
            return ktx2_damaged(ktx, part.data, "a BasisLZ codebook does not decode", err);
    }
    return true;
}

/* A row of texels crosses a row of blocks. It is written in whole blocks, so `texels` has room for those. */
static void paint_row(const struct codebooks *books, const struct slice_block *blocks, int across, int y, bool alpha,
                      uint32_t *restrict texels)
{
    for (int block = 0; block < across; block++, texels += SIDE) {
        const uint32_t *choices = books->endpoints[blocks[block].endpoint];
        unsigned values = books->selectors[blocks[block].selector][y];
        for (int x = 0; x < SIDE; x++) {
            uint32_t texel = choices[values >> 2 * x & 3];
            texels[x] = alpha ? (texels[x] & 0xffffff) | texel >> 8 << 24 : texel; /* alpha is its slice's green */
        }
    }
}

/* What serves each image of a level in turn. */
struct canvas {
    struct size size; /* in blocks */
    int slice_count;
    struct slice_block *slices[2];
    uint32_t *row;
};

static bool decode_image(const struct ktx2 *ktx, const struct codebooks *books, int level, int index,
                         const struct canvas *canvas, struct image *out, struct error *err)
{
    struct image_desc desc;
    const uint8_t *listed = books->image_descs + (images_before(&ktx->stack, level) + (size_t)index) * sizeof desc;
    memcpy(&desc, listed, sizeof desc);
    for (int i = 0; i < canvas->slice_count; i++) {
        struct ktx2_bytes part;
        if (!ktx2_part(ktx->levels[level], desc.slices[i].offset, desc.slices[i].length, &part))
            return ktx2_damaged(ktx, listed, "a slice lies outside its level", err);
        if (!slice_decode(&books->codes, (struct bits){part.data, part.size}, desc.flags & IS_P_FRAME, canvas->size,
                          canvas->slices[i]))
            return ktx2_damaged(ktx, part.data, "an ETC1S slice does not decode", err);
    }
    for (int y = 0; y < out->height; y++) {
        for (int i = 0; i < canvas->slice_count; i++)
            paint_row(books, canvas->slices[i] + (ptrdiff_t)(y / SIDE) * canvas->size.width, canvas->size.width,
                      y % SIDE, i, canvas->row);
        memcpy(image_at(out, 0, y), canvas->row, (size_t)out->width * sizeof *canvas->row);
    }
    return true;
}

bool etc1s_decode_level(const struct ktx2 *ktx, int level, struct image *images, int count, struct error *err)
{
    struct arena arena = {0};
    struct codebooks books = {0};
    struct canvas canvas = {{(images->width + SIDE - 1) / SIDE, (images->height + SIDE - 1) / SIDE},
                            strchr(ktx->format.channels, 'a') ? 2 : 1};
    bool ok = read_codebooks(ktx, &books, &arena, err);
    for (int i = 0; ok && i < canvas.slice_count; i++)
        canvas.slices[i] =
            arena_zeroed(&arena, (size_t)canvas.size.width * (size_t)canvas.size.height, sizeof(struct slice_block));
    canvas.row = arena_zeroed(&arena, (size_t)canvas.size.width * SIDE, sizeof *canvas.row);
    for (int i = 0; ok && i < count; i++)
        ok = decode_image(ktx, &books, level, i, &canvas, &images[i], err);
    arena_finish(&arena);
    return ok;
}
