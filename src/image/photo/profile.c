#include "image/photo/profile.h"

#include <lcms2.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/library.h"
#include "image/codec.h"

#define FUNCTIONS(X)         \
    X(cmsOpenProfileFromMem) \
    X(cmsCreate_sRGBProfile) X(cmsCloseProfile) X(cmsCreateTransform) X(cmsDoTransform) X(cmsDeleteTransform)

LIBRARY_DEFINE(lcms, FUNCTIONS);

enum { SPACE_AT = 16 }; /* in a profile's header */

/* Of 16 bits. Writers' sRGB profiles round its curve and primaries differently, by up to 2 levels of 8 bits. */
enum { SRGB_TOLERANCE = 640 };

static bool open_library(struct error *err)
{
    return library_open(&(struct library){SONAME_lcms2, "colour profiles", "liblcms2-2", lcms_names, &lcms}, err);
}

/* False if the profile is unusable. `in` and `out` may be the same, and a fourth value in `out` is then left alone. */
static bool transform(const struct buffer *icc, cmsUInt32Number from, const void *in, cmsUInt32Number to, void *out,
                      size_t count)
{
    cmsHPROFILE source = lcms.cmsOpenProfileFromMem(icc->data, (cmsUInt32Number)icc->size);
    if (!source)
        return false;
    cmsHPROFILE srgb = lcms.cmsCreate_sRGBProfile();
    if (!srgb)
        memory_exhausted();
    /* Little CMS's shortcuts are exact enough only for 8 bits. */
    cmsHTRANSFORM made =
        lcms.cmsCreateTransform(source, from, srgb, to, INTENT_PERCEPTUAL, T_BYTES(from) > 1 ? cmsFLAGS_NOOPTIMIZE : 0);
    lcms.cmsCloseProfile(source);
    lcms.cmsCloseProfile(srgb);
    if (!made)
        return false;
    lcms.cmsDoTransform(made, in, out, (cmsUInt32Number)count);
    lcms.cmsDeleteTransform(made);
    return true;
}

/* A profile's name proves nothing, so this goes by what it does to a grid of colours. */
static bool differs_from_srgb(const struct buffer *icc)
{
    enum { STEPS = 6, STEP = UINT16_MAX / (STEPS - 1), COUNT = STEPS * STEPS * STEPS };
    uint16_t before[COUNT][3], after[COUNT][3];
    for (int i = 0; i < COUNT; i++)
        for (int c = 0, rest = i; c < 3; c++, rest /= STEPS)
            before[i][c] = (uint16_t)(rest % STEPS * STEP);
    if (!transform(icc, TYPE_RGB_16, before, TYPE_RGB_16, after, COUNT))
        return false;
    /* An error in a primary is magnified where the curve is steep, in the dark channels of a saturated colour. */
    for (int i = 0; i < COUNT * 3; i++) {
        int given = before[i / 3][i % 3];
        if (abs(after[i / 3][i % 3] - given) > (given ? SRGB_TOLERANCE : 4 * SRGB_TOLERANCE))
            return true;
    }
    return false;
}

static bool is_grey(const struct image *image)
{
    size_t step = image_pixel_size(image), value = step / 4;
    for (const uint8_t *pixel = image->pixels; pixel < image->pixels + image_bytes(image); pixel += step)
        if (memcmp(pixel, pixel + value, 2 * value) != 0)
            return false;
    return true;
}

static void convert_grey(const struct buffer *icc, struct image *image)
{
    bool wide = image->format == IMAGE_16_BIT, differs = false;
    size_t count = wide ? UINT16_MAX + 1 : UINT8_MAX + 1, step = UINT16_MAX / (count - 1);
    uint16_t *levels = memory_zeroed(count, sizeof *levels), (*table)[3] = memory_zeroed(count, sizeof *table);
    for (size_t i = 0; i < count; i++)
        levels[i] = (uint16_t)(i * step);
    bool usable = transform(icc, TYPE_GRAY_16, levels, TYPE_RGB_16, table, count);
    for (size_t i = 0; usable && i < count; i++)
        differs |= abs(table[i][1] - levels[i]) > SRGB_TOLERANCE;
    for (size_t i = 0; differs && i < image_area(image) * 4; i += 4) {
        if (wide)
            image->shorts[i] = image->shorts[i + 1] = image->shorts[i + 2] = table[image->shorts[i]][1];
        else
            memset(image->pixels + i, (int)((table[image->pixels[i]][1] + step / 2) / step), 3);
    }
    free(levels);
    free(table);
}

bool profile_convert(const struct buffer *icc, struct image *image, struct error *err)
{
    if (image->format == IMAGE_FLOAT)
        return true;
    bool grey = codec_has_bytes(icc, SPACE_AT, "GRAY") && is_grey(image);
    if (!grey && !codec_has_bytes(icc, SPACE_AT, "RGB "))
        return true;
    if (!open_library(err))
        return false;
    cmsUInt32Number format = image->format == IMAGE_16_BIT ? TYPE_RGBA_16 : TYPE_RGBA_8;
    if (grey)
        convert_grey(icc, image);
    else if (differs_from_srgb(icc))
        transform(icc, format, image->data, format, image->data, image_area(image));
    return true;
}

bool profile_is_for_inks(const struct buffer *icc)
{
    return codec_has_bytes(icc, SPACE_AT, "CMYK");
}

bool profile_convert_inks(const struct buffer *icc, struct image *image, bool *converted, struct error *err)
{
    if (!open_library(err))
        return false;
    *converted = transform(icc, TYPE_CMYK_8_REV, image->data, TYPE_RGBA_8, image->data, image_area(image));
    for (size_t i = 0; *converted && i < image_area(image); i++)
        image->pixels[i * 4 + 3] = UINT8_MAX;
    return true;
}
