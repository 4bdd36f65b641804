#include "image/png/apng_recode.h"

#include <png.h>

#include "base/text.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/png/apng_write.h"
#include "image/png/chunk.h"

/* By the first frame's delay. */
static double read_rate(const struct buffer *file)
{
    enum { NUMERATOR_AT = 20, DENOMINATOR_AT = 22, END = 24 };
    for (struct chunk chunk = {0}; chunk_next(file, &chunk);) {
        const uint8_t *bytes = (const uint8_t *)chunk.data;
        if (text_equal(chunk.type, "fcTL") && chunk.size >= END && png_get_uint_16(bytes + NUMERATOR_AT))
            return (double)png_get_uint_16(bytes + DENOMINATOR_AT) / png_get_uint_16(bytes + NUMERATOR_AT);
    }
    return 1;
}

static bool has_alpha(const struct buffer *file)
{
    enum { COLOUR_TYPE_AT = 25 };
    return file->size <= COLOUR_TYPE_AT || file->data[COLOUR_TYPE_AT] != PNG_COLOR_TYPE_RGB;
}

bool apng_recode(const char *name, const struct buffer *file, const struct encode_options *options, struct buffer *out,
                 struct error *err)
{
    struct animation frames = {0};
    animation_open(&frames, file);
    struct apng apng = {(uint32_t)frames.count, read_rate(file)};
    struct encode_options settled = *options;
    settled.layout = has_alpha(file) ? LAYOUT_RGBA : LAYOUT_RGB;
    struct buffer png = {0};
    bool ok = true;
    while (ok && frames.done < frames.count) {
        buffer_truncate(&png, 0);
        ok = animation_next(&frames, name, err) && image_encode(&frames.canvas, &settled, &png, err);
        if (ok)
            apng_add(&apng, &png, out);
    }
    buffer_finish(&png);
    animation_finish(&frames);
    return ok;
}
