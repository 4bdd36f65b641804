#include "image/codec.h"

#include <assert.h>
#include <string.h>

#include "base/text.h"

const struct codec *codec_of(const struct buffer *file)
{
    static const struct {
        const struct codec *codec;
        const char *start; /* "?" is any byte */
    } signatures[] = {{&codec_png, "\x89PNG"},   {&codec_jpeg, "\xff\xd8"}, {&codec_webp, "RIFF????WEBP"},
                      {&codec_exr, "v/1\x01"},   {&codec_npy, "\x93NUMPY"}, {&codec_pnm, "P2?"},
                      {&codec_pnm, "P3?"},       {&codec_pnm, "P5?"},       {&codec_pnm, "P6?"},
                      {&codec_ktx2, "\xabKTX "}, {&codec_bmp, "BM"},        {&codec_dds, "DDS "},
                      {&codec_tiff, "II*?"},     {&codec_tiff, "MM?*"},     {&codec_tiff, "II+?"},
                      {&codec_tiff, "MM?+"},     {&codec_gif, "GIF8"}};
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const char *start = signatures[i].start;
        size_t same = 0;
        while (start[same] && same < file->size && (start[same] == '?' || start[same] == file->data[same]))
            same++;
        if (!start[same])
            return signatures[i].codec;
    }
    return codec_tga_fits(file) ? &codec_tga : &codec_stb;
}

bool codec_damaged(const char *name, const char *reason, struct error *err)
{
    error_at(err, NOWHERE, "damaged %s image: %s", name, reason);
    return error_hint(err, "save or download the image again");
}

bool codec_has_bytes(const struct buffer *file, size_t offset, const char *bytes)
{
    size_t length = strlen(bytes);
    return file->size >= offset + length && memcmp(file->data + offset, bytes, length) == 0;
}

bool codec_has_any_alpha(const struct image *image)
{
    for (size_t i = 0; i < image_area(image); i++)
        if (image->pixels[4 * i + 3])
            return true;
    return false;
}

void codec_make_opaque(struct image *image)
{
    for (size_t i = 0, area = image->opaque ? 0 : image_area(image); i < area; i++)
        image->pixels[4 * i + 3] = UINT8_MAX;
    image->opaque = true;
}

void note_append(struct buffer *out, struct note note)
{
    buffer_printf(out, "%s=", note.key);
    text_append_printable(out, note.text);
}

char *note_match(struct arena *arena, const char *comment, size_t size, const char *key)
{
    size_t length = strlen(key);
    if (size <= length || memcmp(comment, key, length) != 0 || comment[length] != '=')
        return NULL;
    return arena_strndup(arena, comment + length + 1, size - length - 1);
}

bool codec_make_room(struct image *out, int64_t width, int64_t height, const struct row_sink *sink, struct error *err)
{
    if (sink && (width != sink->size.width || height != sink->size.height))
        return false;
    return image_resize(out, width, sink ? 3 : height, err);
}

static size_t slot_of(const struct encode_options *options, const char *key)
{
    size_t slot = 0;
    while (options->notes[slot].key && strcmp(options->notes[slot].key, key) != 0)
        slot++;
    assert(slot + 1 < NOTE_SLOTS);
    return slot;
}

void note_set(struct encode_options *options, const char *key, const char *text)
{
    options->notes[slot_of(options, key)] = (struct note){key, text};
}

const char *note_get(const struct encode_options *options, const char *key)
{
    return options->notes[slot_of(options, key)].text;
}
