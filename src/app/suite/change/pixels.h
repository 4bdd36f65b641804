/* Two pictures of one size as premultiplied levels, with samples of where they differ. */
#pragma once

#include "compare/mark.h"
#include "compare/pixel.h"

enum { PIXELS_BEFORE, PIXELS_AFTER };

struct spot {
    int x, y;
};

struct spots {
    struct spot *items;
    size_t count;
};

/* Any first few of these are spread evenly, and keep in step with no row. */
static inline struct spot spots_pick(const struct spots *spots, size_t index)
{
    return spots->items[(uint64_t)(uint32_t)((index + 1) * 0x9e3779b9U) * spots->count >> 32];
}

struct pixels {
    struct image sides[2];
    bool owned[2];
    const uint8_t *marks; /* an enum mark for each pixel */

    size_t changed, drawn; /* pixels; the latter are those that changed or are not the backdrop */
    size_t faults;
    uint64_t sum; /* of the deltas */
    int most;

    /* The earlier picture's commonest colour, if that covers much of it, and what most of that became. */
    bool has_backdrop;
    uint8_t backdrop[2][4];

    /* A colour that has newly covered an area, as a NaN or a missing texture does. */
    bool has_fill;
    uint8_t fill[4];

    struct spots all;     /* spread over the picture */
    struct spots changes; /* spread over the changed pixels, but for those that became the fill */
};

void pixels_init(struct pixels *pixels, const struct image pictures[2], const uint8_t *marks);
void pixels_finish(struct pixels *pixels);

static inline const uint8_t *pixels_at(const struct pixels *pixels, int side, struct spot at)
{
    return pixels->sides[side].pixels + ((size_t)at.y * (size_t)pixels->sides->width + (size_t)at.x) * 4;
}

static inline bool pixels_hold(const struct pixels *pixels, struct spot at)
{
    return at.x >= 0 && at.y >= 0 && at.x < pixels->sides->width && at.y < pixels->sides->height;
}

static inline enum mark pixels_mark(const struct pixels *pixels, struct spot at)
{
    return pixels->marks[(size_t)at.y * (size_t)pixels->sides->width + (size_t)at.x];
}

/* 0 where the picture is ignored. */
static inline int pixels_delta(const struct pixels *pixels, struct spot at)
{
    enum mark mark = pixels_mark(pixels, at);
    return mark == MARK_SAME || mark == MARK_IGNORED
               ? 0
               : pixel_delta(pixels_at(pixels, PIXELS_BEFORE, at), pixels_at(pixels, PIXELS_AFTER, at));
}

static inline bool pixels_were_backdrop(const struct pixels *pixels, struct spot at)
{
    return pixels->has_backdrop && pixel_delta(pixels_at(pixels, PIXELS_BEFORE, at), pixels->backdrop[0]) == 0;
}

/* How far a colour lies outside the range of the 3x3 block round a pixel. */
int pixels_outside_block(const struct pixels *pixels, int side, struct spot at, const uint8_t colour[4]);
