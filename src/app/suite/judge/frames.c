#include "app/suite/judge/frames.h"

#include <math.h>
#include <stdlib.h>

#include "app/suite/judge/regions.h"
#include "app/suite/report/images.h"
#include "base/digest.h"
#include "compare/diff.h"
#include "compare/range.h"
#include "compare/walk.h"
#include "image/encode.h"

/* Bytes of text. The worst frame has a limit of its own, which stays under that of a browser's strings. */
#define MOST_FOR_FRAMES (32 * MEBIBYTE)
#define MOST_FOR_WORST (192 * MEBIBYTE)

enum { KINDS = 3, DIFF = 2, DIFFERING_SHARES = 8 };

struct stored {
    struct digest digest; /* zeroed for none */
    size_t index;
};

struct writer {
    const struct pair *pair;
    struct buffer *pictures, frames;
    size_t picture_count, frame_count, worst;
    size_t bytes_left, shares_left, next_differing;
    struct stored last[KINDS], now[KINDS]; /* a picture that repeats one of these is not stored again */
    bool has_range;
    struct range range;
    struct error *err;
};

bool frames_are_needed(const struct pair *pair)
{
    return walk_count(pair) > 1 ||
           range_applies((struct image[]){*side_image(&pair->sides[0]), *side_image(&pair->sides[1])});
}

static bool append_png(struct writer *writer, const struct image *image)
{
    struct buffer png = {0};
    bool ok = image_encode(image, &(struct encode_options){COMPRESSION_FAST}, &png, writer->err);
    report_append_base64(writer->pictures, "", &png);
    buffer_finish(&png);
    return ok;
}

static bool append_floats(struct writer *writer, const struct image *image)
{
    struct image half = {0};
    bool ok = image_allocate(&half, image->width, image->height, IMAGE_16_BIT, writer->err);
    for (int shift = 16; ok && shift >= 0; shift -= 16) {
        for (size_t i = 0; i < 4 * image_area(image); i++) {
            union {
                float value;
                uint32_t bits;
            } number = {image->floats[i]};
            half.shorts[i] = (uint16_t)(number.bits >> shift);
        }
        buffer_puts(writer->pictures, shift ? "" : ",");
        ok = append_png(writer, &half);
    }
    image_finish(&half);
    return ok;
}

static bool store(struct writer *writer, int kind, const struct image *image)
{
    const int shape[] = {image->width, image->height, (int)image->format};
    struct stored *stored = &writer->now[kind];
    *stored = (struct stored){digest_add(digest_of(shape, sizeof shape), image->data, image_bytes(image))};
    for (int i = 0; i < KINDS + kind; i++) {
        const struct stored *other = i < KINDS ? &writer->last[i] : &writer->now[i - KINDS];
        if (digest_equal(other->digest, stored->digest)) {
            *stored = *other;
            return true;
        }
    }
    stored->index = writer->picture_count++;
    buffer_puts(writer->pictures, stored->index ? ",[" : "[");
    bool ok = image->format == IMAGE_FLOAT ? append_floats(writer, image) : append_png(writer, image);
    buffer_puts(writer->pictures, "]");
    return ok;
}

static bool store_shrunk(struct writer *writer, const struct image images[KINDS], int step)
{
    bool ok = true;
    for (int kind = 0; ok && kind < KINDS; kind++) {
        struct image small = {0};
        writer->now[kind] = (struct stored){0};
        if (images[kind].data)
            ok = (step == 1 ||
                  (kind == DIFF ? diff_shrink : image_subsample)(&images[kind], step, &small, writer->err)) &&
                 store(writer, kind, step == 1 ? &images[kind] : &small);
        image_finish(&small);
    }
    return ok;
}

/* Returns the step at which they fit, or 0 on failure. None is shrunk past telling what it shows. */
static int store_within(struct writer *writer, const struct image images[KINDS], size_t allowed)
{
    enum { SMALLEST_SIDE = 32 };
    size_t start = writer->pictures->size, count = writer->picture_count;
    int most = 1;
    for (int kind = 0; kind < KINDS; kind++)
        most = (int)fmax(most, fmax(images[kind].width, images[kind].height) / SMALLEST_SIDE);
    for (int step = 1; store_shrunk(writer, images, step);) {
        size_t size = writer->pictures->size - start;
        if (size <= allowed || step == most)
            return step;
        step = (int)fmin(most, ceil(step * sqrt((double)size / fmax((double)allowed, 1))));
        buffer_truncate(writer->pictures, start);
        writer->picture_count = count;
    }
    return 0;
}

/* A frame that differs gets more of the room that is left, and what one does not use goes to those after it. */
static size_t take_share(struct writer *writer, const struct walk_step *step)
{
    const struct pair *pair = writer->pair;
    bool differs = step->level == pair->level && writer->next_differing < pair->differing.count &&
                   pair->differing.items[writer->next_differing] == step->frame;
    size_t shares = differs ? DIFFERING_SHARES : 1, bytes = writer->bytes_left / writer->shares_left * shares;
    writer->next_differing += differs;
    writer->shares_left -= shares;
    return bytes;
}

