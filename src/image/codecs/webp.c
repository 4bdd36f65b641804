/* WebP, through libwebp. Notes are chunks of a type that other readers pass over. */
#include <endian.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include "base/bytes.h"
#include "base/system/library.h"
#include "image/codec.h"

#define FUNCTIONS(X)           \
    X(WebPGetFeaturesInternal) \
    X(WebPDecodeRGBAInto)      \
    X(WebPConfigInitInternal)  \
    X(WebPPictureInitInternal) X(WebPPictureAlloc) X(WebPPictureFree) X(WebPEncode)
#define DEMUX_FUNCTIONS(X) X(WebPAnimDecoderNewInternal) X(WebPAnimDecoderGetNext) X(WebPAnimDecoderDelete)

LIBRARY_DEFINE(webp, FUNCTIONS);
LIBRARY_DEFINE(demux, DEMUX_FUNCTIONS);

#define NOTE_CHUNK "note"
enum { RIFF_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, EXTENDED_HEADER_SIZE = 10 };

static bool open_library(struct error *err)
{
    return library_open(&(struct library){SONAME_webp, "WebP images", "libwebp7", webp_names, &webp}, err);
}

static bool damaged(struct error *err)
{
    return codec_damaged("WebP", "its data is cut short or invalid", err);
}

static size_t get_size(const char *from)
{
    uint32_t size;
    memcpy(&size, from, sizeof size);
    return le32toh(size);
}

bool codec_webp_next_chunk(const struct buffer *file, const char *type, size_t *at, size_t *size)
{
    size_t head = *at ? *at + *size + *size % 2 : RIFF_HEADER_SIZE;
    for (; head + CHUNK_HEADER_SIZE <= file->size; head = *at + *size + *size % 2) {
        *at = head + CHUNK_HEADER_SIZE;
        *size = get_size(file->data + head + 4);
        if (*size <= file->size - *at && codec_has_bytes(file, head, type))
            return true;
    }
    return false;
}

static bool is_whole(const struct buffer *file)
{
    return get_size(file->data + 4) + CHUNK_HEADER_SIZE <= file->size;
}

static bool allocate(const struct buffer *file, struct image *out, struct error *err)
{
    WebPBitstreamFeatures features;
    if (!open_library(err))
        return false;
    if (webp.WebPGetFeaturesInternal((const uint8_t *)file->data, file->size, &features, WEBP_DECODER_ABI_VERSION))
        return damaged(err);
    bool ok = image_resize(out, features.width, features.height, err);
    out->opaque = !features.has_alpha && !features.has_animation;
    return ok;
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    return allocate(file, out, err) && (webp.WebPDecodeRGBAInto((const uint8_t *)file->data, file->size, out->pixels,
                                                                image_bytes(out), out->width * 4) ||
                                        damaged(err));
}

static size_t count_frames(const struct buffer *file)
{
    size_t count = 0;
    for (size_t at = 0, size = 0; codec_webp_next_chunk(file, "ANMF", &at, &size);)
        count++;
    return count;
}

static bool read_delays(const struct buffer *file, double *seconds, size_t count)
{
    enum { DELAY_AT = 12, FRAME_HEADER_SIZE = 16 };
    for (size_t i = 0, at = 0, size = 0; i < count; i++) {
        if (!codec_webp_next_chunk(file, "ANMF", &at, &size) || size < FRAME_HEADER_SIZE)
            return false;
        uint32_t milliseconds = bytes_u32(file->data + at + DELAY_AT) & 0xffffff;
        seconds[i] = milliseconds > 10 ? milliseconds / 1000.0 : CODEC_DEFAULT_DELAY;
    }
    return is_whole(file);
}

static bool next_frame(struct animation *animation, struct error *err)
{
    const struct library library = {SONAME_webpdemux, "WebP animations", "libwebpdemux2", demux_names, &demux};
    if (!animation->state) {
        if (!allocate(animation->file, &animation->canvas, err) || !library_open(&library, err))
            return false;
        WebPData data = {(const uint8_t *)animation->file->data, animation->file->size};
        animation->state = demux.WebPAnimDecoderNewInternal(&data, NULL, WEBP_DEMUX_ABI_VERSION);
    }
    uint8_t *pixels;
    int milliseconds;
    if (!animation->state || !demux.WebPAnimDecoderGetNext(animation->state, &pixels, &milliseconds))
        return damaged(err);
    memcpy(animation->canvas.pixels, pixels, image_bytes(&animation->canvas));
    return true;
}

static void free_state(void *state)
{
    demux.WebPAnimDecoderDelete(state);
}

static int on_write(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    buffer_append(picture->custom_ptr, data, size);
    return 1;
}

