/* PSD and Radiance HDR, through stb_image. */
#include <stb/stb_image.h>
#include <string.h>

#include "image/codec.h"

struct source {
    const struct buffer *file;
    size_t used;
    bool overrun, is_hdr;
};

static int on_read(void *user, char *out, int size)
{
    struct source *source = user;
    size_t left = source->file->size - source->used, count = (size_t)size < left ? (size_t)size : left;
    memcpy(out, source->file->data + source->used, count);
    source->used += count;
    source->overrun |= size > 0 && count == 0;
    if (!source->overrun || !source->is_hdr)
        return (int)count;
    /* At the end of a file it would read runs of no pixels for ever. These are runs of some. */
    memset(out, 0xff, (size_t)size);
    return size;
}

static void on_skip(void *user, int count)
{
    struct source *source = user;
    size_t to = source->used + (size_t)count;
    source->used = to < source->file->size ? to : source->file->size;
}

static int on_eof(void *user)
{
    const struct source *source = user;
    return source->used == source->file->size;
}

static bool read_size(const struct buffer *file, struct size *size, struct error *err)
{
    int channels;
    if (file->size &&
        stbi_info_from_memory((const uint8_t *)file->data, (int)file->size, &size->width, &size->height, &channels))
        return image_check_size(size->width, size->height, err);
    error_at(err, NOWHERE,
             file->size ? "not a PNG, JPEG, WebP, EXR, HDR, NPY, TIFF, DDS, BMP, TGA, GIF or PPM image"
                        : "the file is empty");
    return error_hint(err, "save the image as PNG");
}

/* stb_image fills in what a short file lacks, so it reads through callbacks that notice. */
static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    static const stbi_io_callbacks callbacks = {on_read, on_skip, on_eof};
    struct source source = {file};
    struct size size;
    if (!read_size(file, &size, err))
        return false;
    image_finish(out);
    int channels = 0;
    source.is_hdr = stbi_is_hdr_from_memory((const uint8_t *)file->data, (int)file->size);
    if (source.is_hdr) {
        out->format = IMAGE_FLOAT;
        out->floats = stbi_loadf_from_callbacks(&callbacks, &source, &out->width, &out->height, &channels, 4);
    } else if (stbi_is_16_bit_from_memory((const uint8_t *)file->data, (int)file->size)) {
        out->format = IMAGE_16_BIT;
        out->shorts = stbi_load_16_from_callbacks(&callbacks, &source, &out->width, &out->height, &channels, 4);
    } else {
        out->pixels = stbi_load_from_callbacks(&callbacks, &source, &out->width, &out->height, &channels, 4);
    }
    out->opaque = channels % 2 == 1;
    if (source.overrun)
        return codec_damaged(codec_stb.name, "the file ends early", err);
    return out->data || codec_damaged(codec_stb.name, stbi_failure_reason(), err);
}

const struct codec codec_stb = {
    .name = "PSD or HDR",
    .extensions = ".psd .hdr",
    .decode = decode,
};
