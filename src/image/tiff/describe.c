#include "image/codec.h"
#include "image/tiff/page.h"

static bool not_read(const char *what, unsigned value, struct error *err)
{
    error_at(err, NOWHERE, "a TIFF image with %s %u is not read", what, value);
    return error_hint(err, "save it as RGB or grey, of 8 or 16 bits or floats, with LZW or ZIP compression");
}

/* Has the codecs that can do so give plainer samples. */
static void set_up_codec(const struct tiff_file *file, struct tiff_page *page)
{
    uint16_t compression = tiff_short(file, TIFFTAG_COMPRESSION);
    if (compression == COMPRESSION_JPEG && page->photometric == PHOTOMETRIC_YCBCR && !page->planar) {
        file->lib->TIFFSetField(file->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        page->photometric = PHOTOMETRIC_RGB;
    }
    if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24)
        file->lib->TIFFSetField(file->tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
}

static size_t count_colours(const struct tiff_file *file, uint16_t photometric)
{
    switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE:
    case PHOTOMETRIC_LOGL:
        return 1;
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_YCBCR:
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_LOGLUV:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return tiff_short(file, TIFFTAG_INKSET) == INKSET_CMYK ? 4 : 0;
    default:
        return 0;
    }
}

/* With no tag for extra samples, as OpenCV writes, a lone one is alpha. One that is tagged as unspecified is not. */
static void find_alpha(const struct tiff_file *file, struct tiff_page *page)
{
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    if (!file->lib->TIFFGetField(file->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds))
        page->alpha = page->samples == page->colours + 1 ? page->colours : 0;
    for (size_t i = 0; i < count && !page->alpha; i++) {
        size_t sample = (size_t)page->samples - count + i;
        if (sample >= page->colours && sample < page->samples && kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
            page->alpha = sample;
            page->associated = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
        }
    }
}

/* Some writers give its levels 8 bits in place of 16. */
static bool find_palette(const struct tiff_file *file, struct tiff_page *page)
{
    if (page->bits > 16 || page->sample_format != SAMPLEFORMAT_UINT ||
        !file->lib->TIFFGetField(file->tiff, TIFFTAG_COLORMAP, &page->palette[0], &page->palette[1], &page->palette[2]))
        return false;
    page->palette_top = UINT8_MAX;
    for (size_t i = 0; i < (size_t)3 << page->bits; i++)
        if (page->palette[i % 3][i / 3] > UINT8_MAX)
            page->palette_top = UINT16_MAX;
    return true;
}

static bool has_known_samples(const struct tiff_page *page)
{
    if (page->sample_format == SAMPLEFORMAT_IEEEFP)
        return page->bits == 16 || page->bits == 32 || page->bits == 64;
    return page->bits >= 1 && page->bits <= 32;
}

/* Floats stand for linear light or for numbers, so colours' levels of more than 16 bits are cut to that. */
static enum image_format choose_format(const struct tiff_page *page)
{
    if (page->by_libtiff || page->palette_top)
        return IMAGE_8_BIT;
    if (page->sample_format != SAMPLEFORMAT_UINT || (page->bits == 32 && page->samples == 1))
        return IMAGE_FLOAT;
    return page->bits > 8 ? IMAGE_16_BIT : IMAGE_8_BIT;
}

bool tiff_page_describe(struct tiff_file *file, struct tiff_page *out, struct error *err)
{
    uint32_t width = tiff_long(file, TIFFTAG_IMAGEWIDTH), height = tiff_long(file, TIFFTAG_IMAGELENGTH);
    uint16_t compression = tiff_short(file, TIFFTAG_COMPRESSION);
    if (!image_check_size(width, height, err))
        return false;
    if (!file->lib->TIFFIsCODECConfigured(compression))
        return not_read("Compression", compression, err);
    *out = (struct tiff_page){{(int)width, (int)height},
                              .samples = tiff_short(file, TIFFTAG_SAMPLESPERPIXEL),
                              .planar = tiff_short(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
    if (!file->lib->TIFFGetField(file->tiff, TIFFTAG_PHOTOMETRIC, &out->photometric))
        out->photometric = out->samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    set_up_codec(file, out);
    out->bits = tiff_short(file, TIFFTAG_BITSPERSAMPLE);
    out->sample_format = tiff_short(file, TIFFTAG_SAMPLEFORMAT);
    out->sample_format = out->sample_format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : out->sample_format;
    out->colours = count_colours(file, out->photometric);
    out->by_libtiff = out->photometric == PHOTOMETRIC_YCBCR;
    if (!out->colours)
        return not_read("PhotometricInterpretation", out->photometric, err);
    if (out->samples < out->colours)
        return not_read("SamplesPerPixel", out->samples, err);
    if (out->sample_format > SAMPLEFORMAT_IEEEFP)
        return not_read("SampleFormat", out->sample_format, err);
    if (!has_known_samples(out))
        return not_read("BitsPerSample", out->bits, err);
    if (out->photometric == PHOTOMETRIC_PALETTE && !find_palette(file, out))
        return codec_damaged(codec_tiff.name, "it has no palette for its pixels", err);
    if (!out->by_libtiff)
        find_alpha(file, out);
    out->shape.opaque = !out->alpha;
    out->shape.format = choose_format(out);
    return true;
}

const char *tiff_page_left_unread(const struct tiff_file *file, const struct tiff_page *page)
{
    if (page->samples > page->colours + (page->alpha > 0))
        return "other channels";
    if (tiff_long(file, TIFFTAG_IMAGEDEPTH) > 1)
        return "other slices";
    bool floats = page->sample_format == SAMPLEFORMAT_IEEEFP;
    return page->bits > (floats ? 32 : page->shape.format == IMAGE_FLOAT ? 24 : 16) ? "finer values" : NULL;
}
