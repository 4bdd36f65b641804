/* GIF, as browsers show it. stb_image gives the frames only all at once, and giflib does not compose them. */
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "image/codec.h"

enum { HEADER_SIZE = 13, HEADER_FLAGS = 10, DESCRIPTOR_SIZE = 10, CONTROL_SIZE = 4 };
enum { EXTENSION = 0x21, FRAME = 0x2c, TRAILER = 0x3b, CONTROL = 0xf9, INTERLACED = 0x40 };
enum { DISPOSE_CLEAR = 2, DISPOSE_RESTORE = 3 };
enum { LONGEST_CODE = 12, CODES = 1 << LONGEST_CODE, NO_INDEX = -1 };

struct gif_frame {
    size_t end; /* where the next block starts; 0 before the first frame */
    struct rect area;
    const uint8_t *palette, *data; /* `data` is the size of a code, and then sub-blocks */
    int colours, clear_index, disposal;
    int delay; /* in hundredths of a second */
    bool interlaced;
};

static int palette_colours(uint8_t flags)
{
    return flags & 0x80 ? 2 << (flags & 7) : 0;
}

/* Past the end of the file, if they are cut short. */
static size_t skip_sub_blocks(const struct buffer *file, size_t at)
{
    while (at < file->size && file->data[at])
        at += 1U + (uint8_t)file->data[at];
    return at + 1;
}

enum step { STEP_FRAME, STEP_END, STEP_NO_TRAILER, STEP_DAMAGE };

static enum step step_to_frame(const struct buffer *file, struct gif_frame *frame)
{
    const uint8_t *bytes = (const uint8_t *)file->data;
    if (file->size < HEADER_SIZE)
        return STEP_DAMAGE;
    struct gif_frame next = {
        .palette = bytes + HEADER_SIZE, .colours = palette_colours(bytes[HEADER_FLAGS]), .clear_index = NO_INDEX};
    size_t at = frame->end ? frame->end : HEADER_SIZE + 3 * (size_t)next.colours;
    while (at < file->size && (bytes[at] == EXTENSION || !bytes[at])) { /* some writers leave stray zeros */
        if (bytes[at] && at + 3 + CONTROL_SIZE < file->size && bytes[at + 1] == CONTROL &&
            bytes[at + 2] >= CONTROL_SIZE) {
            int disposal = bytes[at + 3] >> 2 & 7;
            next.disposal = disposal == 4 ? DISPOSE_RESTORE : disposal; /* as early writers read the specification */
            next.delay = bytes_u16(bytes + at + 4);
            next.clear_index = bytes[at + 3] & 1 ? bytes[at + 6] : NO_INDEX;
        }
        at = bytes[at] ? skip_sub_blocks(file, at + 2) : at + 1;
    }
    if (at < file->size && bytes[at] == TRAILER)
        return STEP_END;
    if (at + DESCRIPTOR_SIZE > file->size || bytes[at] != FRAME)
        return at == frame->end && (at == file->size || bytes[at] != FRAME) ? STEP_NO_TRAILER : STEP_DAMAGE;
    const uint8_t *box = bytes + at + 1, flags = bytes[at + DESCRIPTOR_SIZE - 1];
    next.area = (struct rect){bytes_u16(box), bytes_u16(box + 2), bytes_u16(box + 4), bytes_u16(box + 6)};
    next.interlaced = flags & INTERLACED;
    at += DESCRIPTOR_SIZE;
    if (palette_colours(flags)) {
        next.palette = bytes + at;
        next.colours = palette_colours(flags);
        at += 3 * (size_t)next.colours;
    }
    next.end = skip_sub_blocks(file, at + 1);
    if (next.end > file->size)
        return STEP_DAMAGE;
    next.data = bytes + at;
    *frame = next;
    return STEP_FRAME;
}

/* A damaged frame counts, so that an animation which is cut in its second is not taken for a still. */
static size_t count_frames(const struct buffer *file)
{
    struct gif_frame frame = {0};
    size_t count = 0;
    enum step step;
    while ((step = step_to_frame(file, &frame)) == STEP_FRAME)
        count++;
    count += step == STEP_DAMAGE || (step == STEP_NO_TRAILER && count > 1);
    return count > 1 ? count : 0;
}

static bool read_delays(const struct buffer *file, double *seconds, size_t count)
{
    struct gif_frame frame = {0};
    for (size_t i = 0; i < count; i++) {
        if (step_to_frame(file, &frame) != STEP_FRAME)
            return false;
        seconds[i] = frame.delay > 1 ? frame.delay / 100.0 : CODEC_DEFAULT_DELAY;
    }
    return true;
}

struct bits {
    const uint8_t *next;
    int left; /* bytes in this sub-block */
    uint32_t held;
    int count;
};

/* -1 at the end of the sub-blocks. */
static int read_code(struct bits *bits, int width)
{
    for (; bits->count < width; bits->count += 8, bits->left--) {
        if (!bits->left && !(bits->left = *bits->next++))
            return -1;
        bits->held |= (uint32_t)*bits->next++ << bits->count;
    }
    int code = (int)(bits->held & ((1U << width) - 1));
    bits->held >>= width;
    bits->count -= width;
    return code;
}

