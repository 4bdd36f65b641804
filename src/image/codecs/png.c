/* PNG and APNG. The work is done in image/png/. */
#include <png.h>

#include "image/png/chunk.h"
#include "image/png/read.h"
#include "image/png/write.h"

static bool read_header(const struct buffer *file, struct image *shape)
{
    enum { TYPE_AT = 12, WIDTH_AT = 16, HEIGHT_AT = 20, BITS_AT = 24 };
    const uint8_t *bytes = (const uint8_t *)file->data;
    if (file->size <= BITS_AT || !codec_has_bytes(file, TYPE_AT, "IHDR"))
        return false;
    *shape = (struct image){(int)png_get_uint_32(bytes + WIDTH_AT), (int)png_get_uint_32(bytes + HEIGHT_AT),
                            .format = bytes[BITS_AT] == 16 ? IMAGE_16_BIT : IMAGE_8_BIT};
    return true;
}

static bool encode(const struct image *image, const struct encode_options *options, struct buffer *out,
                   struct error *err)
{
    (void)err;
    struct encoder *encoder = encoder_create(image, options, out);
    encoder_add(encoder, image);
    encoder_destroy(encoder);
    return true;
}

const struct codec codec_png = {
    .name = "PNG",
    .extensions = ".png",
    .decode = still_png_decode,
    .read_header = read_header,
    .decode_rows = fast_png_decode,
    .encode = encode,
    .find_note = chunk_find_note,
    .is_whole = chunk_file_is_whole,
    .count_frames = apng_count_frames,
    .read_delays = apng_read_delays,
    .next_frame = apng_next_frame,
    .free_state = apng_free_state,
};
