#include "app/suite/change/pixels.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "compare/range.h"
#include "image/colour.h"

enum { MOST_SAMPLES = 4096, FILL_DELTA = 24, FILL_VARIETY = 12, FILL_TRIES = 4 };

/* Past 1, light rises by its logarithm, so that depths and bright lights keep their order. */
static float encode(float value)
{
    float size = fabsf(value);
    return copysignf(size <= 1 ? colour_from_linear(size) : 1 + logf(size), value);
}

/* The encoded values that are spread over the levels. They are whole, so that like pictures have one scale. */
struct span {
    float low, high;
};

static struct span span_of(const struct image pictures[2])
{
    const float slack = 0.01F;
    float low = 0, high = 1;
    for (const struct image *image = pictures; image < pictures + 2; image++) {
        for (size_t i = 0; image->format == IMAGE_FLOAT && i < image_area(image) * 4; i++) {
            float value = isfinite(image->floats[i]) ? image->floats[i] : 0;
            low = MIN(low, value);
            high = MAX(high, value);
        }
    }
    return (struct span){floorf(encode(low) + slack), ceilf(encode(high) - slack)};
}

static bool has_levels(const struct image *image, struct span span)
{
    return image->format == IMAGE_8_BIT && span.low == 0 && span.high == 1;
}

static struct image to_levels(const struct image *image, struct span span)
{
    struct image out = {image->width, image->height, .pixels = memory_resize(NULL, image_area(image), 4)};
    bool is_float = image->format == IMAGE_FLOAT, is_plain = has_levels(image, span);
    for (size_t i = 0; is_plain && i < image_area(image) * 4; i++)
        out.pixels[i] =
            (uint8_t)(i % 4 == 3 ? image->pixels[i] : (image->pixels[i] * image->pixels[i | 3] + 127) / 255);
    for (int y = 0; !is_plain && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float rgba[4];
            image_get(image, x, y, rgba);
            float cover = is_float && !(rgba[3] > 0 && rgba[3] < 1) ? 1 : rgba[3];
            for (int c = 0; c < 3; c++)
                rgba[c] = ((is_float ? encode(rgba[c]) : rgba[c]) * cover - span.low) / (span.high - span.low);
            image_set(&out, x, y, rgba);
        }
    }
    return out;
}

/* Takes one pixel from each run of `step`, at a place that keeps in step with no pattern. */
static bool is_sampled(size_t index, size_t step, size_t *next)
{
    if (index != *next)
        return false;
    size_t run = index / step + 1;
    *next = run * step + (size_t)((run * 0x9e3779b97f4a7c15U) >> 33) % step;
    return true;
}

static void take_samples(struct pixels *pixels)
{
    const struct image *image = pixels->sides;
    size_t step = image_area(image) / MOST_SAMPLES + 1, index = 0, next = 0;
    for (struct spot at = {0}; at.y < image->height; at.y++) {
        for (at.x = 0; at.x < image->width; at.x++, index++) {
            int delta = pixels_delta(pixels, at);
            pixels->changed += delta > 0;
            pixels->faults += pixels->marks[index] == MARK_FAULT;
            pixels->sum += (uint64_t)delta;
            pixels->most = MAX(pixels->most, delta);
            if (is_sampled(index, step, &next) && pixels->marks[index] != MARK_IGNORED)
                *ARRAY_PUSH(pixels->all.items, pixels->all.count) = at;
        }
    }
    step = pixels->changed / MOST_SAMPLES + 1;
    index = next = 0;
    for (struct spot at = {0}; pixels->changed && at.y < image->height; at.y++)
        for (at.x = 0; at.x < image->width; at.x++)
            if (pixels_delta(pixels, at) && is_sampled(index++, step, &next))
                *ARRAY_PUSH(pixels->changes.items, pixels->changes.count) = at;
}

/* Counts colours in a table that has room for every sample. */
struct tally {
    struct {
        uint32_t colour, count;
    } slots[2 * MOST_SAMPLES];
    uint8_t commonest[4];
    size_t most;
};