/* Each of LZW's strings has been written before, so the table holds only where. False unless `size` indices come. */
static bool expand(const uint8_t *data, uint8_t *out, size_t size)
{
    if (*data < 1 || *data >= LONGEST_CODE)
        return false;
    struct span {
        uint32_t start, length;
    } table[CODES], last = {0};
    struct bits bits = {data + 1};
    const int clear = 1 << *data, first = clear + 2;
    int known = first, width = *data + 1;
    for (size_t at = 0; at < size;) {
        int code = read_code(&bits, width);
        if (code == clear) {
            known = first;
            width = *data + 1;
            last.length = 0;
            continue;
        }
        if (last.length && known < CODES)
            table[known++] = (struct span){last.start, last.length + 1};
        if (code < 0 || code == clear + 1 || code >= known)
            return false;
        width += known >= 1 << width && width < LONGEST_CODE;
        last = (struct span){(uint32_t)at, code < clear ? 1 : table[code].length};
        for (uint32_t i = 0; i < last.length && at < size; i++)
            out[at++] = code < clear ? (uint8_t)code : out[table[code].start + i];
    }
    return true;
}

static void paint(const struct gif_frame *frame, const uint8_t *indices, struct image *canvas)
{
    static const int passes[][2] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0, 1}}; /* the first row, and the step */
    uint8_t colours[UINT8_MAX + 1][4] = {0};
    for (int i = 0; i <= UINT8_MAX; i++) {
        if (i < frame->colours)
            memcpy(colours[i], frame->palette + 3 * (size_t)i, 3);
        else
            memset(colours[i], i, 3); /* a file need have no palette */
        colours[i][3] = UINT8_MAX;
    }
    const struct rect area = frame->area;
    for (int pass = frame->interlaced ? 0 : 4; pass < (frame->interlaced ? 4 : 5); pass++)
        for (int y = passes[pass][0]; y < area.height; y += passes[pass][1], indices += area.width)
            for (int x = 0; area.y + y < canvas->height && x < area.width && area.x + x < canvas->width; x++)
                if (indices[x] != frame->clear_index)
                    memcpy(image_at(canvas, area.x + x, area.y + y), colours[indices[x]], 4);
}

static bool damaged(struct error *err)
{
    return codec_damaged("GIF", "its data is cut short or invalid", err);
}

static bool draw_frame(const struct gif_frame *frame, struct image *canvas, struct error *err)
{
    size_t size = (size_t)frame->area.width * (size_t)frame->area.height;
    if (!size)
        return true;
    struct image room = {0}; /* an index is a quarter of a pixel */
    bool ok = image_check_size(frame->area.width, frame->area.height, err) &&
              image_resize(&room, (frame->area.width + 3) / 4, frame->area.height, err) &&
              (expand(frame->data, room.pixels, size) || damaged(err));
    if (ok)
        paint(frame, room.pixels, canvas);
    image_finish(&room);
    return ok;
}

/* It starts clear, whatever the background's index, and grows to hold the first frame. */
static bool make_canvas(const struct buffer *file, struct rect first, struct image *canvas, struct error *err)
{
    int width = bytes_u16(file->data + 6), height = bytes_u16(file->data + 8);
    int right = first.x + first.width, bottom = first.y + first.height;
    if (!image_resize(canvas, right > width ? right : width, bottom > height ? bottom : height, err))
        return false;
    memset(canvas->pixels, 0, image_bytes(canvas));
    canvas->opaque = false;
    return true;
}

static bool decode(const struct buffer *file, struct image *out, struct error *err)
{
    struct gif_frame frame = {0};
    return (step_to_frame(file, &frame) == STEP_FRAME || damaged(err)) && make_canvas(file, frame.area, out, err) &&
           draw_frame(&frame, out, err);
}

struct player {
    struct gif_frame frame; /* the last */
    struct image before;    /* the canvas without it, if that is to be restored */
};

static bool next_frame(struct animation *animation, struct error *err)
{
    struct image *canvas = &animation->canvas;
    struct player *player = animation->state = animation->state ? animation->state : memory_zeroed(1, sizeof *player);
    struct gif_frame *frame = &player->frame;
    if (frame->disposal == DISPOSE_CLEAR)
        image_fill(canvas, rect_intersect(frame->area, (struct rect){0, 0, canvas->width, canvas->height}),
                   (uint8_t[4]){0});
    else if (frame->disposal == DISPOSE_RESTORE)
        image_paste(canvas, &player->before, 0, 0);
    if (step_to_frame(animation->file, frame) != STEP_FRAME)
        return damaged(err);
    if (!animation->done && !make_canvas(animation->file, frame->area, canvas, err))
        return false;
    if (frame->disposal == DISPOSE_RESTORE) {
        if (!image_resize(&player->before, canvas->width, canvas->height, err))
            return false;
        image_paste(&player->before, canvas, 0, 0);
    }
    return draw_frame(frame, canvas, err);
}

static void free_state(void *state)
{
    image_finish(&((struct player *)state)->before);
    free(state);
}

const struct codec codec_gif = {
    .name = "GIF",
    .extensions = ".gif",
    .decode = decode,
    .count_frames = count_frames,
    .read_delays = read_delays,
    .next_frame = next_frame,
    .free_state = free_state,
};
