/* An APNG's frames. Each is made a still, decoded, and laid on the canvas. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "image/png/chunk.h"
#include "image/png/read.h"

enum { HEADER_SIZE = 13, CONTROL_SIZE = 26, SEQUENCE_SIZE = 4 };
enum { DISPOSE_NONE, DISPOSE_CLEAR, DISPOSE_RESTORE };

struct player {
    struct chunk control; /* of the last frame */
    struct rect area;
    struct image frame, before; /* `before` is the canvas without that frame, if it is to be restored */
};

size_t apng_count_frames(const struct buffer *file)
{
    /* A still's pixels are most of its bytes, and chunk_next would take their checksum. */
    struct chunk chunk = {0};
    while (!chunk_next_is(file, &chunk, "IDAT") && chunk_next(file, &chunk))
        if (text_equal(chunk.type, "acTL") && chunk.size >= 4)
            return png_get_uint_32((const uint8_t *)chunk.data);
    return 0;
}

bool apng_read_delays(const struct buffer *file, double *seconds, size_t count)
{
    enum { DELAY_AT = 20 };
    size_t found = 0, sequence = 0;
    struct chunk chunk = {0};
    while (!text_equal(chunk.type, "IEND") && chunk_next(file, &chunk)) {
        if ((text_equal(chunk.type, "fcTL") || text_equal(chunk.type, "fdAT")) &&
            (chunk.size < SEQUENCE_SIZE || png_get_uint_32((const uint8_t *)chunk.data) != sequence++))
            return false;
        if (!text_equal(chunk.type, "fcTL") || chunk.size != CONTROL_SIZE || found++ >= count)
            continue;
        const uint8_t *delay = (const uint8_t *)chunk.data + DELAY_AT;
        double top = png_get_uint_16(delay), bottom = png_get_uint_16(delay + 2);
        seconds[found - 1] = top ? top / (bottom ? bottom : 100) : CODEC_DEFAULT_DELAY;
    }
    return found == count && text_equal(chunk.type, "IEND");
}

/* Makes a still of the frame that `control` starts, so that the usual readers take it. */
static void extract(const struct buffer *file, const struct chunk *header, struct chunk control, struct buffer *out)
{
    char resized[HEADER_SIZE];
    memcpy(resized, header->data, HEADER_SIZE);
    memcpy(resized, control.data + SEQUENCE_SIZE, 8);
    buffer_append(out, PNG_SIGNATURE_BYTES, PNG_SIGNATURE_SIZE);
    chunk_append(out, "IHDR", resized, HEADER_SIZE);
    for (struct chunk chunk = *header; !chunk_next_is(file, &chunk, "IDAT") && chunk_next(file, &chunk);)
        if (text_equal(chunk.type, "PLTE") || text_equal(chunk.type, "tRNS"))
            chunk_append(out, chunk.type, chunk.data, chunk.size);
    for (struct chunk chunk = control; chunk_next(file, &chunk) && !text_equal(chunk.type, "fcTL");) {
        if (text_equal(chunk.type, "IDAT"))
            chunk_append(out, "IDAT", chunk.data, chunk.size);
        else if (text_equal(chunk.type, "fdAT") && chunk.size > SEQUENCE_SIZE)
            chunk_append(out, "IDAT", chunk.data + SEQUENCE_SIZE, chunk.size - SEQUENCE_SIZE);
    }
    chunk_append(out, "IEND", "", 0);
}

static void blend_over(struct image *canvas, const struct image *frame, struct rect area)
{
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            float top[4], under[4];
            image_get(frame, x, y, top);
            image_get(canvas, area.x + x, area.y + y, under);
            float shown = under[3] * (1 - top[3]), alpha = top[3] + shown;
            for (int c = 0; alpha > 0 && c < 3; c++)
                under[c] = (top[c] * top[3] + under[c] * shown) / alpha;
            under[3] = alpha;
            image_set(canvas, area.x + x, area.y + y, under);
        }
    }
}

static bool find_control(const struct animation *animation, struct player *player, struct error *err)
{
    do {
        if (!chunk_next(animation->file, &player->control))
            return codec_damaged("APNG", "it has fewer frames than it declares", err);
    } while (!text_equal(player->control.type, "fcTL"));
    if (player->control.size != CONTROL_SIZE)
        return codec_damaged("APNG", "a frame's control chunk has the wrong size", err);
    int64_t box[4]; /* width, height, left, top */
    for (size_t i = 0; i < 4; i++)
        box[i] = png_get_uint_32((const uint8_t *)player->control.data + SEQUENCE_SIZE + 4 * i);
    if (box[0] + box[2] > animation->canvas.width || box[1] + box[3] > animation->canvas.height)
        return codec_damaged("APNG", "a frame lies outside the picture", err);
    player->area = (struct rect){(int)box[2], (int)box[3], (int)box[0], (int)box[1]};
    return true;
}

static int disposal(const struct player *player)
{
    return player->control.data ? player->control.data[CONTROL_SIZE - 2] : DISPOSE_NONE;
}

static bool start(struct animation *animation, const struct chunk *header, struct error *err)
{
    const uint8_t *bytes = (const uint8_t *)header->data;
    struct image *canvas = &animation->canvas;
    if (!image_allocate(canvas, png_get_uint_32(bytes), png_get_uint_32(bytes + 4),
                        bytes[8] == 16 ? IMAGE_16_BIT : IMAGE_8_BIT, err))
        return false;
    memset(canvas->data, 0, image_bytes(canvas));
    animation->state = memory_zeroed(1, sizeof(struct player));
    return true;
}

bool apng_next_frame(struct animation *animation, struct error *err)
{
    struct image *canvas = &animation->canvas;
    struct chunk header = {0};
    if (!chunk_next(animation->file, &header) || !text_equal(header.type, "IHDR") || header.size != HEADER_SIZE)
        return codec_damaged("APNG", "it has no header", err);
    if (!animation->state && !start(animation, &header, err))
        return false;
    struct player *player = animation->state;
    if (disposal(player) == DISPOSE_CLEAR)
        image_fill(canvas, player->area, (uint16_t[4]){0});
    else if (disposal(player) == DISPOSE_RESTORE)
        image_paste(canvas, &player->before, 0, 0);
    if (!find_control(animation, player, err) ||
        (disposal(player) == DISPOSE_RESTORE && !image_convert(canvas, canvas->format, &player->before, err)))
        return false;
    struct buffer still = {0};
    extract(animation->file, &header, player->control, &still);
    bool ok = still_png_decode(&still, &player->frame, err);
    buffer_finish(&still);
    if (!ok)
        return false;
    if (player->control.data[CONTROL_SIZE - 1])
        blend_over(canvas, &player->frame, player->area);
    else
        image_paste(canvas, &player->frame, player->area.x, player->area.y);
    canvas->opaque = player->frame.opaque && image_area(&player->frame) == image_area(canvas);
    return true;
}

void apng_free_state(void *state)
{
    struct player *player = state;
    image_finish(&player->frame);
    image_finish(&player->before);
    free(player);
}
