/* Netpbm's PGM and PPM, as text or binary. stb_image reads only binary ones, and heeds neither the largest value nor
 * the order of 16-bit bytes. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "image/codec.h"

struct cursor {
    const uint8_t *at, *end;
};

/* -1 if there is none. */
static int64_t read_number(struct cursor *cursor)
{
    for (bool comment = false; cursor->at < cursor->end; cursor->at++) {
        comment = *cursor->at == '#' || (comment && *cursor->at != '\n' && *cursor->at != '\r');
        if (!comment && !isspace(*cursor->at))
            break;
    }
    int64_t number = -1;
    for (; cursor->at < cursor->end && isdigit(*cursor->at) && number < INT32_MAX / 10; cursor->at++)
        number = (number < 0 ? 0 : number * 10) + (*cursor->at - '0');
    return number;
}

static int64_t read_binary(struct cursor *cursor, bool wide)
{
    if (cursor->end - cursor->at < 1 + wide)
        return -1;
    int64_t number = *cursor->at++;
    return wide ? number << 8 | *cursor->at++ : number;
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    struct cursor cursor = {(const uint8_t *)file->data + 2, (const uint8_t *)file->data + file->size};
    bool binary = file->data[1] >= '5', grey = strchr("25", file->data[1]);
    int64_t width = read_number(&cursor), height = read_number(&cursor), most = read_number(&cursor);
    if (most < 1 || most > UINT16_MAX || cursor.at++ == cursor.end)
        return codec_damaged("PPM", "its header is not a width, a height and a largest value", err);
    bool wide = most > UINT8_MAX;
    if (!image_allocate(out, width, height, wide ? IMAGE_16_BIT : IMAGE_8_BIT, err))
        return false;
    out->opaque = true;
    int64_t full = wide ? UINT16_MAX : UINT8_MAX, value = 0;
    for (size_t i = 0; i < image_area(out) * 4; i++) {
        if (i % 4 == 3)
            value = most;
        else if (i % 4 == 0 || !grey)
            value = binary ? read_binary(&cursor, wide) : read_number(&cursor);
        if (value < 0 || value > most)
            return codec_damaged("PPM", cursor.end - cursor.at < 2 ? "the file ends early" : "a value is invalid", err);
        int64_t level = most == full ? value : (value * full + most / 2) / most;
        if (wide)
            out->shorts[i] = (uint16_t)level;
        else
            out->pixels[i] = (uint8_t)level;
    }
    return true;
}

/* A binary file may hold one image after another. This gives those after the first; none if there are none. */
static struct buffer after_first(const struct buffer *file)
{
    struct cursor cursor = {(const uint8_t *)file->data + 2, (const uint8_t *)file->data + file->size};
    int64_t width = read_number(&cursor), height = read_number(&cursor), most = read_number(&cursor);
    if (file->data[1] < '5' || width < 1 || height < 1 || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE)
        return (struct buffer){0};
    int64_t size = 1 + width * height * (file->data[1] == '5' ? 1 : 3) * (most > UINT8_MAX ? 2 : 1);
    if (size >= cursor.end - cursor.at)
        return (struct buffer){0};
    cursor.at += size;
    while (cursor.at < cursor.end && isspace(*cursor.at))
        cursor.at++;
    struct buffer rest = {(char *)cursor.at, (size_t)(cursor.end - cursor.at)};
    return codec_of(&rest) == &codec_pnm ? rest : (struct buffer){0};
}

static size_t count_frames(const struct buffer *file)
{
    size_t count = 0;
    for (struct buffer rest = *file; rest.size; rest = after_first(&rest))
        count++;
    return count > 1 ? count : 0;
}

static bool next_frame(struct animation *animation, struct error *err)
{
    struct buffer *rest = animation->state = animation->state ? animation->state : memory_zeroed(1, sizeof *rest);
    *rest = animation->done ? after_first(rest) : *animation->file;
    return rest->size ? decode(rest, &animation->canvas, err) : codec_damaged("PPM", "the file ends early", err);
}

const struct codec codec_pnm = {
    .name = "PPM",
    .extensions = ".ppm .pgm .pnm",
    .decode = decode,
    .count_frames = count_frames,
    .next_frame = next_frame,
    .free_state = free,
};
