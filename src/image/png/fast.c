/* The commonest PNG files, through ISA-L. */
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "image/png/chunk.h"
#include "image/png/filter.h"
#include "image/png/read.h"

enum { HEADER_SIZE = 13, BATCH_BYTES = 128 * 1024 };

struct reader {
    const struct buffer *file;
    const struct row_sink *sink; /* optional */
    int height;
    struct chunk chunk;
    struct inflate_state state;
};

static bool refill(struct reader *reader)
{
    struct inflate_state *state = &reader->state;
    if (state->avail_in > 0 || !chunk_next(reader->file, &reader->chunk) || !text_equal(reader->chunk.type, "IDAT"))
        return false;
    state->next_in = (uint8_t *)reader->chunk.data;
    state->avail_in = (uint32_t)reader->chunk.size;
    return true;
}

static bool inflate_exactly(struct reader *reader, uint8_t *out, size_t size)
{
    struct inflate_state *state = &reader->state;
    state->next_out = out;
    state->avail_out = (uint32_t)size;
    while (isal_inflate(state) == ISAL_DECOMP_OK) {
        if (state->avail_out == 0)
            return true;
        if (!refill(reader))
            return false;
    }
    return false;
}

/* Only at the end of the stream is its checksum known to be right. */
static bool inflate_to_end(struct reader *reader)
{
    struct inflate_state *state = &reader->state;
    uint8_t spare;
    state->next_out = &spare;
    state->avail_out = 1;
    int code = ISAL_DECOMP_OK;
    while (state->block_state != ISAL_BLOCK_FINISH && (code = isal_inflate(state)) == ISAL_DECOMP_OK)
        if (state->block_state != ISAL_BLOCK_FINISH && (!state->avail_out || !refill(reader)))
            break;
    state->next_out = NULL;
    return code == ISAL_DECOMP_OK && state->block_state == ISAL_BLOCK_FINISH && state->avail_out == 1;
}

static bool read_rows(struct reader *reader, struct image *out)
{
    size_t width = (size_t)out->width, step = out->opaque ? 3 : 4, stride = 1 + width * step;
    int batch_rows = (int)(BATCH_BYTES / stride) + 1;
    uint8_t *batch = memory_zeroed((size_t)batch_rows * stride + 1, 1), *zeros = memory_zeroed(width, 4);
    bool ok = true;
    for (int y = 0, undone = -1; ok && y < reader->height; y++) {
        int left = reader->height - y;
        const uint8_t *row = batch + (size_t)(y % batch_rows) * stride;
        ok =
            (row > batch || inflate_exactly(reader, batch, (size_t)(left < batch_rows ? left : batch_rows) * stride)) &&
            *row < PNG_FILTER_VALUE_LAST;
        const uint8_t *above = y ? codec_row(out, y - 1) : zeros;
        if (ok && y > undone && left > 1 && y % batch_rows + 1 < batch_rows &&
            filter_undo_two(codec_row(out, y), codec_row(out, y + 1), above, row, width, step))
            undone = y + 1;
        if (ok && y > undone)
            filter_undo(codec_row(out, y), above, row, width, step);
        if (ok && reader->sink)
            reader->sink->take(reader->sink->user, y, codec_row(out, y));
    }
    free(batch);
    free(zeros);
    return ok;
}

/* A lower-case first letter marks a chunk that the pixels do not need. */
static bool can_pass_over(const char *type)
{
    return strspn(type, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == 4 && *type >= 'a' &&
           !text_equal(type, "tRNS");
}

static bool read_header(struct reader *reader, struct image *out)
{
    struct chunk *chunk = &reader->chunk;
    if (!chunk_next(reader->file, chunk) || !text_equal(chunk->type, "IHDR") || chunk->size != HEADER_SIZE)
        return false;
    const uint8_t *header = (const uint8_t *)chunk->data;
    bool opaque = header[9] == PNG_COLOR_TYPE_RGB;
    if (header[8] != 8 || (!opaque && header[9] != PNG_COLOR_TYPE_RGBA) || header[10] || header[11] || header[12])
        return false;
    /* Stops before the first IDAT. */
    for (struct chunk next = *chunk; chunk_next(reader->file, &next) && can_pass_over(next.type);)
        *chunk = next;
    struct error left_to_libpng;
    bool ok = codec_make_room(out, png_get_uint_32(header), png_get_uint_32(header + 4), reader->sink, &left_to_libpng);
    reader->height = (int)png_get_uint_32(header + 4);
    out->opaque = opaque;
    return ok;
}

bool fast_png_decode(const struct buffer *file, struct image *out, const struct row_sink *sink)
{
    struct reader *reader = memory_zeroed(1, sizeof *reader);
    reader->file = file;
    reader->sink = sink;
    isal_inflate_init(&reader->state);
    reader->state.crc_flag = ISAL_ZLIB;
    bool ok = read_header(reader, out) && read_rows(reader, out) && inflate_to_end(reader);
    free(reader);
    return ok;
}
