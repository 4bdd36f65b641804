/* JPEG, through libjpeg. Notes are comment segments. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
/* It needs jpeglib.h first. */
#include <jerror.h>

#include "image/codec.h"

enum { MOST_SCANS = 500, MOST_COMMENT_BYTES = 65533, FULL_CHROMA_QUALITY = 90, START_OF_SCAN = 0xda };

struct guard {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    struct error *err;
    bool ran_out;
};

static _Noreturn void on_error(j_common_ptr jpeg)
{
    struct guard *guard = (struct guard *)jpeg->err;
    char reason[JMSG_LENGTH_MAX];
    guard->manager.format_message(jpeg, reason);
    codec_damaged("JPEG", guard->ran_out ? "the file ends early" : reason, guard->err);
    longjmp(guard->escape, 1);
}

/* A warning is an error if it means that pixels are missing or wrong. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level >= 0 || code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
        code == JWRN_NOT_SEQUENTIAL)
        return;
    ((struct guard *)jpeg->err)->ran_out |= code == JWRN_JPEG_EOF;
    /* A single Huffman scan may lack just its end marker. If it lacks more, another warning follows. */
    j_decompress_ptr reader = (j_decompress_ptr)jpeg;
    if (code != JWRN_JPEG_EOF || reader->progressive_mode || reader->arith_code ||
        reader->comps_in_scan < reader->num_components)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    struct guard *guard = (struct guard *)jpeg->err;
    if (((j_decompress_ptr)jpeg)->input_scan_number <= MOST_SCANS)
        return;
    error_fill(guard->err, ERROR_INPUT, NOWHERE, "the JPEG image is past the limit of %d scans", MOST_SCANS);
    longjmp(guard->escape, 1);
}

/* JPEG files hold CMYK inverted, as Photoshop writes it: 255 is no ink. */
static void cmyk_to_rgba(uint8_t *pixel, int count)
{
    for (; count > 0; count--, pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static bool read_pixels(j_decompress_ptr jpeg, struct guard *guard, const struct buffer *file, struct image *out,
                        const struct row_sink *sink, bool inks)
{
    if (setjmp(guard->escape))
        return false;
    jpeg_mem_src(jpeg, (const uint8_t *)file->data, file->size);
    jpeg_read_header(jpeg, TRUE);
    bool cmyk = jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK;
    if ((inks && !cmyk) || !codec_make_room(out, jpeg->image_width, jpeg->image_height, sink, guard->err))
        return false;
    jpeg->out_color_space = cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    for (int y = 0; y < (int)jpeg->image_height; y++) {
        uint8_t *row = codec_row(out, y);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (cmyk && !inks)
            cmyk_to_rgba(row, out->width);
        if (sink)
            sink->take(sink->user, y, row);
    }
    out->opaque = true;
    return true;
}

static bool decode_into(const struct buffer *file, struct image *out, const struct row_sink *sink, bool inks,
                        struct error *err)
{
    struct guard guard = {.err = err};
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&guard.manager)};
    jpeg_create_decompress(&jpeg);
    guard.manager.error_exit = on_error;
    guard.manager.emit_message = on_message;
    jpeg.progress = &(struct jpeg_progress_mgr){.progress_monitor = on_progress};
    bool ok = read_pixels(&jpeg, &guard, file, out, sink, inks);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    return decode_into(file, out, NULL, false, err);
}

static bool decode_inks(const struct buffer *file, struct image *out)
{
    return decode_into(file, out, NULL, true, &(struct error){0});
}

static bool decode_rows(const struct buffer *file, struct image *rows, const struct row_sink *sink)
{
    return decode_into(file, rows, sink, false, &(struct error){0});
}

/* The size is in the start of the frame, whose markers run from 0xc0 to 0xc2 in all common files. */
static bool read_header(const struct buffer *file, struct image *shape)
{
    const uint8_t *bytes = (const uint8_t *)file->data;
    size_t at = 2;
    while (at + 9 <= file->size && bytes[at] == 0xff && (bytes[at + 1] < 0xc0 || bytes[at + 1] > 0xc2))
        at += 2 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3]);
    if (at + 9 > file->size || bytes[at] != 0xff)
        return false;
    *shape = (struct image){bytes[at + 7] << 8 | bytes[at + 8], bytes[at + 5] << 8 | bytes[at + 6], .opaque = true};
    return true;
}

