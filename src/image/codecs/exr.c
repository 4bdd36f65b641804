/* OpenEXR, through its C core. Colour in the file is premultiplied. Notes are string attributes. */
#include <endian.h>
#include <openexr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/system/library.h"
#include "base/text.h"
#include "image/codec.h"
#include "image/half.h"

// clang-format off
#define FUNCTIONS(X) \
    X(exr_start_read) X(exr_start_write) X(exr_finish) X(exr_get_default_error_message) \
    X(exr_get_storage) X(exr_get_compression) X(exr_get_channels) X(exr_get_data_window) X(exr_get_display_window) \
    X(exr_get_tile_sizes) X(exr_get_scanlines_per_chunk) X(exr_attr_get_string) X(exr_attr_set_string) \
    X(exr_read_scanline_chunk_info) X(exr_read_tile_chunk_info) X(exr_decoding_initialize) \
    X(exr_decoding_choose_default_routines) X(exr_decoding_run) X(exr_decoding_destroy) X(exr_add_part) \
    X(exr_initialize_required_attr_simple) X(exr_add_channel) X(exr_set_zip_compression_level) X(exr_write_header) \
    X(exr_write_scanline_chunk_info) X(exr_encoding_initialize) X(exr_encoding_choose_default_routines) \
    X(exr_encoding_run) X(exr_encoding_destroy)
// clang-format on

LIBRARY_DEFINE(exr, FUNCTIONS);

enum { ZIP_ROWS = 16 };

/* A file being read or written. The library's callbacks get this. */
struct stream {
    exr_context_t context;
    struct buffer file;
};

/* The library's first complaint. It may come while the context is locked, so it cannot go through that. */
static _Thread_local char complaint[256];

static void on_error(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code;
    if (!*complaint)
        snprintf(complaint, sizeof complaint, "%s", message);
}

static const char *reason(exr_result_t code)
{
    return *complaint ? complaint : exr.exr_get_default_error_message(code);
}

static int64_t on_read(exr_const_context_t context, void *user, void *out, uint64_t size, uint64_t offset,
                       exr_stream_error_func_ptr_t fail)
{
    (void)context, (void)fail;
    const struct buffer *file = &((struct stream *)user)->file;
    size_t left = offset < file->size ? file->size - offset : 0, count = size < left ? size : left;
    if (count)
        memcpy(out, file->data + offset, count);
    return (int64_t)count;
}

static int64_t on_size(exr_const_context_t context, void *user)
{
    (void)context;
    return (int64_t)((struct stream *)user)->file.size;
}

static int64_t on_write(exr_const_context_t context, void *user, const void *data, uint64_t size, uint64_t offset,
                        exr_stream_error_func_ptr_t fail)
{
    (void)context, (void)fail;
    struct buffer *file = &((struct stream *)user)->file;
    if (offset + size > file->size)
        buffer_extend(file, offset + size - file->size);
    memcpy(file->data + offset, data, size);
    return (int64_t)size;
}

/* Starts to read the stream's file or, if that is empty, to write one. exr_finish is due after success. */
static bool start(struct stream *stream, struct error *err)
{
    if (!library_open(&(struct library){SONAME_OpenEXRCore, "EXR images", "libopenexr-3-1-30", exr_names, &exr}, err))
        return false;
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = on_error;
    setup.user_data = stream;
    setup.read_fn = on_read;
    setup.size_fn = on_size;
    setup.write_fn = on_write;
    setup.max_tile_width = setup.max_tile_height = IMAGE_MAX_SIDE;
    *complaint = '\0';
    exr_result_t code = stream->file.size
                            ? exr.exr_start_read(&stream->context, "image", &setup)
                            : exr.exr_start_write(&stream->context, "image", EXR_WRITE_FILE_DIRECTLY, &setup);
    return !code || codec_damaged("EXR", reason(code), err);
}

struct reading {
    struct image *out;
    int sources[4];    /* the channel that gives each of R, G, B and A, or -1 */
    int64_t left, top; /* of the chunk being read, in the image */
};

/* The channel LAYER + NAME, where LAYER is the first `length` bytes of `layer`. */
static int find_channel(const exr_attr_chlist_t *list, const char *layer, size_t length, const char *name)
{
    for (int i = 0; i < list->num_channels; i++)
        if (strncmp(list->entries[i].name.str, layer, length) == 0 &&
            strcasecmp(list->entries[i].name.str + length, name) == 0)
            return i;
    return -1;
}