static void append_regions(const struct walk_step *step, const struct comparison *comparison, struct buffer *out)
{
    struct arena arena = {0};
    struct test_result found = {&arena};
    regions_find(comparison, step->images, &found);
    buffer_puts(out, ",\"regions\":[");
    for (size_t i = 0; i < found.regions.count; i++) {
        const struct rect *box = &found.regions.items[i];
        buffer_printf(out, "%s[%d,%d,%d,%d]", i ? "," : "", box->x, box->y, box->width, box->height);
    }
    buffer_puts(out, "]");
    arena_finish(&arena);
}

/* `comparison` is optional. */
static void append_frame(struct writer *writer, const struct walk_step *step, const struct comparison *comparison,
                         const struct image images[KINDS], int shrinking)
{
    static const char *const names[KINDS] = {"expected", "actual", "diff"};
    struct buffer *out = &writer->frames;
    const char *state = !comparison || !comparison->match || !step->has[0] || !step->has[1] ? "differs"
                        : comparison->differing                                             ? "changed"
                                                                                            : "same";
    buffer_printf(out, "%s{\"level\":%d,\"frame\":%zu,\"state\":\"%s\",\"step\":%d,\"sizes\":[",
                  writer->frame_count++ ? "," : "", step->level, step->frame, state, shrinking);
    for (int kind = 0; kind < KINDS; kind++)
        buffer_printf(out, "[%d,%d]%s", images[kind].width, images[kind].height, kind == DIFF ? "]" : ",");
    for (int kind = 0; kind < KINDS; kind++) {
        if (images[kind].data)
            buffer_printf(out, ",\"%s\":%zu", names[kind], writer->now[kind].index);
        writer->last[kind] = writer->now[kind];
    }
    if (comparison)
        append_regions(step, comparison, out);
    buffer_puts(out, "}");
}

static void widen_range(struct writer *writer, const struct image images[2])
{
    if (!range_applies(images))
        return;
    struct range range = range_fit(images, pair_is_of_ids(writer->pair));
    if (!writer->has_range)
        writer->range = range;
    range_join(&writer->range, &range);
    writer->has_range = true;
}

static bool add_frame(void *user, const struct walk_step *step)
{
    struct writer *writer = user;
    const struct pair *pair = writer->pair;
    bool is_worst = step->level == pair->level && step->frame == pair->frame;
    bool compared = pair->compared && step->images[0].data && step->images[1].data;
    struct comparison own = {0};
    if (compared && !is_worst)
        pair_compare_again(pair, step->images, step->level, &own);
    const struct comparison *comparison = !compared ? NULL : is_worst ? &pair->comparison : &own;
    struct image images[KINDS] = {0};
    for (int side = 0; side < 2; side++)
        images[side] = step->has[side] ? step->images[side] : images[side];
    widen_range(writer, images);
    size_t start = writer->pictures->size, share = take_share(writer, step);
    int shrinking = !compared || diff_draw(&step->images[0], comparison, &images[DIFF], writer->err)
                        ? store_within(writer, images, is_worst ? MOST_FOR_WORST : share)
                        : 0;
    size_t used = is_worst ? 0 : writer->pictures->size - start;
    writer->bytes_left -= used < writer->bytes_left ? used : writer->bytes_left;
    writer->worst = is_worst ? writer->frame_count : writer->worst;
    append_frame(writer, step, comparison, images, shrinking);
    image_finish(&images[DIFF]);
    comparison_finish(&own);
    return shrinking > 0;
}

static void append_range(const struct range *range, struct buffer *out)
{
    static const char *const scales[] = {"levels", "light", "numbers"};
    buffer_printf(out, ",\"range\":{\"scale\":\"%s\",\"low\":%.9g,\"high\":%.9g", scales[range->scale], range->low,
                  range->high);
    if (range->least <= range->most)
        buffer_printf(out, ",\"least\":%.9g,\"most\":%.9g", range->least, range->most);
    buffer_puts(out, "}");
}

bool frames_encode(const struct pair *pair, struct buffer *out, struct error *err)
{
    struct writer writer = {pair, out, .bytes_left = MOST_FOR_FRAMES, .err = err,
                            .shares_left = walk_count(pair) + (DIFFERING_SHARES - 1) * pair->differing.count};
    buffer_puts(out, "{\"pictures\":[");
    bool ok = walk_pair(pair, add_frame, &writer);
    buffer_printf(out, "],\"worst\":%zu,\"frames\":[%s]", writer.worst, buffer_text(&writer.frames));
    if (writer.has_range)
        append_range(&writer.range, out);
    buffer_puts(out, "}");
    buffer_finish(&writer.frames);
    return ok;
}