/* Gives whether the picture has any alpha. */
static bool fill_picture(WebPPicture *picture, const struct image *image, enum layout layout)
{
    uint32_t shared = UINT8_MAX;
    size_t step = layout != LAYOUT_GREY;
    for (int y = 0; y < image->height; y++) {
        uint32_t *row = picture->argb + (size_t)y * (size_t)picture->argb_stride;
        for (int x = 0; x < image->width; x++) {
            const uint8_t *pixel = image_at(image, x, y);
            uint32_t alpha = layout == LAYOUT_RGBA ? pixel[3] : UINT8_MAX;
            row[x] = alpha << 24 | (uint32_t)pixel[0] << 16 | (uint32_t)pixel[step] << 8 | pixel[2 * step];
            shared &= alpha;
        }
    }
    return shared != UINT8_MAX;
}

static void append_chunk(struct buffer *out, const char *type, const void *data, size_t size)
{
    buffer_puts(out, type);
    buffer_append(out, &(uint32_t){htole32((uint32_t)size)}, 4);
    buffer_append(out, data, size);
    buffer_append(out, "", size % 2);
}

/* Only the extended form of the file may have further chunks. */
static void append_with_notes(const struct buffer *plain, const struct image *image, bool alpha,
                              const struct encode_options *options, struct buffer *out)
{
    struct buffer body = {0};
    buffer_puts(&body, "WEBP");
    if (!codec_has_bytes(plain, RIFF_HEADER_SIZE, "VP8X")) {
        int right = image->width - 1, bottom = image->height - 1;
        const uint8_t header[EXTENDED_HEADER_SIZE] = {alpha ? ALPHA_FLAG : 0, [4] = (uint8_t)right,
                                                      (uint8_t)(right >> 8),  0,
                                                      (uint8_t)bottom,        (uint8_t)(bottom >> 8)};
        append_chunk(&body, "VP8X", header, sizeof header);
    }
    buffer_append(&body, plain->data + RIFF_HEADER_SIZE, plain->size - RIFF_HEADER_SIZE);
    for (size_t i = 0; i < COUNT_OF(options->notes); i++) {
        if (!options->notes[i].text)
            continue;
        struct buffer note = {0};
        note_append(&note, options->notes[i]);
        append_chunk(&body, NOTE_CHUNK, note.data, note.size);
        buffer_finish(&note);
    }
    append_chunk(out, "RIFF", body.data, body.size);
    buffer_finish(&body);
}

static bool encode(const struct image *image, const struct encode_options *options, struct buffer *out,
                   struct error *err)
{
    if (!open_library(err))
        return false;
    WebPConfig config;
    WebPPicture picture;
    if (!webp.WebPConfigInitInternal(&config, WEBP_PRESET_DEFAULT, (float)options->quality, WEBP_ENCODER_ABI_VERSION) ||
        !webp.WebPPictureInitInternal(&picture, WEBP_ENCODER_ABI_VERSION))
        return error_machine(err, "this libwebp is not the version that glshot was built for");
    bool small = options->compression == COMPRESSION_SMALL;
    config.lossless = config.exact = options->quality == QUALITY_BEST;
    config.method = small ? 4 : 2;
    if (config.lossless) /* then it means effort */
        config.quality = small ? 75 : 25;
    struct buffer plain = {0};
    picture.use_argb = 1;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = on_write;
    picture.custom_ptr = &plain;
    if (!webp.WebPPictureAlloc(&picture))
        return error_machine(err, ERROR_OUT_OF_MEMORY " for a WebP image of %dx%d", image->width, image->height);
    bool alpha = fill_picture(&picture, image, options->layout), ok = webp.WebPEncode(&config, &picture);
    if (ok)
        append_with_notes(&plain, image, alpha, options, out);
    else
        error_machine(err, "libwebp cannot encode the picture (its error %d)", picture.error_code);
    webp.WebPPictureFree(&picture);
    buffer_finish(&plain);
    return ok;
}

static char *find_note(struct arena *arena, const struct buffer *file, const char *key)
{
    char *text = NULL;
    for (size_t at = 0, size = 0; !text && codec_webp_next_chunk(file, NOTE_CHUNK, &at, &size);)
        text = note_match(arena, file->data + at, size, key);
    return text;
}

const struct codec codec_webp = {
    .name = "WebP",
    .extensions = ".webp",
    .lossy = true,
    .max_side = WEBP_MAX_DIMENSION,
    .decode = decode,
    .encode = encode,
    .find_note = find_note,
    .is_whole = is_whole,
    .count_frames = count_frames,
    .read_delays = read_delays,
    .next_frame = next_frame,
    .free_state = free_state,
};
