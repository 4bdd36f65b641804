#include "image/packed.h"

#include <string.h>

#include "base/bytes.h"
#include "image/half.h"

enum { ALPHA = 3 };

bool packed_from_masks(struct packed *out, size_t bytes, const uint32_t rgba[4])
{
    *out = (struct packed){bytes};
    for (int c = 0; c < 4; c++) {
        int first = rgba[c] ? __builtin_ctz(rgba[c]) : 0, bits = __builtin_popcount(rgba[c]);
        if ((uint64_t)rgba[c] >> first >> bits || (size_t)first + (size_t)bits > 8 * bytes)
            return false;
        out->rgba[c] = (struct packed_field){(uint8_t)first, (uint8_t)bits};
    }
    return true;
}

enum image_format packed_format(const struct packed *packed)
{
    bool wide = false;
    for (int c = 0; c < 4; c++)
        wide |= packed->rgba[c].bits > 8;
    return packed->kind != PACKED_UNSIGNED ? IMAGE_FLOAT : wide ? IMAGE_16_BIT : IMAGE_8_BIT;
}

static inline uint32_t field_at(const uint8_t *pixel, struct packed_field field)
{
    uint64_t window = 0;
    for (int i = (field.first_bit + field.bits - 1) / 8; i >= field.first_bit / 8; i--)
        window = window << 8 | pixel[i];
    return (uint32_t)(window >> field.first_bit % 8 & ((UINT64_C(1) << field.bits) - 1));
}

static float float_at(const uint8_t *pixel, struct packed_field field, enum packed_kind kind)
{
    enum { EXPONENT_AT = 27, BIAS_AND_MANTISSA = 15 + 9 };
    uint32_t bits = field_at(pixel, field), sign = 1U << (field.bits - 1);
    if (kind == PACKED_SIGNED)
        return fmaxf(((float)(bits ^ sign) - (float)sign) / (float)(sign - 1), -1);
    if (kind == PACKED_SHARED_EXPONENT)
        return ldexpf((float)bits, (int)(bytes_u32(pixel) >> EXPONENT_AT) - BIAS_AND_MANTISSA);
    if (field.bits <= 16)
        return half_to_float((uint16_t)(field.bits < 16 ? bits << (15 - field.bits) : bits));
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void decode_floats(const struct packed *packed, const uint8_t *from, size_t count, float *to)
{
    for (; count > 0; count--, from += packed->bytes)
        for (int c = 0; c < 4; c++)
            *to++ = packed->rgba[c].bits ? float_at(from, packed->rgba[c], packed->kind) : (float)(c == ALPHA);
}

/* `to` is the first pixel's value. The usual fields are whole bytes, and are copied. */
static void decode_levels(struct packed_field field, unsigned absent, const uint8_t *from, size_t step, size_t count,
                          bool wide, void *to)
{
    uint8_t *bytes = to;
    uint16_t *shorts = to;
    bool whole = field.first_bit % 8 == 0 && field.bits == (wide ? 16 : 8);
    double scale = field.bits ? (wide ? UINT16_MAX : UINT8_MAX) / (ldexp(1, field.bits) - 1) : 0;
    if (whole && !wide) {
        for (size_t i = 0; i < count; i++)
            bytes[4 * i] = from[i * step + field.first_bit / 8];
    } else if (!field.bits && !wide) {
        for (size_t i = 0; i < count; i++)
            bytes[4 * i] = (uint8_t)absent;
    } else if (!wide) {
        for (size_t i = 0; i < count; i++)
            bytes[4 * i] = (uint8_t)lrint(field_at(from + i * step, field) * scale);
    } else {
        for (size_t i = 0; i < count; i++)
            shorts[4 * i] = (uint16_t)(whole        ? bytes_u16(from + i * step + field.first_bit / 8)
                                       : field.bits ? lrint(field_at(from + i * step, field) * scale)
                                                    : absent);
    }
}

void packed_decode(const struct packed *packed, const void *from, size_t count, void *to)
{
    enum image_format format = packed_format(packed);
    bool wide = format == IMAGE_16_BIT;
    if (format == IMAGE_FLOAT) {
        decode_floats(packed, from, count, to);
        return;
    }
    for (size_t c = 0; c < 4; c++)
        decode_levels(packed->rgba[c], c == ALPHA ? UINT16_MAX : 0, from, packed->bytes, count, wide,
                      (char *)to + (c << wide));
}