/* Valid pixels written to memory can fail in only one way. */
static void on_write_error(j_common_ptr jpeg)
{
    (void)jpeg;
    memory_exhausted();
}

static void write_rows(j_compress_ptr jpeg, const struct image *image, enum layout layout)
{
    size_t width = (size_t)image->width, values = (size_t)jpeg->input_components;
    uint8_t *row = memory_zeroed(width, values);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel = image_at(image, 0, y);
        for (size_t x = 0; x < width; x++, pixel += 4) {
            int alpha = layout == LAYOUT_RGBA ? pixel[3] : 255;
            for (size_t c = 0; c < values; c++)
                row[x * values + c] = (uint8_t)((pixel[c] * alpha + 255 * (255 - alpha) + 127) / 255);
        }
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    free(row);
}

static bool encode(const struct image *image, const struct encode_options *options, struct buffer *out,
                   struct error *err)
{
    (void)err;
    struct jpeg_error_mgr manager;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&manager)};
    manager.error_exit = on_write_error;
    jpeg_create_compress(&jpeg);
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)image->width;
    jpeg.image_height = (JDIMENSION)image->height;
    jpeg.input_components = options->layout == LAYOUT_GREY ? 1 : 3;
    jpeg.in_color_space = options->layout == LAYOUT_GREY ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, options->quality, TRUE);
    jpeg.optimize_coding = options->compression == COMPRESSION_SMALL;
    if (options->quality >= FULL_CHROMA_QUALITY)
        jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t i = 0; i < COUNT_OF(options->notes); i++) {
        struct buffer comment = {0};
        if (options->notes[i].text)
            note_append(&comment, options->notes[i]);
        if (comment.size && comment.size <= MOST_COMMENT_BYTES)
            jpeg_write_marker(&jpeg, JPEG_COM, (const JOCTET *)comment.data, (unsigned)comment.size);
        buffer_finish(&comment);
    }
    write_rows(&jpeg, image, options->layout);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    buffer_append(out, bytes, size);
    free(bytes);
    return true;
}

bool codec_jpeg_next_segment(const struct buffer *file, struct jpeg_segment *segment)
{
    const uint8_t *bytes = (const uint8_t *)file->data;
    size_t at = segment->data ? (size_t)(segment->data - file->data) + segment->size : 2;
    /* As libjpeg does, it passes over stray bytes and fill bytes. */
    while (at + 4 <= file->size && (bytes[at] != 0xff || bytes[at + 1] == 0xff || !bytes[at + 1]))
        at++;
    if (at + 4 > file->size || bytes[at + 1] == START_OF_SCAN)
        return false;
    size_t length = (size_t)bytes[at + 2] << 8 | bytes[at + 3]; /* it counts its own two bytes */
    if (length < 2 || at + 2 + length > file->size)
        return false;
    *segment = (struct jpeg_segment){bytes[at + 1], file->data + at + 4, length - 2};
    return true;
}

static char *find_note(struct arena *arena, const struct buffer *file, const char *key)
{
    char *text = NULL;
    for (struct jpeg_segment segment = {0}; !text && codec_jpeg_next_segment(file, &segment);)
        text = segment.marker == JPEG_COM ? note_match(arena, segment.data, segment.size, key) : NULL;
    return text;
}

static bool is_whole(const struct buffer *file)
{
    return codec_has_bytes(file, file->size - 2, "\xff\xd9");
}

const struct codec codec_jpeg = {
    .name = "JPEG",
    .extensions = ".jpg .jpeg",
    .lossy = true,
    .no_alpha = true,
    .decode = decode,
    .decode_inks = decode_inks,
    .read_header = read_header,
    .decode_rows = decode_rows,
    .encode = encode,
    .find_note = find_note,
    .is_whole = is_whole,
};
