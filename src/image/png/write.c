#include "image/png/write.h"

#include <assert.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/parallel.h"
#include "image/png/chunk.h"
#include "image/png/deflate.h"
#include "image/png/filter.h"

/* Rows are filtered and deflated in batches that stay in the CPU's cache. */
enum { BATCH_BYTES = 192 * 1024, CHUNK_BYTES = 256 * 1024 };

#define ZLIB_HEADER "\x78\x01" /* deflate, with a window of 32 KiB */

struct encoder {
    struct buffer *out;
    int rows_left;
    size_t channels, step, row_size; /* `step` is a pixel's bytes */
    uint8_t depth, colour_type;
    struct arena arena;
    uint8_t *row, *above; /* each after FILTER_MARGIN zeros */

    /* COMPRESSION_SMALL */
    png_structp png;
    png_infop info;

    /* COMPRESSION_FAST, in one stream */
    struct isal_zstream *stream;
    uint8_t *batch;
    size_t batch_size;
    struct buffer deflated; /* not yet in a chunk */

    /* COMPRESSION_FAST, in bands */
    int threads;
    bool begun;
    uint32_t adler; /* of the rows so far */
};

/* Rows that are deflated with no reference to others, and end on a whole byte, so that bands can simply be joined. */
struct band {
    struct buffer chunk;
    size_t filtered_size;
    uint32_t adler;
};

struct banding {
    const struct encoder *encoder;
    const struct image *strip;
    int rows; /* in each band but the last */
    struct band *bands;
};

static uint8_t *new_row(const struct encoder *encoder, struct arena *arena)
{
    return (uint8_t *)arena_zeroed(arena, FILTER_MARGIN + encoder->row_size, 1) + FILTER_MARGIN;
}

static void on_png_write(png_structp png, png_bytep data, size_t size)
{
    buffer_append(png_get_io_ptr(png), data, size);
}

static void on_png_flush(png_structp png)
{
    (void)png;
}

/* Valid pixels written to memory can fail in only one way. */
static void on_png_error(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
    memory_exhausted();
}

static void start_small(struct encoder *encoder, const struct image *shape)
{
    encoder->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_png_error, NULL);
    encoder->info = png_create_info_struct(encoder->png);
    if (!encoder->info)
        memory_exhausted();
    png_set_write_fn(encoder->png, encoder->out, on_png_write, on_png_flush);
    png_set_IHDR(encoder->png, encoder->info, (png_uint_32)shape->width, (png_uint_32)shape->height, encoder->depth,
                 encoder->colour_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(encoder->png, encoder->info);
}

static void start_fast(struct encoder *encoder, const struct image *shape)
{
    struct buffer *out = encoder->out;
    buffer_append(out, PNG_SIGNATURE_BYTES, PNG_SIGNATURE_SIZE);
    size_t header = chunk_begin(out, "IHDR");
    chunk_append_integer(out, (uint32_t)shape->width, 4);
    chunk_append_integer(out, (uint32_t)shape->height, 4);
    buffer_append(out, (uint8_t[]){encoder->depth, encoder->colour_type, 0, 0, 0}, 5);
    chunk_end(out, header);

    struct arena *arena = &encoder->arena;
    encoder->above = new_row(encoder, arena);
    if (encoder->threads)
        return;
    encoder->batch = arena_adopt(arena, memory_resize(NULL, BATCH_BYTES + 1 + encoder->row_size, 1));
    encoder->stream = arena_zeroed(arena, 1, sizeof *encoder->stream);
    deflate_begin(encoder->stream, true, arena);
}

struct encoder *encoder_create(const struct image *shape, const struct encode_options *options, struct buffer *out)
{
    struct encoder *encoder = memory_zeroed(1, sizeof *encoder);
    encoder->out = out;
    encoder->rows_left = shape->height;
    encoder->channels = layout_values(options->layout, shape);
    encoder->colour_type = encoder->channels == 1   ? PNG_COLOR_TYPE_GRAY
                           : encoder->channels == 3 ? PNG_COLOR_TYPE_RGB
                                                    : PNG_COLOR_TYPE_RGBA;
    encoder->depth = shape->format == IMAGE_16_BIT ? 16 : 8;
    encoder->step = encoder->channels * encoder->depth / 8;
    encoder->row_size = encoder->step * (size_t)shape->width;
    encoder->row = new_row(encoder, &encoder->arena);
    encoder->threads = options->compression == COMPRESSION_FAST ? options->threads : 0;
    encoder->adler = 1;
    (options->compression == COMPRESSION_SMALL ? start_small : start_fast)(encoder, shape);
    for (size_t i = 0; i < COUNT_OF(options->notes); i++)
        if (options->notes[i].text)
            chunk_append_note(out, options->notes[i].key, options->notes[i].text);
    return encoder;
}

static void deflate_batch(struct encoder *encoder)
{
    bool last = encoder->rows_left == 0;
    deflate_append(encoder->stream, encoder->batch, encoder->batch_size, last ? DEFLATE_FINISH : DEFLATE_CONTINUE,
                   &encoder->deflated);
    encoder->batch_size = 0;
    if (!last && encoder->deflated.size < CHUNK_BYTES)
        return;
    chunk_append(encoder->out, "IDAT", encoder->deflated.data, encoder->deflated.size);
    buffer_truncate(&encoder->deflated, 0);
}