static void tally_add(struct tally *tally, const uint8_t pixel[4])
{
    uint32_t colour;
    memcpy(&colour, pixel, sizeof colour);
    size_t i = ((colour * 0x9e3779b97f4a7c15U) >> 40) % COUNT_OF(tally->slots);
    while (tally->slots[i].count && tally->slots[i].colour != colour)
        i = (i + 1) % COUNT_OF(tally->slots);
    tally->slots[i].colour = colour;
    if (++tally->slots[i].count > tally->most) {
        tally->most = tally->slots[i].count;
        memcpy(tally->commonest, pixel, 4);
    }
}

/* Nothing may be added afterwards. */
static void tally_drop_commonest(struct tally *tally)
{
    uint32_t dropped;
    memcpy(&dropped, tally->commonest, sizeof dropped);
    tally->most = 0;
    for (size_t i = 0; i < COUNT_OF(tally->slots); i++) {
        if (tally->slots[i].colour == dropped)
            tally->slots[i].count = 0;
        if (tally->slots[i].count > tally->most) {
            tally->most = tally->slots[i].count;
            memcpy(tally->commonest, &tally->slots[i].colour, 4);
        }
    }
}

static void find_backdrop(struct pixels *pixels)
{
    struct tally *tallies = memory_zeroed(2, sizeof *tallies);
    const struct spots *all = &pixels->all;
    for (size_t i = 0; i < all->count; i++)
        tally_add(&tallies[0], pixels_at(pixels, PIXELS_BEFORE, all->items[i]));
    pixels->has_backdrop = tallies[0].most * 8 > all->count;
    memcpy(pixels->backdrop[0], tallies[0].commonest, 4);
    size_t drawn = 0;
    for (size_t i = 0; i < all->count; i++) {
        bool was_backdrop = pixels_were_backdrop(pixels, all->items[i]);
        if (was_backdrop)
            tally_add(&tallies[1], pixels_at(pixels, PIXELS_AFTER, all->items[i]));
        drawn += !was_backdrop || pixels_delta(pixels, all->items[i]);
    }
    memcpy(pixels->backdrop[1], tallies[1].commonest, 4);
    pixels->drawn = MAX(pixels->changed, drawn * image_area(pixels->sides) / MAX(all->count, 1));
    free(tallies);
}

/* Whether a pixel now has the colour of its neighbours. */
static bool is_flat(const struct pixels *pixels, struct spot at)
{
    struct pixel_range range = pixel_range(&pixels->sides[PIXELS_AFTER], at.x, at.y);
    return !pixel_delta(range.low, range.high);
}

static bool became(const struct pixels *pixels, struct spot at, const uint8_t colour[4])
{
    return !pixel_delta(pixels_at(pixels, PIXELS_AFTER, at), colour) && pixels_delta(pixels, at) > FILL_DELTA;
}

static int sum_of(const uint8_t pixel[4])
{
    return pixel[0] + pixel[1] + pixel[2];
}

/* Whether white or black took only the lightest or the darkest pixels, while the others went the same way. */
static bool is_clipping(const struct pixels *pixels, const uint8_t colour[4])
{
    int way = sum_of(colour) ? 1 : -1, least_taken = INT_MAX, most_left = INT_MIN, rise = 0;
    for (size_t i = 0; i < pixels->changes.count; i++) {
        struct spot at = pixels->changes.items[i];
        int level = way * sum_of(pixels_at(pixels, PIXELS_BEFORE, at));
        if (became(pixels, at, colour)) {
            least_taken = MIN(least_taken, level);
        } else if (pixel_delta(pixels_at(pixels, PIXELS_AFTER, at), colour)) {
            most_left = MAX(most_left, level);
            rise += way * sum_of(pixels_at(pixels, PIXELS_AFTER, at)) - level;
        }
    }
    return sum_of(colour) % (3 * UINT8_MAX) == 0 && least_taken >= most_left && rise > 0;
}

/* A colour that has only moved is lost in some places as it is gained in others, and one that is part of smooth shading
 * has no sharp border. A flat face may well take another flat colour, and an outline may give way to the backdrop. */
