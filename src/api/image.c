#include "api/image.h"

#include <stdlib.h>
#include <string.h>

#include "base/system/simd.h"
#include "image/encode.h"

_Static_assert((int)GLSHOT_UINT8 == IMAGE_8_BIT && (int)GLSHOT_UINT16 == IMAGE_16_BIT &&
                   (int)GLSHOT_FLOAT == IMAGE_FLOAT,
               "the two enums are one");

/* `size` is that of one value. */
INLINED void widen_row(const uint8_t *from, uint8_t *to, int width, size_t channels, size_t size)
{
    for (int x = 0; x < width; x++, from += channels * size, to += 4 * size) {
        for (size_t c = 0; c < 3; c++)
            memcpy(to + c * size, from + c % channels * size, size);
        memcpy(to + 3 * size, size == sizeof(float) ? (const void *)&(float){1} : &(uint16_t){UINT16_MAX}, size);
    }
}

static bool is_opaque(const struct image *image)
{
    for (size_t i = 3; i < 4 * image_area(image); i += 4)
        if (image->format == IMAGE_FLOAT    ? image->floats[i] != 1
            : image->format == IMAGE_16_BIT ? image->shorts[i] != UINT16_MAX
                                            : image->pixels[i] != UINT8_MAX)
            return false;
    return true;
}

bool image_from_caller(const struct glshot_image *given, struct image *out, struct error *err)
{
    if (!given->data || given->width < 1 || given->height < 1)
        return error_at(err, NOWHERE, "an image needs pixels, and a width and a height of 1 or more");
    if ((given->channels != 1 && given->channels != 3 && given->channels != 4) || (unsigned)given->type > GLSHOT_FLOAT)
        return error_at(err, NOWHERE, "an image must have 1, 3 or 4 channels, of 8 bits, 16 bits or floats");
    if (!image_allocate(out, given->width, given->height, (enum image_format)given->type, err))
        return false;
    size_t size = image_pixel_size(out) / 4, channels = (size_t)given->channels;
    ptrdiff_t row = (ptrdiff_t)(channels * size) * given->width, stride = given->stride ? given->stride : row;
    if (stride > -row && stride < row)
        return error_at(err, NOWHERE, "an image's stride is %td bytes, but each row has %td", stride, row);
    for (int y = 0; y < out->height; y++) {
        const uint8_t *from = (const uint8_t *)given->data + y * stride;
        if (channels == 4)
            memcpy(image_at(out, 0, y), from, (size_t)row);
        else if (channels == 3 && size == 1)
            widen_row(from, image_at(out, 0, y), out->width, 3, 1);
        else
            widen_row(from, image_at(out, 0, y), out->width, channels, size);
    }
    out->opaque = channels < 4 || is_opaque(out);
    return true;
}

INLINED void pack(uint8_t *pixels, size_t count, size_t size, size_t kept)
{
    for (size_t i = 1; i < count; i++)
        memmove(pixels + i * kept, pixels + i * size, kept);
}

struct glshot_image *image_to_caller(struct image *image, int channels, struct arena *arena)
{
    size_t size = image_pixel_size(image), kept = size / 4 * (size_t)channels;
    /* With constant sizes, each copy is a move or two. */
    if (channels == 1 && image->format == IMAGE_FLOAT)
        pack(image->pixels, image_area(image), 4 * sizeof(float), sizeof(float));
    else if (channels == 3 && image->format == IMAGE_FLOAT)
        pack(image->pixels, image_area(image), 4 * sizeof(float), 3 * sizeof(float));
    else if (channels < 4)
        pack(image->pixels, image_area(image), size, kept);
    struct glshot_image made = {sizeof made,
                                arena_adopt(arena, memory_resize(image->data, image_area(image), kept)),
                                image->width,
                                image->height,
                                channels,
                                (enum glshot_type)image->format,
                                (ptrdiff_t)kept * image->width};
    *image = (struct image){0};
    return ARENA_CLONE(arena, made);
}

static bool encode(const struct glshot_image *given, const char *name, struct buffer *out, struct error *err)
{
    struct glshot_image own;
    if (!call_read_struct(given, &own, sizeof own, "image", err) || !call_require(name, "name", err))
        return false;
    struct encode_options options = {.notes = {{NOTE_ORIGIN, own.origin}},
                                     .codec = codec_for_path(name),
                                     .layout = own.channels == 1 ? LAYOUT_GREY : LAYOUT_COLOUR};
    if (!options.codec) {
        error_at(err, IN_FILE(name), "glshot does not write this kind of file");
        return error_hint(err, "end the name in one of: " ENCODE_EXTENSIONS);
    }
    if (own.type == GLSHOT_FLOAT && !options.codec->floats) {
        error_at(err, IN_FILE(name), "%s cannot hold floats", options.codec->name);
        return error_hint(err, "write .exr or .npy, or give whole numbers");
    }
    if (own.type != GLSHOT_FLOAT && own.channels > 1 && options.codec == &codec_exr) {
        error_at(err, IN_FILE(name), "EXR holds linear light, but these are levels of sRGB");
        return error_hint(err, "write .png, or draw with a `color_type` of float");
    }
    options.layout = own.channels == 4 && options.codec->floats ? LAYOUT_RGBA : options.layout;
    struct image image = {0};
    bool ok = image_from_caller(&own, &image, err) && image_encode(&image, &options, out, err);
    image_finish(&image);
    return ok;
}

struct glshot_bytes *glshot_encode(const struct glshot_image *image, const char *name, struct glshot_error **error)
{
    struct call call;
    struct buffer file = {0};
    call_begin(&call);
    if (!call_end(&call, encode(image, name, &file, &call.err), error)) {
        buffer_finish(&file);
        return NULL;
    }
    struct glshot_bytes *bytes = memory_zeroed(1, sizeof *bytes);
    *bytes = (struct glshot_bytes){file.data, file.size};
    return bytes;
}

void glshot_bytes_destroy(struct glshot_bytes *bytes)
{
    free(bytes ? (void *)bytes->data : NULL);
    free(bytes);
}
