#include "app/suite/change/shift.h"

#include <math.h>

enum { REACH = 40, FEW = 12, MANY = 192, LARGEST_MISS = 48 };

static int miss(const struct pixels *pixels, struct spot before, struct spot after)
{
    int delta = pixel_delta(pixels_at(pixels, PIXELS_BEFORE, before), pixels_at(pixels, PIXELS_AFTER, after));
    return MIN(delta, LARGEST_MISS);
}

/* The mean miss at so many changed pixels. It looks both ways, since what has vanished matches any backdrop. */
static double cost_of(const struct pixels *pixels, struct spot by, size_t samples)
{
    const struct spots *spots = &pixels->changes;
    int sum = 0, count = 0, tried = 0;
    for (size_t i = 0; i < samples; i++, tried++) {
        struct spot at = spots_pick(spots, i), from = {at.x - by.x, at.y - by.y}, to = {at.x + by.x, at.y + by.y};
        if (pixels_hold(pixels, from) && pixels_hold(pixels, to)) {
            sum += miss(pixels, from, at) + miss(pixels, at, to);
            count++;
        }
    }
    return 3 * count > tried ? sum / (2.0 * count) : INFINITY;
}

struct search {
    const struct pixels *pixels;
    struct spot best;
    double cost, rough_cost; /* of the best, by many samples and by few */
};

/* A longer shift must be clearly better, since a pattern that repeats fits many. */
static bool try_shift(struct search *search, struct spot by, double share)
{
    double rough_cost = cost_of(search->pixels, by, FEW);
    if (!(rough_cost <= search->rough_cost * share + 0.5))
        return false;
    double cost = cost_of(search->pixels, by, MANY);
    if (!(cost < search->cost * share))
        return false;
    *search = (struct search){search->pixels, by, cost, rough_cost};
    return true;
}

static bool try_ring(struct search *search, struct spot centre, int radius, double share)
{
    bool found = false;
    for (int along = 0; along <= radius; along++) {
        for (int i = 0; i < 8; i++) {
            int first = i & 1 ? -radius : radius, second = i & 2 ? -along : along;
            if (!(i & 2 && !along) && !(i & 4 && along == radius))
                found |= try_shift(
                    search, (struct spot){centre.x + (i & 4 ? second : first), centre.y + (i & 4 ? first : second)},
                    share);
        }
    }
    return found;
}

/* Whether much has stayed that the shift would have changed. */
static bool leaves_much(const struct pixels *pixels, struct spot by)
{
    size_t changed = 0, stayed = 0;
    for (size_t i = 0; i < pixels->all.count; i++) {
        struct spot at = pixels->all.items[i], from = {at.x - by.x, at.y - by.y};
        if (pixels_delta(pixels, at))
            changed++;
        else if (pixels_hold(pixels, from))
            stayed += pixels_outside_block(pixels, PIXELS_BEFORE, from, pixels_at(pixels, PIXELS_AFTER, at)) >
                      PIXEL_EDGE_CONTRAST;
    }
    return 2 * stayed > changed;
}

bool shift_find(const struct pixels *pixels, struct shift *shift)
{
    const struct spot none = {0};
    const double unmoved = cost_of(pixels, none, MANY), good_enough = 0.25;
    struct search search = {pixels, none, unmoved, cost_of(pixels, none, FEW)};
    int reach = MIN(REACH, MAX(pixels->sides->width, pixels->sides->height) / 4);
    for (int radius = 1; radius <= reach && search.cost > good_enough; radius++)
        try_ring(&search, none, radius, radius > 2 + MAX(abs(search.best.x), abs(search.best.y)) ? 0.6 : 0.95);
    for (int i = 0; i < 4 * REACH && try_ring(&search, search.best, 1, 0.98);)
        i++;
    if (!(search.cost < 0.45 * unmoved) || leaves_much(pixels, search.best))
        return false;
    *shift = (struct shift){search.best, search.cost <= good_enough};
    static const struct spot lines[] = {{3, 0}, {0, 3}, {2, 2}, {2, -2}, {3, 1}, {3, -1}, {1, 3}, {1, -3}};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        shift->is_least |= cost_of(pixels, (struct spot){search.best.x + lines[i].x, search.best.y + lines[i].y},
                                   MANY) < search.cost + 0.3 * unmoved;
    return true;
}

int shift_residual(const struct pixels *pixels, const struct shift *shift, struct spot at)
{
    struct spot from = {at.x - shift->by.x, at.y - shift->by.y};
    const uint8_t *after = pixels_at(pixels, PIXELS_AFTER, at);
    bool is_fill = pixels->has_fill && !pixel_delta(after, pixels->fill);
    /* What has come in over the border is unknown. A shift that is not known in full may have brought in more. */
    int margin = is_fill ? 0 : shift->is_least ? 2 * MAX(abs(shift->by.x), abs(shift->by.y)) : 1;
    if (!pixels_delta(pixels, at) || !pixels_hold(pixels, (struct spot){from.x - margin, from.y - margin}) ||
        !pixels_hold(pixels, (struct spot){from.x + margin, from.y + margin}))
        return 0;
    return pixel_delta(pixels_at(pixels, PIXELS_BEFORE, from), after)
               ? pixels_outside_block(pixels, PIXELS_BEFORE, from, after)
               : 0;
}
