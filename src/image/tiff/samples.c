/* From a page's samples, in this machine's byte order, to RGBA. */
#include "image/colour.h"
#include "image/half.h"
#include "image/packed.h"
#include "image/tiff/page.h"

/* Samples that are no whole bytes are packed from the highest bit down. */
static inline uint64_t bits_at(const uint8_t *row, size_t index, size_t bits)
{
    uint64_t value = 0;
    size_t first = index * bits, end = first + bits;
    if (bits == 8)
        return row[index];
    if (bits % 8 == 0) {
        for (size_t i = end / 8; i-- > first / 8;)
            value = value << 8 | row[i];
        return value;
    }
    for (size_t i = first / 8; i < (end + 7) / 8; i++)
        value = value << 8 | row[i];
    return value >> (7 - (end + 7) % 8) & ((UINT64_C(1) << bits) - 1);
}

static inline uint64_t sample_at(const struct tiff_page *page, const uint8_t *const *rows, size_t x, size_t used)
{
    size_t sample = used < page->colours ? used : page->alpha;
    return page->planar ? bits_at(rows[used], x, page->bits) : bits_at(*rows, x * page->samples + sample, page->bits);
}

static int64_t signed_value(const struct tiff_page *page, uint64_t bits)
{
    uint64_t sign = UINT64_C(1) << (page->bits - 1);
    return (int64_t)((bits ^ sign) - sign);
}

/* Signed integers hold heights, counts or ids: numbers, not levels. */
static inline float value_of(const struct tiff_page *page, uint64_t bits)
{
    if (page->sample_format == SAMPLEFORMAT_INT)
        return (float)signed_value(page, bits);
    if (page->sample_format != SAMPLEFORMAT_IEEEFP)
        return (float)bits / (float)((UINT64_C(1) << page->bits) - 1);
    union {
        uint64_t long_bits;
        double wide;
        uint32_t bits;
        float single;
    } number = {bits};
    return page->bits == 16 ? half_to_float((uint16_t)bits) : page->bits == 32 ? number.single : (float)number.wide;
}

/* Its a* and b* are signed, with 8 bits before the point. Its white is D50, which this matrix adapts to sRGB's. */
static void convert_lab(const struct tiff_page *page, const uint8_t *const *rows, size_t x, float rgb[3])
{
    static const float from_xyz[3][3] = {
        {3.021898F, -1.616866F, -0.404859F}, {-0.943748F, 1.916141F, 0.027606F}, {0.069371F, -0.228991F, 1.159618F}};
    float lightness = (100 * value_of(page, sample_at(page, rows, x, 0)) + 16) / 116, xyz[3];
    const float steps[] = {(float)signed_value(page, sample_at(page, rows, x, 1)) / 500, 0,
                           (float)signed_value(page, sample_at(page, rows, x, 2)) / -200};
    for (size_t c = 0; c < 3; c++) {
        float root = lightness + ldexpf(steps[c], 8 - page->bits);
        xyz[c] = root > 6.0F / 29 ? root * root * root : (root - 4.0F / 29) * (108.0F / 841);
    }
    for (size_t c = 0; c < 3; c++)
        rgb[c] = colour_from_linear(from_xyz[c][0] * xyz[0] + from_xyz[c][1] * xyz[1] + from_xyz[c][2] * xyz[2]);
}

static void find_colour(const struct tiff_page *page, const uint8_t *const *rows, size_t x, float rgba[4])
{
    /* LogLuv's white is that of equal energy. */
    static const float from_xyz[3][3] = {
        {2.690F, -1.276F, -0.414F}, {-1.022F, 1.978F, 0.044F}, {0.061F, -0.224F, 1.163F}};
    float values[4] = {0};
    for (size_t i = 0; i < page->colours; i++)
        values[i] = value_of(page, sample_at(page, rows, x, i));
    rgba[3] = page->inks ? 1 - values[3] : page->alpha ? value_of(page, sample_at(page, rows, x, page->colours)) : 1;
    if (page->photometric == PHOTOMETRIC_CIELAB) {
        convert_lab(page, rows, x, rgba);
        return;
    }
    float paper = page->associated ? rgba[3] : 1;
    for (size_t c = 0; c < 3; c++) {
        switch (page->photometric) {
        case PHOTOMETRIC_MINISWHITE:
            rgba[c] = paper - values[0];
            break;
        case PHOTOMETRIC_PALETTE:
            rgba[c] = (float)page->palette[c][sample_at(page, rows, x, 0)] / (float)page->palette_top;
            break;
        case PHOTOMETRIC_SEPARATED:
            rgba[c] = (paper - values[c]) * (page->inks || paper <= 0 ? 1 : 1 - values[3] / paper);
            break;
        case PHOTOMETRIC_LOGLUV:
            rgba[c] = from_xyz[c][0] * values[0] + from_xyz[c][1] * values[1] + from_xyz[c][2] * values[2];
            break;
        default:
            rgba[c] = values[page->colours == 1 ? 0 : c];
        }
    }
}

/* The usual pages need only their samples moved. */
static bool describe_as_packed(const struct tiff_page *page, struct packed *out)
{
    bool floats = page->sample_format == SAMPLEFORMAT_IEEEFP;
    bool plain = page->photometric == PHOTOMETRIC_RGB || page->photometric == PHOTOMETRIC_MINISBLACK;
    if (!plain || page->planar || page->samples > 4 || page->sample_format == SAMPLEFORMAT_INT ||
        (page->bits != 16 && page->bits != (floats ? 32 : 8)))
        return false;
    *out = (struct packed){(size_t)page->samples * page->bits / 8, .kind = floats ? PACKED_FLOAT : PACKED_UNSIGNED};
    for (size_t c = 0; c < (page->alpha ? 4 : 3); c++) {
        size_t sample = c == 3 ? page->alpha : page->colours == 1 ? 0 : c;
        out->rgba[c] = (struct packed_field){(uint8_t)(sample * page->bits), (uint8_t)page->bits};
    }
    return true;
}

void tiff_samples_convert(const struct tiff_page *page, const uint8_t *const *rows, int count, struct image *out, int x,
                          int y)
{
    struct packed packed;
    if (describe_as_packed(page, &packed)) {
        packed_decode(&packed, *rows, (size_t)count, image_at(out, x, y));
        return;
    }
    for (int i = 0; i < count; i++) {
        float rgba[4];
        find_colour(page, rows, (size_t)i, rgba);
        image_set(out, x + i, y, rgba);
    }
}
