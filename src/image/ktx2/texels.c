#include "image/ktx2/texels.h"

#include <string.h>

#include "base/system/simd.h"
#include "image/half.h"

enum { RUN = 256 }; /* texels that are unpacked together, a channel at a time */

INLINED void gather_words(const uint8_t *from, size_t step, size_t word_size, size_t count, uint32_t *out)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        memcpy(&word, from + i * step, word_size);
        out[i] = word;
    }
}

/* A channel is whole bytes, or else the texel is one word. */
static void gather(const uint8_t *from, size_t step, int offset, int bits, size_t count, uint32_t *out)
{
    bool alone = offset % 8 == 0 && bits % 8 == 0;
    size_t word_size = alone ? (size_t)bits / 8 : step;
    from += alone ? offset / 8 : 0;
    if (word_size == 1)
        gather_words(from, step, 1, count, out);
    else if (word_size == 2)
        gather_words(from, step, 2, count, out);
    else
        gather_words(from, step, 4, count, out);
    for (size_t i = 0; !alone && i < count; i++)
        out[i] = out[i] >> offset & ((1U << bits) - 1);
}

static float to_float(enum ktx2_kind kind, int bits, uint32_t value, uint32_t exponent)
{
    if (kind == KTX2_SHARED_EXPONENT)
        return (float)value * (float)(1U << exponent) * 0x1p-24F;
    if (kind == KTX2_SNORM) {
        int half = 1 << (bits - 1), number = (int)(value ^ (unsigned)half) - half;
        return number > -half ? (float)number / (float)(half - 1) : -1;
    }
    if (bits < 32) /* one of 10 or 11 bits is a half float with no sign, cut short */
        return half_to_float((uint16_t)(bits < 16 ? value << (15 - bits) : value));
    float number;
    memcpy(&number, &value, sizeof number);
    return number;
}

/* `at` counts the image's values. */
static void store(enum ktx2_kind kind, int bits, const uint32_t *values, const uint32_t *exponents, size_t count,
                  struct image *out, size_t at)
{
    uint32_t top = bits < 32 ? (1U << bits) - 1 : 0;
    for (size_t i = 0; out->format == IMAGE_FLOAT && i < count; i++)
        out->floats[at + 4 * i] = to_float(kind, bits, values[i], exponents[i]);
    for (size_t i = 0; out->format == IMAGE_16_BIT && i < count; i++)
        out->shorts[at + 4 * i] = (uint16_t)(bits == 16 ? values[i] : (values[i] * UINT16_MAX + top / 2) / top);
    uint8_t *bytes = out->format == IMAGE_8_BIT ? out->pixels + at : NULL;
    for (size_t i = 0; bytes && i < count; i++)
        bytes[4 * i] = (uint8_t)(bits == 8 ? values[i] : (values[i] * UINT8_MAX + top / 2) / top);
}

void ktx2_unpack_texels(const struct ktx2_format *format, const uint8_t *data, struct image *out)
{
    static const char order[] = "rgba";
    size_t step = ktx2_image_size(format, (struct size){1, 1}), area = image_area(out);
    if (step == image_pixel_size(out) && strcmp(format->channels, order) == 0 && format->bits[0] % 8 == 0) {
        memcpy(out->data, data, image_bytes(out));
        return;
    }
    float black[4];
    image_set(&(struct image){1, 1, .format = out->format, .data = black}, 0, 0, (const float[]){0, 0, 0, 1});
    image_fill(out, (struct rect){0, 0, out->width, out->height}, black);
    uint32_t values[RUN], exponents[RUN] = {0};
    for (size_t first = 0; first < area; first += RUN) {
        size_t count = area - first < RUN ? area - first : RUN;
        const uint8_t *from = data + first * step;
        if (format->kind == KTX2_SHARED_EXPONENT)
            gather(from, step, 3 * format->bits[0], format->bits[3], count, exponents);
        for (int c = 0, offset = 0; format->channels[c]; offset += format->bits[c++]) {
            gather(from, step, offset, format->bits[c], count, values);
            store(format->kind, format->bits[c], values, exponents, count, out,
                  first * 4 + (size_t)(strchr(order, format->channels[c]) - order));
        }
    }
}