static bool choose_from_layer(const exr_attr_chlist_t *list, const char *layer, size_t length, int sources[4])
{
    static const char *const sets[][3] = {
        {"R", "G", "B"}, {"X", "Y", "Z"}, {"Y", "Y", "Y"}, {"R", "G", "-"}, {"Z", "Z", "Z"}};
    sources[3] = find_channel(list, layer, length, "A");
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        bool found = true;
        for (size_t c = 0; c < 3; c++) {
            sources[c] = find_channel(list, layer, length, sets[i][c]);
            found &= sources[c] >= 0 || *sets[i][c] == '-';
        }
        if (found)
            return true;
    }
    return false;
}

static bool refuse(const char *what, struct error *err)
{
    error_at(err, NOWHERE, "an EXR image %s cannot be read", what);
    return error_hint(err, "save it as plain RGB or RGBA with ZIP or PIZ compression, as with "
                           "`oiiotool IN.exr --compression zip -o OUT.exr`");
}

/* The unnamed layer, or Blender's combined one, or the only one. */
static bool choose_channels(const exr_attr_chlist_t *list, int sources[4], struct error *err)
{
    const char *layer = NULL;
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return refuse("with subsampled channels", err);
        if (!layer && strstr(list->entries[i].name.str, "Combined."))
            layer = list->entries[i].name.str;
    }
    if (list->num_channels == 1) {
        memcpy(sources, (int[]){0, 0, 0, -1}, 4 * sizeof *sources);
        return true;
    }
    if (!layer && list->num_channels > 0 && list->num_channels <= 4)
        layer = list->entries[0].name.str;
    const char *dot = layer ? strrchr(layer, '.') : NULL;
    return choose_from_layer(list, "", 0, sources) ||
           (dot && choose_from_layer(list, layer, (size_t)(dot + 1 - layer), sources)) ||
           refuse("with no channels named R, G and B, or Y, or Z", err);
}