static bool is_fill(const struct pixels *pixels, const uint8_t colour[4])
{
    size_t gained = 0, lost = 0, flat = 0, sharp = 0;
    uint8_t low[4] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}, high[4] = {0};
    for (size_t i = 0; i < pixels->changes.count; i++) {
        struct spot at = pixels->changes.items[i];
        const uint8_t *before = pixels_at(pixels, PIXELS_BEFORE, at);
        lost += !pixel_delta(before, colour) && pixels_delta(pixels, at) > FILL_DELTA;
        if (!became(pixels, at, colour))
            continue;
        gained++;
        if (!is_flat(pixels, at)) {
            struct pixel_range range = pixel_range(&pixels->sides[PIXELS_AFTER], at.x, at.y);
            sharp += pixel_delta(range.low, range.high) > PIXEL_EDGE_CONTRAST;
            continue;
        }
        flat++;
        for (int c = 0; c < 4; c++) {
            low[c] = MIN(low[c], before[c]);
            high[c] = MAX(high[c], before[c]);
        }
    }
    bool is_pure = true, is_backdrop = pixels->has_backdrop && !pixel_delta(colour, pixels->backdrop[1]);
    for (int c = 0; c < 3; c++)
        is_pure &= colour[c] == 0 || colour[c] == UINT8_MAX;
    return gained > 4 * lost && 2 * sharp >= gained - flat && ((is_pure && !is_backdrop) || 2 * flat > gained) &&
           (is_pure || pixel_delta(low, high) > FILL_VARIETY) && !is_clipping(pixels, colour);
}

static void find_fill(struct pixels *pixels)
{
    struct tally *tally = memory_zeroed(1, sizeof *tally);
    struct spots *changes = &pixels->changes;
    bool backdrop_changed = pixels->has_backdrop && pixel_delta(pixels->backdrop[0], pixels->backdrop[1]);
    for (size_t i = 0; i < changes->count; i++) {
        struct spot at = changes->items[i];
        const uint8_t *after = pixels_at(pixels, PIXELS_AFTER, at);
        if (pixels_delta(pixels, at) > FILL_DELTA && is_flat(pixels, at) &&
            !(backdrop_changed && pixels_were_backdrop(pixels, at) && !pixel_delta(after, pixels->backdrop[1])))
            tally_add(tally, after);
    }
    for (int tries = 0; tries < FILL_TRIES && tally->most && !pixels->has_fill; tries++) {
        memcpy(pixels->fill, tally->commonest, 4);
        pixels->has_fill = is_fill(pixels, pixels->fill);
        tally_drop_commonest(tally);
    }
    free(tally);
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++)
        if (!pixels->has_fill || !became(pixels, changes->items[i], pixels->fill))
            changes->items[kept++] = changes->items[i];
    changes->count = kept;
}

/* With `copies`, it never borrows the pictures. */
static void take_pictures(struct pixels *pixels, const struct image pictures[2], const uint8_t *marks, bool copies)
{
    *pixels = (struct pixels){.marks = marks};
    struct span span = span_of(pictures);
    for (int side = 0; side < 2; side++) {
        const struct image *image = &pictures[side];
        pixels->owned[side] =
            copies || !has_levels(image, span) ||
            !(image->opaque || image_is_opaque(image, (struct rect){0, 0, image->width, image->height}));
        pixels->sides[side] = pixels->owned[side] ? to_levels(image, span) : *image;
    }
    take_samples(pixels);
}

/* Depths may change a great deal within a few levels. They are then measured as the report shows them. */
static void take_greys_as_shown(struct pixels *pixels, const struct image pictures[2])
{
    struct range range = range_fit(pictures, false);
    if (range.coloured)
        return;
    struct image shown[] = {range_show(&pictures[0], &range), range_show(&pictures[1], &range)};
    pixels_finish(pixels);
    take_pictures(pixels, shown, pixels->marks, true);
    image_finish(&shown[0]);
    image_finish(&shown[1]);
}

void pixels_init(struct pixels *pixels, const struct image pictures[2], const uint8_t *marks)
{
    take_pictures(pixels, pictures, marks, false);
    if (pixels->most < PIXEL_EDGE_CONTRAST && pictures[0].format != IMAGE_8_BIT && pictures[1].format != IMAGE_8_BIT)
        take_greys_as_shown(pixels, pictures);
    find_backdrop(pixels);
    find_fill(pixels);
}

void pixels_finish(struct pixels *pixels)
{
    for (int side = 0; side < 2; side++)
        if (pixels->owned[side])
            image_finish(&pixels->sides[side]);
    free(pixels->all.items);
    free(pixels->changes.items);
}

int pixels_outside_block(const struct pixels *pixels, int side, struct spot at, const uint8_t colour[4])
{
    return pixel_outside_range(&pixels->sides[side], at.x, at.y, colour);
}
