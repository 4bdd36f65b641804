#include "image/png/read.h"

#include <png.h>
#include <string.h>

static void on_error(png_structp png, png_const_charp message)
{
    codec_damaged("PNG", message, png_get_error_ptr(png));
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep out, size_t size)
{
    struct buffer *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, "the file ends early");
    memcpy(out, rest->data, size);
    rest->data += size;
    rest->size -= size;
}

static bool read_pixels(png_structp png, png_infop info, struct image *out, struct error *err)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours give the better message */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    if (!image_allocate(out, png_get_image_width(png, info), png_get_image_height(png, info),
                        png_get_bit_depth(png, info) == 16 ? IMAGE_16_BIT : IMAGE_8_BIT, err))
        return false;
    out->opaque = !(png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) && !png_get_valid(png, info, PNG_INFO_tRNS);
    png_set_expand(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < out->height; y++)
            png_read_row(png, image_at(out, 0, y), NULL);
    return true;
}

bool libpng_decode(const struct buffer *file, struct image *out, struct error *err)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        memory_exhausted();
    struct buffer rest = *file;
    png_set_read_fn(png, &rest, on_read);
    bool ok = read_pixels(png, info, out, err);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

bool still_png_decode(const struct buffer *file, struct image *out, struct error *err)
{
    return fast_png_decode(file, out, NULL) || libpng_decode(file, out, err);
}
