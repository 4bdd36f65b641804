#include "image/photo/metadata.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "image/codec.h"
#include "image/png/chunk.h"

/* Each stands with its NUL. */
static const char exif_prefix[] = "Exif\0", icc_prefix[] = "ICC_PROFILE";

struct bytes {
    const char *data;
    size_t size;
};

/* Steps over the prefix, if the bytes begin with it. */
static bool take_prefix(struct bytes *bytes, const char *prefix, size_t size)
{
    if (bytes->size < size || memcmp(bytes->data, prefix, size) != 0)
        return false;
    *bytes = (struct bytes){bytes->data + size, bytes->size - size};
    return true;
}

/* In the byte order of the TIFF header. Past the end, it is 0. */
static size_t tiff_number(struct bytes tiff, size_t at, size_t size)
{
    size_t number = 0;
    for (size_t i = 0; at <= tiff.size && size <= tiff.size - at && i < size; i++)
        number = number << 8 | (uint8_t)tiff.data[at + (*tiff.data == 'I' ? size - 1 - i : i)];
    return number;
}

/* EXIF is a TIFF file, whose first directory describes the main image. */
static size_t exif_orientation(struct bytes tiff)
{
    enum { MAGIC = 42, ENTRY_SIZE = 12, ORIENTATION_TAG = 0x112, SHORT_TYPE = 3, LONG_TYPE = 4 };
    take_prefix(&tiff, exif_prefix, sizeof exif_prefix); /* which writers copy from JPEG into the other kinds */
    if (tiff_number(tiff, 2, 2) != MAGIC)
        return 0;
    size_t directory = tiff_number(tiff, 4, 4), count = tiff_number(tiff, directory, 2);
    for (size_t i = 0; i < count; i++) {
        size_t entry = directory + 2 + i * ENTRY_SIZE, type = tiff_number(tiff, entry + 2, 2);
        if (tiff_number(tiff, entry, 2) == ORIENTATION_TAG && (type == SHORT_TYPE || type == LONG_TYPE))
            return tiff_number(tiff, entry + 8, type == SHORT_TYPE ? 2 : 4);
    }
    return 0;
}

/* A profile may be cut into several segments. Each begins with its number, from 1, and their count. */
static void read_jpeg(const struct buffer *file, struct metadata *out)
{
    enum { APP1 = 0xe1, APP2 = 0xe2 };
    struct bytes pieces[UINT8_MAX + 1] = {0};
    for (struct jpeg_segment segment = {0}; codec_jpeg_next_segment(file, &segment);) {
        struct bytes rest = {segment.data, segment.size};
        if (segment.marker == APP1 && !out->orientation && take_prefix(&rest, exif_prefix, sizeof exif_prefix))
            out->orientation = exif_orientation(rest);
        if (segment.marker == APP2 && take_prefix(&rest, icc_prefix, sizeof icc_prefix) && rest.size > 2)
            pieces[(uint8_t)*rest.data] = (struct bytes){rest.data + 2, rest.size - 2};
    }
    for (size_t i = 1; i < COUNT_OF(pieces) && pieces[i].size; i++)
        buffer_append(&out->profile, pieces[i].data, pieces[i].size);
}

/* The chunk holds a name, its NUL, a byte for the method, and a zlib stream. */
static void inflate_profile(const struct chunk *chunk, struct buffer *out)
{
    enum { MOST_BYTES = 32 << 20, STEP = 16384 };
    size_t start = strnlen(chunk->data, chunk->size) + 2;
    if (start > chunk->size)
        return;
    struct inflate_state *state = memory_zeroed(1, sizeof *state);
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = (uint8_t *)chunk->data + start;
    state->avail_in = (uint32_t)(chunk->size - start);
    uint8_t step[STEP];
    bool ok;
    do {
        state->next_out = step;
        state->avail_out = STEP;
        ok = isal_inflate(state) == ISAL_DECOMP_OK && out->size < MOST_BYTES;
        buffer_append(out, step, ok ? STEP - state->avail_out : 0);
    } while (ok && !state->avail_out && state->block_state != ISAL_BLOCK_FINISH);
    if (!ok || state->block_state != ISAL_BLOCK_FINISH)
        buffer_finish(out);
    free(state);
}

static void read_png(const struct buffer *file, struct metadata *out)
{
    bool has_profile = false;
    for (struct chunk chunk = {0}; chunk_next(file, &chunk);) {
        if (text_equal(chunk.type, "eXIf") && !out->orientation) {
            out->orientation = exif_orientation((struct bytes){chunk.data, chunk.size});
        } else if (text_equal(chunk.type, "iCCP") && !has_profile) {
            has_profile = true;
            inflate_profile(&chunk, &out->profile);
        }
    }
}

static void read_webp(const struct buffer *file, struct metadata *out)
{
    size_t at = 0, size = 0;
    if (codec_webp_next_chunk(file, "EXIF", &at, &size))
        out->orientation = exif_orientation((struct bytes){file->data + at, size});
    at = 0;
    if (codec_webp_next_chunk(file, "ICCP", &at, &size))
        buffer_append(&out->profile, file->data + at, size);
}

void metadata_read(const struct buffer *file, struct metadata *out)
{
    if (codec_of(file) == &codec_jpeg)
        read_jpeg(file, out);
    else if (codec_of(file) == &codec_png)
        read_png(file, out);
    else if (codec_of(file) == &codec_webp)
        read_webp(file, out);
    else if (codec_of(file) == &codec_bmp)
        codec_bmp_read_metadata(file, out);
    else if (codec_of(file) == &codec_tiff)
        codec_tiff_read_metadata(file, out);
}
