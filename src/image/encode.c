#include "image/encode.h"

#include <assert.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/chunk.h"
#include "image/filter.h"

/* Rows are filtered and deflated in batches that stay in the CPU's cache. */
enum { BATCH_BYTES = 192 * 1024, CHUNK_BYTES = 256 * 1024 };

struct encoder {
    struct buffer *out;
    int rows_left;
    size_t channels, row_size;

    /* COMPRESSION_SMALL */
    png_structp png;
    png_infop info;

    /* COMPRESSION_FAST */
    struct arena arena;
    struct isal_zstream *stream;
    uint8_t *row, *above; /* each after FILTER_MARGIN zeros */
    uint8_t *batch, *deflated;
    size_t batch_size;
};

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
    png_set_IHDR(encoder->png, encoder->info, (png_uint_32)shape->width, (png_uint_32)shape->height, 8,
                 shape->opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(encoder->png, encoder->info);
    if (shape->opaque)
        png_set_filler(encoder->png, 0, PNG_FILLER_AFTER);
}

static void start_fast(struct encoder *encoder, const struct image *shape)
{
    struct buffer *out = encoder->out;
    buffer_append(out, PNG_SIGNATURE_BYTES, PNG_SIGNATURE_SIZE);
    size_t header = chunk_begin(out, "IHDR");
    chunk_append_integer(out, (uint32_t)shape->width, 4);
    chunk_append_integer(out, (uint32_t)shape->height, 4);
    buffer_append(out, (uint8_t[]){8, shape->opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, 0, 0, 0}, 5);
    chunk_end(out, header);

    struct arena *arena = &encoder->arena;
    encoder->row = (uint8_t *)arena_zeroed(arena, FILTER_MARGIN + encoder->row_size, 1) + FILTER_MARGIN;
    encoder->above = (uint8_t *)arena_zeroed(arena, FILTER_MARGIN + encoder->row_size, 1) + FILTER_MARGIN;
    encoder->batch = arena_adopt(arena, memory_resize(NULL, BATCH_BYTES + 1 + encoder->row_size, 1));
    encoder->deflated = arena_adopt(arena, memory_resize(NULL, CHUNK_BYTES, 1));

    struct isal_zstream *stream = encoder->stream = arena_zeroed(arena, 1, sizeof *stream);
    isal_deflate_init(stream);
    stream->gzip_flag = IGZIP_ZLIB;
    stream->level = 1;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->level_buf = arena_zeroed(arena, stream->level_buf_size, 1);
    stream->next_out = encoder->deflated;
    stream->avail_out = CHUNK_BYTES;
}

struct encoder *encoder_create(const struct image *shape, const struct encode_options *options, struct buffer *out)
{
    struct encoder *encoder = memory_zeroed(1, sizeof *encoder);
    encoder->out = out;
    encoder->rows_left = shape->height;
    encoder->channels = shape->opaque ? 3 : 4;
    encoder->row_size = encoder->channels * (size_t)shape->width;
    (options->compression == COMPRESSION_SMALL ? start_small : start_fast)(encoder, shape);
    for (size_t i = 0; i < COUNT_OF(options->notes); i++)
        if (options->notes[i].text)
            chunk_append_note(out, options->notes[i].key, options->notes[i].text);
    return encoder;
}

static void deflate_batch(struct encoder *encoder)
{
    struct isal_zstream *stream = encoder->stream;
    stream->next_in = encoder->batch;
    stream->avail_in = (uint32_t)encoder->batch_size;
    stream->end_of_stream = encoder->rows_left == 0;
    encoder->batch_size = 0;
    for (bool more = true; more;) {
        if (isal_deflate(stream) != COMP_OK)
            abort();
        bool full = stream->avail_out == 0, ended = stream->internal_state.state == ZSTATE_END;
        more = !ended && (full || stream->avail_in > 0 || stream->end_of_stream);
        if (full || ended) {
            size_t chunk = chunk_begin(encoder->out, "IDAT");
            buffer_append(encoder->out, encoder->deflated, CHUNK_BYTES - stream->avail_out);
            chunk_end(encoder->out, chunk);
            stream->next_out = encoder->deflated;
            stream->avail_out = CHUNK_BYTES;
        }
    }
}

static void add_fast_row(struct encoder *encoder, const uint8_t *rgba, size_t width)
{
    uint8_t *row = encoder->row, *filtered = encoder->batch + encoder->batch_size;
    if (encoder->channels == 3)
        filter_drop_alpha(row, rgba, width);
    else
        memcpy(row, rgba, encoder->row_size);
    filtered[0] = PNG_FILTER_VALUE_PAETH;
    filter_paeth(filtered + 1, row, encoder->above, encoder->row_size, encoder->channels);
    encoder->row = encoder->above;
    encoder->above = row;
    encoder->batch_size += 1 + encoder->row_size;
    if (encoder->batch_size >= BATCH_BYTES || encoder->rows_left == 0)
        deflate_batch(encoder);
}

void encoder_add(struct encoder *encoder, const struct image *strip)
{
    assert(strip->height <= encoder->rows_left && (size_t)strip->width * encoder->channels == encoder->row_size);
    for (int y = 0; y < strip->height; y++) {
        encoder->rows_left--;
        if (encoder->png)
            png_write_row(encoder->png, image_at(strip, 0, y));
        else
            add_fast_row(encoder, image_at(strip, 0, y), (size_t)strip->width);
    }
    if (encoder->rows_left == 0 && encoder->png)
        png_write_end(encoder->png, NULL);
    else if (encoder->rows_left == 0)
        chunk_end(encoder->out, chunk_begin(encoder->out, "IEND"));
}

void encoder_destroy(struct encoder *encoder)
{
    if (!encoder)
        return;
    png_destroy_write_struct(&encoder->png, &encoder->info);
    arena_finish(&encoder->arena);
    free(encoder);
}

void image_encode(const struct image *image, const struct encode_options *options, struct buffer *out)
{
    struct encoder *encoder = encoder_create(image, options, out);
    encoder_add(encoder, image);
    encoder_destroy(encoder);
}