static float get_value(const uint8_t *bytes, int type)
{
    uint32_t bits = 0;
    memcpy(&bits, bytes, type == EXR_PIXEL_HALF ? 2 : 4);
    bits = le32toh(bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return type == EXR_PIXEL_HALF ? half_to_float((uint16_t)bits) : type == EXR_PIXEL_UINT ? (float)bits : value;
}

/* A chunk holds each channel's values in turn for each row. This takes those that lie in the display window. */
static exr_result_t unpack(exr_decode_pipeline_t *pipeline)
{
    const struct reading *reading = pipeline->decoding_user_data;
    const struct image *out = reading->out;
    const uint8_t *bytes = pipeline->unpacked_buffer;
    int64_t width = pipeline->chunk.width, first = reading->left < 0 ? -reading->left : 0,
            end = reading->left + width > out->width ? out->width - reading->left : width;
    uint64_t left = pipeline->chunk.unpacked_size;
    for (int64_t y = reading->top; y < reading->top + pipeline->chunk.height; y++) {
        for (int i = 0; i < pipeline->channel_count; i++) {
            const exr_coding_channel_info_t *channel = &pipeline->channels[i];
            uint64_t size = (uint64_t)(width * channel->bytes_per_element);
            if (!bytes || size > left)
                return EXR_ERR_CORRUPT_CHUNK;
            for (int c = 0; c < 4 && y >= 0 && y < out->height; c++)
                for (int64_t x = first; reading->sources[c] == i && x < end; x++)
                    out->floats[(y * out->width + reading->left + x) * 4 + c] =
                        get_value(bytes + x * channel->bytes_per_element, channel->data_type);
            bytes += size;
            left -= size;
        }
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t read_chunk(exr_context_t context, const exr_chunk_info_t *chunk, struct reading *reading)
{
    if (chunk->compression == EXR_COMPRESSION_NONE && chunk->packed_size != chunk->unpacked_size)
        return EXR_ERR_CORRUPT_CHUNK;
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t code = exr.exr_decoding_initialize(context, 0, chunk, &pipeline);
    code = code ? code : exr.exr_decoding_choose_default_routines(context, 0, &pipeline);
    pipeline.decoding_user_data = reading;
    pipeline.unpack_and_convert_fn = unpack;
    code = code ? code : exr.exr_decoding_run(context, 0, &pipeline);
    exr.exr_decoding_destroy(context, &pipeline);
    return code;
}

static int64_t span(int32_t least, int32_t most)
{
    return (int64_t)most - least + 1;
}

static exr_result_t read_chunks(exr_context_t context, bool tiled, const exr_attr_box2i_t *data,
                                const exr_attr_box2i_t *display, struct reading *reading)
{
    int32_t width = (int32_t)span(data->min.x, data->max.x), height = (int32_t)span(data->min.y, data->max.y);
    int32_t across = width, down = 0;
    exr_result_t code = tiled ? exr.exr_get_tile_sizes(context, 0, 0, 0, &across, &down)
                              : exr.exr_get_scanlines_per_chunk(context, 0, &down);
    for (int32_t y = 0; !code && y < height; y += down) {
        for (int32_t x = 0; !code && x < width; x += across) {
            exr_chunk_info_t chunk;
            reading->left = (int64_t)data->min.x + x - display->min.x;
            reading->top = (int64_t)data->min.y + y - display->min.y;
            code = tiled ? exr.exr_read_tile_chunk_info(context, 0, x / across, y / down, 0, 0, &chunk)
                         : exr.exr_read_scanline_chunk_info(context, 0, data->min.y + y, &chunk);
            code = code ? code : read_chunk(context, &chunk, reading);
        }
    }
    return code;
}

static bool read_pixels(exr_context_t context, struct image *out, struct error *err)
{
    exr_storage_t storage;
    exr_compression_t compression;
    exr_attr_box2i_t data, display;
    const exr_attr_chlist_t *channels;
    if (exr.exr_get_storage(context, 0, &storage) || exr.exr_get_compression(context, 0, &compression) ||
        exr.exr_get_data_window(context, 0, &data) || exr.exr_get_display_window(context, 0, &display) ||
        exr.exr_get_channels(context, 0, &channels))
        return codec_damaged("EXR", reason(EXR_ERR_FILE_BAD_HEADER), err);
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return refuse("with deep data", err);
    /* OpenEXR 3.1.5 gives wrong values for these, and no error. */
    bool b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
    for (int i = 0; b44 && i < channels->num_channels; i++)
        if (channels->entries[i].pixel_type != EXR_PIXEL_HALF)
            return refuse("with B44 compression of 32-bit channels", err);
    struct reading reading = {.out = out};
    if (!choose_channels(channels, reading.sources, err) ||
        !image_check_size(span(data.min.x, data.max.x), span(data.min.y, data.max.y), err) ||
        !image_allocate(out, span(display.min.x, display.max.x), span(display.min.y, display.max.y), IMAGE_FLOAT, err))
        return false;
    out->opaque = reading.sources[3] < 0;
    image_fill(out, (struct rect){0, 0, out->width, out->height}, (float[]){0, 0, 0, out->opaque});
    exr_result_t code = read_chunks(context, storage == EXR_STORAGE_TILED, &data, &display, &reading);
    if (code && (compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB))
        return refuse("with DWA compression", err);
    if (code)
        return codec_damaged("EXR", reason(code), err);
    /* Where alpha is 0, colour is light that is added, and stays as it is. */
    for (float *pixel = out->floats; !out->opaque && pixel < out->floats + image_area(out) * 4; pixel += 4)
        for (int c = 0; pixel[3] > 0 && pixel[3] < 1 && c < 3; c++)
            pixel[c] /= pixel[3];
    return true;
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    struct stream stream = {.file = *file};
    if (!start(&stream, err))
        return false;
    bool ok = read_pixels(stream.context, out, err);
    exr.exr_finish(&stream.context);
    return ok;
}

static char *find_note(struct arena *arena, const struct buffer *file, const char *key)
{
    struct stream stream = {.file = *file};
    struct error ignored;
    if (!start(&stream, &ignored))
        return NULL;
    int32_t length;
    const char *text;
    char *copy = exr.exr_attr_get_string(stream.context, 0, key, &length, &text)
                     ? NULL
                     : arena_strndup(arena, text, (size_t)length);
    exr.exr_finish(&stream.context);
    return copy;
}

static const char *left_unread(const struct buffer *file)
{
    enum { FLAGS_AT = 5, MULTIPART = 0x10 };
    struct stream stream = {.file = *file};
    struct error ignored;
    if (!start(&stream, &ignored))
        return NULL;
    const exr_attr_chlist_t *list;
    int sources[4], used = 0;
    bool known = !exr.exr_get_channels(stream.context, 0, &list) && choose_channels(list, sources, &ignored);
    for (int c = 0; known && c < 4; c++)
        used += sources[c] >= 0 && (c == 0 || sources[c] != sources[0]);
    bool more = known && used < list->num_channels;
    exr.exr_finish(&stream.context);
    return file->data[FLAGS_AT] & MULTIPART ? "other parts" : more ? "other channels" : NULL;
}

/* More readers take a lone channel named Y than one named Z. */
static const char *channel_names(enum layout layout)
{
    return layout == LAYOUT_GREY ? "Y" : "RGBA";
}

static exr_result_t write_header(exr_context_t context, const struct image *image, const struct encode_options *options)
{
    int part;
    exr_result_t code = exr.exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    code = code ? code
                : exr.exr_initialize_required_attr_simple(context, 0, image->width, image->height, EXR_COMPRESSION_ZIP);
    code =
        code ? code : exr.exr_set_zip_compression_level(context, 0, options->compression == COMPRESSION_SMALL ? 6 : 1);
    for (size_t c = 0; !code && c < options->layout; c++)
        code = exr.exr_add_channel(context, 0, (char[]){channel_names(options->layout)[c], '\0'}, EXR_PIXEL_FLOAT,
                                   EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    for (size_t i = 0; !code && i < COUNT_OF(options->notes); i++) {
        struct buffer clean = {0};
        if (options->notes[i].text) {
            text_append_printable(&clean, options->notes[i].text);
            code = exr.exr_attr_set_string(context, 0, options->notes[i].key, buffer_text(&clean));
        }
        buffer_finish(&clean);
    }
    return code ? code : exr.exr_write_header(context);
}

/* `strip` has room for ZIP_ROWS of RGBA floats. */
static exr_result_t write_chunk(exr_context_t context, const struct image *image, const struct encode_options *options,
                                int top, float *strip)
{
    float *pixel = strip;
    for (int y = top; y < top + ZIP_ROWS && y < image->height; y++) {
        for (int x = 0; x < image->width; x++, pixel += 4) {
            image_get(image, x, y, pixel);
            for (int c = 0; options->layout == LAYOUT_RGBA && !options->as_numbers && pixel[3] < 1 && c < 3; c++)
                pixel[c] *= pixel[3];
        }
    }
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t code = exr.exr_write_scanline_chunk_info(context, 0, top, &chunk);
    code = code ? code : exr.exr_encoding_initialize(context, 0, &chunk, &pipeline);
    for (int i = 0; !code && i < pipeline.channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[i];
        const char *names = channel_names(options->layout);
        channel->encode_from_ptr = (const uint8_t *)(strip + (strchr(names, *channel->channel_name) - names));
        channel->user_pixel_stride = 4 * sizeof(float);
        channel->user_line_stride = image->width * channel->user_pixel_stride;
    }
    code = code ? code : exr.exr_encoding_choose_default_routines(context, 0, &pipeline);
    code = code ? code : exr.exr_encoding_run(context, 0, &pipeline);
    exr.exr_encoding_destroy(context, &pipeline);
    return code;
}

static bool encode(const struct image *image, const struct encode_options *options, struct buffer *out,
                   struct error *err)
{
    struct stream stream = {0};
    if (!start(&stream, err))
        return false;
    float *strip = memory_zeroed((size_t)image->width * ZIP_ROWS, 4 * sizeof *strip);
    exr_result_t code = write_header(stream.context, image, options);
    for (int y = 0; !code && y < image->height; y += ZIP_ROWS)
        code = write_chunk(stream.context, image, options, y, strip);
    exr_result_t closing = exr.exr_finish(&stream.context);
    code = code ? code : closing;
    buffer_append(out, buffer_text(&stream.file), stream.file.size);
    buffer_finish(&stream.file);
    free(strip);
    return !code || error_machine(err, "OpenEXR cannot encode the picture: %s", reason(code));
}

const struct codec codec_exr = {
    .name = "EXR",
    .extensions = ".exr",
    .floats = true,
    .decode = decode,
    .encode = encode,
    .find_note = find_note,
    .left_unread = left_unread,
};
