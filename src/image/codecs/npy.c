/* NumPy's arrays, of shape (height, width) or (height, width, channels).
 *
 * Strict readers allow nothing but three keys and spaces in the header, and nothing after the values, so there is no
 * room for notes. glshot knows its own files by how far the header is padded. Those of 1.1 have NOTE_INPUTS as a
 * comment. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "image/codec.h"
#include "image/half.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they lie in memory");

#define MAGIC "\x93NUMPY"
enum { VERSION_AT = 6, LENGTH_AT = 8, HEADER_AT = 10 };

/* A multiple of 64, as the format asks. NumPy itself, and others that pad no more than they must, start at 128. */
enum { OWN_VALUES_AT = 448 };

/* The first rows are in the order of enum image_format. */
static const struct type {
    const char *name;
    size_t size;
    enum image_format format;
} types[] = {
    {"|u1", 1, IMAGE_8_BIT}, {"<u2", 2, IMAGE_16_BIT}, {"<f4", 4, IMAGE_FLOAT},
    {"<f2", 2, IMAGE_FLOAT}, {"<f8", 8, IMAGE_FLOAT},
};

struct array {
    const struct type *type;
    int64_t shape[3];
    bool by_columns;
    size_t start; /* of the values */
};

/* NULL if the file is too short for it. */
static char *read_header(struct arena *arena, const struct buffer *file, size_t *end)
{
    size_t length_size = file->size > VERSION_AT && file->data[VERSION_AT] > 1 ? 4 : 2, start = LENGTH_AT + length_size;
    uint32_t length = 0;
    if (file->size < start)
        return NULL;
    memcpy(&length, file->data + LENGTH_AT, length_size);
    *end = start + length;
    return *end <= file->size ? arena_strndup(arena, file->data + start, length) : NULL;
}

static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": (") : "";
}

static bool parse_header(const char *header, struct array *array, struct error *err)
{
    const char *type = value_of(header, "descr"), *shape = value_of(header, "shape");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_starts_with(type, types[i].name))
            array->type = &types[i];
    array->by_columns = text_starts_with(value_of(header, "fortran_order"), "True");
    array->shape[2] = 1;
    size_t count = 0;
    for (char *end; count < 3 && *shape >= '0' && *shape <= '9'; shape = end + strspn(end, ", "))
        array->shape[count++] = strtoll(shape, &end, 10);
    if (array->type && count >= 2 && *shape == ')' && array->shape[2] >= 1 && array->shape[2] <= 4)
        return image_check_size(array->shape[1], array->shape[0], err);
    error_at(err, NOWHERE, "this NumPy array is not an image");
    return error_hint(err, "save uint8, uint16 or floats, of shape (height, width) or (height, width, up to 4)");
}

static bool read_array(const struct buffer *file, struct array *array, struct error *err)
{
    struct arena arena = {0};
    *array = (struct array){0};
    const char *header = read_header(&arena, file, &array->start);
    bool ok = !header || parse_header(header, array, err);
    arena_finish(&arena);
    const int64_t *shape = array->shape;
    if (!ok)
        return false;
    if (array->type && file->size - array->start >= (size_t)(shape[0] * shape[1] * shape[2]) * array->type->size)
        return true;
    codec_damaged("NPY", "the file ends early", err);
    return false;
}

static void copy_value(const struct type *type, const char *from, uint8_t *to)
{
    if (type->format != IMAGE_FLOAT || type->size == sizeof(float)) {
        memcpy(to, from, type->size);
        return;
    }
    union {
        uint16_t half;
        double wide;
    } value;
    memcpy(&value, from, type->size);
    memcpy(to, &(float){type->size == sizeof value.half ? half_to_float(value.half) : (float)value.wide},
           sizeof(float));
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    struct array array;
    if (!read_array(file, &array, err) || !image_allocate(out, array.shape[1], array.shape[0], array.type->format, err))
        return false;
    size_t height = (size_t)out->height, width = (size_t)out->width, values = (size_t)array.shape[2];
    out->opaque = values % 2 == 1;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            image_set(out, (int)x, (int)y, (float[]){0, 0, 0, 1});
            for (size_t c = 0; c < (out->opaque ? 3U : 4U); c++) {
                size_t source = values > 2 ? c : c / 3;
                size_t index = array.by_columns ? (source * width + x) * height + y : (y * width + x) * values + source;
                copy_value(array.type, file->data + array.start + index * array.type->size,
                           image_at(out, (int)x, (int)y) + c * (image_pixel_size(out) / 4));
            }
        }
    }
    return true;
}

static const char *left_unread(const struct buffer *file)
{
    struct array array;
    struct error ignored;
    return read_array(file, &array, &ignored) && array.type->size > sizeof(float) ? "bits past a 32-bit float's" : NULL;
}

static bool encode(const struct image *image, const struct encode_options *options, struct buffer *out,
                   struct error *err)
{
    (void)err;
    const struct type *type = &types[image->format];
    size_t values_at = out->size + OWN_VALUES_AT;
    buffer_append(out, MAGIC "\x01", LENGTH_AT); /* version 1.0 */
    buffer_append(out, &(uint16_t){OWN_VALUES_AT - HEADER_AT}, 2);
    buffer_printf(out, "{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d", type->name, image->height,
                  image->width);
    if (options->layout != LAYOUT_GREY)
        buffer_printf(out, ", %d", options->layout);
    buffer_printf(out, "%-*s\n", (int)(values_at - 1 - out->size), "), }");
    size_t size = type->size * options->layout;
    char *values = buffer_extend(out, image_area(image) * size);
    for (size_t i = 0; i < image_area(image); i++)
        memcpy(values + i * size, image->pixels + i * image_pixel_size(image), size);
    return true;
}

static char *find_note(struct arena *arena, const struct buffer *file, const char *key)
{
    size_t end;
    const char *header = read_header(arena, file, &end), *comment = header ? strchr(header, '#') : NULL;
    size_t length = comment ? strlen(++comment) : 0;
    while (length && strchr(" \n", comment[length - 1]))
        length--;
    return note_match(arena, comment, length, key);
}

bool codec_npy_is_own(const struct buffer *file)
{
    return codec_has_bytes(file, 0, MAGIC) && codec_has_bytes(file, HEADER_AT, "{'descr': '") &&
           file->size > OWN_VALUES_AT &&
           memchr(file->data + HEADER_AT, '\n', OWN_VALUES_AT - HEADER_AT) == file->data + OWN_VALUES_AT - 1;
}

bool codec_npy_has_one_value(const struct buffer *file)
{
    struct array array;
    struct error ignored;
    return codec_has_bytes(file, 0, MAGIC) && read_array(file, &array, &ignored) && array.shape[2] == 1;
}

static bool is_whole(const struct buffer *file)
{
    struct array array;
    struct error ignored;
    return read_array(file, &array, &ignored);
}

const struct codec codec_npy = {
    .name = "NPY",
    .extensions = ".npy",
    .floats = true,
    .decode = decode,
    .encode = encode,
    .find_note = find_note,
    .is_whole = is_whole,
    .left_unread = left_unread,
};