/* Leaves the row as the file has it: only its channels, and the high byte of a value first. */
static void pack_row(const struct encoder *encoder, const struct image *strip, int y, uint8_t *row)
{
    const void *rgba = image_at(strip, 0, y);
    size_t width = (size_t)strip->width;
    if (encoder->depth == 16) {
        for (const uint16_t *pixel = rgba; width > 0; width--, pixel += 4) {
            for (size_t c = 0; c < encoder->channels; c++) {
                *row++ = (uint8_t)(pixel[c] >> 8);
                *row++ = (uint8_t)pixel[c];
            }
        }
    } else if (encoder->channels == 1) {
        for (size_t x = 0; x < width; x++)
            row[x] = ((const uint8_t *)rgba)[x * 4];
    } else if (encoder->channels == 3) {
        filter_drop_alpha(row, rgba, width);
    } else {
        memcpy(row, rgba, encoder->row_size);
    }
}

/* The row then becomes the one above. */
static void filter_row(const struct encoder *encoder, uint8_t *filtered, uint8_t **row, uint8_t **above)
{
    filtered[0] = PNG_FILTER_VALUE_PAETH;
    filter_paeth(filtered + 1, *row, *above, encoder->row_size, encoder->step);
    uint8_t *spare = *above;
    *above = *row;
    *row = spare;
}

static void encode_band(void *user, size_t index)
{
    const struct banding *banding = user;
    const struct encoder *encoder = banding->encoder;
    struct band *band = &banding->bands[index];
    int top = (int)index * banding->rows, left = banding->strip->height - top;
    int rows = left < banding->rows ? left : banding->rows;
    struct arena arena = {0};
    uint8_t *row = new_row(encoder, &arena), *above = new_row(encoder, &arena);
    if (top > 0)
        pack_row(encoder, banding->strip, top - 1, above);
    else
        memcpy(above, encoder->above, encoder->row_size);
    uint8_t *filtered = arena_adopt(&arena, memory_resize(NULL, (size_t)rows, 1 + encoder->row_size));
    for (int y = top; y < top + rows; y++, band->filtered_size += 1 + encoder->row_size) {
        pack_row(encoder, banding->strip, y, row);
        filter_row(encoder, filtered + band->filtered_size, &row, &above);
    }
    band->adler = isal_adler32(1, filtered, band->filtered_size);

    struct isal_zstream *stream = arena_zeroed(&arena, 1, sizeof *stream);
    deflate_begin(stream, false, &arena);
    size_t start = chunk_begin(&band->chunk, "IDAT");
    bool first = !encoder->begun && top == 0, last = top + rows == encoder->rows_left;
    buffer_puts(&band->chunk, first ? ZLIB_HEADER : "");
    deflate_append(stream, filtered, band->filtered_size, last ? DEFLATE_FINISH : DEFLATE_FLUSH, &band->chunk);
    chunk_end(&band->chunk, start);
    arena_finish(&arena);
}

/* Adler-32's low half is 1 plus the bytes' sum, and its high half is the sum of the low half after each byte. */
static uint32_t adler_after(uint32_t before, const struct band *band)
{
    enum { MODULUS = 65521 };
    uint64_t carried = (before & 0xffff) + MODULUS - 1;
    uint64_t high = (before >> 16) + (band->adler >> 16) + carried * band->filtered_size;
    return (uint32_t)(high % MODULUS << 16 | (carried + (band->adler & 0xffff)) % MODULUS);
}

static void add_bands(struct encoder *encoder, const struct image *strip)
{
    int rows = (int)(BATCH_BYTES / (1 + encoder->row_size)) + 1;
    size_t count = (size_t)((strip->height + rows - 1) / rows);
    struct band *bands = memory_zeroed(count, sizeof *bands);
    parallel_for(count, encoder->threads, encode_band, &(struct banding){encoder, strip, rows, bands});
    for (struct band *band = bands; band < bands + count; band++) {
        buffer_append(encoder->out, band->chunk.data, band->chunk.size);
        encoder->adler = adler_after(encoder->adler, band);
        buffer_finish(&band->chunk);
    }
    free(bands);
    pack_row(encoder, strip, strip->height - 1, encoder->above);
    encoder->begun = true;
    encoder->rows_left -= strip->height;
    if (encoder->rows_left > 0)
        return;
    size_t trailer = chunk_begin(encoder->out, "IDAT");
    chunk_append_integer(encoder->out, encoder->adler, 4);
    chunk_end(encoder->out, trailer);
}

static void add_rows(struct encoder *encoder, const struct image *strip)
{
    for (int y = 0; y < strip->height; y++) {
        encoder->rows_left--;
        pack_row(encoder, strip, y, encoder->row);
        if (encoder->png) {
            png_write_row(encoder->png, encoder->row);
            continue;
        }
        filter_row(encoder, encoder->batch + encoder->batch_size, &encoder->row, &encoder->above);
        encoder->batch_size += 1 + encoder->row_size;
        if (encoder->batch_size >= BATCH_BYTES || encoder->rows_left == 0)
            deflate_batch(encoder);
    }
}

void encoder_add(struct encoder *encoder, const struct image *strip)
{
    assert(strip->height <= encoder->rows_left && (size_t)strip->width * encoder->step == encoder->row_size);
    (encoder->threads ? add_bands : add_rows)(encoder, strip);
    if (encoder->rows_left == 0 && encoder->png)
        png_write_end(encoder->png, NULL);
    else if (encoder->rows_left == 0)
        chunk_append(encoder->out, "IEND", "", 0);
}

void encoder_destroy(struct encoder *encoder)
{
    if (!encoder)
        return;
    png_destroy_write_struct(&encoder->png, &encoder->info);
    buffer_finish(&encoder->deflated);
    arena_finish(&encoder->arena);
    free(encoder);
}
