#include "shape/difference.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/parallel.h"
#include "shape/patches.h"
#include "shape/topology.h"

/* Six significant digits move a point by less than this share of its largest coordinate. */
#define SIX_DIGITS 1e-5
/* However coarse a file is, no more than this share of the diagonal passes as rounding. */
#define MOST_ROUNDING 1e-4

static double default_tolerance(const struct shape *old, const struct shape *new)
{
    double diagonal = fmin(box_diagonal(old->box), box_diagonal(new->box));
    double magnitude = fmax(point_magnitude(old->box.low), point_magnitude(old->box.high));
    double of_files = old->rounding + new->rounding + 2 * (old->noise + new->noise);
    return fmax(SIX_DIGITS * fmin(magnitude, 2 * diagonal), fmin(of_files, MOST_ROUNDING * diagonal));
}

static double noise_of(const struct difference *difference)
{
    const struct shape *old = &difference->shapes[SHAPE_OLD], *new = &difference->shapes[SHAPE_NEW];
    double of_doubles =
        64 * DBL_EPSILON * (point_magnitude(old->box.low) + box_diagonal(old->box) + box_diagonal(new->box));
    return fmax(fmin(old->noise + new->noise, difference->rounding / 4), of_doubles);
}

bool difference_prepare_search(struct difference *difference, int side, struct distance_desc *out, struct error *err)
{
    *out = (struct distance_desc){
        .from = &difference->shapes[side],
        .shared = difference->shared[side],
        .to = &difference->locators[!side],
        .limit = difference->limit,
        .floor = fmin(difference->limit, difference->rounding),
        .precision = noise_of(difference) / 4,
        .threads = difference->threads,
    };
    return locator_init(&difference->locators[!side], &difference->shapes[!side], difference->threads, err);
}

static void find_shared(void *user, size_t side)
{
    struct difference *difference = user;
    difference->shared[side] = shape_find_shared(&difference->shapes[side], &difference->shapes[!side]);
}

static bool shares_all(const struct difference *difference, int side)
{
    return !memchr(difference->shared[side], false, difference->shapes[side].count);
}

static bool measure(struct difference *difference, struct error *err)
{
    difference->rounding = default_tolerance(&difference->shapes[SHAPE_OLD], &difference->shapes[SHAPE_NEW]);
    difference->tolerance = difference->wanted_tolerance ? *difference->wanted_tolerance : difference->rounding;
    difference->limit = difference->tolerance + (difference->wanted_tolerance ? noise_of(difference) : 0);
    parallel_for(2, difference->threads, find_shared, difference);
    difference->identical = shares_all(difference, SHAPE_OLD) && shares_all(difference, SHAPE_NEW);
    patches_share(difference->shapes, difference->shared, fmin(difference->limit, difference->rounding));
    static void (*const searches[])(const struct distance_desc *, struct spot *) = {distance_sample,
                                                                                    distance_find_greatest};
    for (size_t i = 0; i < 2 * COUNT_OF(searches); i++) {
        int side = i % 2 ? SHAPE_OLD : SHAPE_NEW;
        struct distance_desc search;
        if (shares_all(difference, side))
            continue;
        if (!difference_prepare_search(difference, side, &search, err))
            return false;
        double before = difference->greatest.distance;
        searches[i / 2](&search, &difference->greatest);
        difference->greatest_side = difference->greatest.distance > before ? side : difference->greatest_side;
    }
    difference->match = difference->greatest.distance <= difference->limit;
    return true;
}

/* The mean distance from some of the new shape's points to the old one. */
static double misfit(const struct difference *difference, const struct conversion *conversion)
{
    enum { SAMPLES = 512 };
    const struct shape *new = &difference->shapes[SHAPE_NEW];
    struct nearest nearest = {0};
    double sum = 0, count = 0, reach = LOCATOR_FAR * box_diagonal(difference->shapes[SHAPE_OLD].box);
    for (size_t i = 0; i < new->point_count; i += new->point_count / SAMPLES + 1, count++) {
        nearest = locator_nearest(&difference->locators[SHAPE_OLD], conversion_apply(conversion, new->points[i]),
                                  nearest.element, reach);
        sum += fmin(nearest.distance, reach);
    }
    struct box old = difference->shapes[SHAPE_OLD].box, box = conversion_apply_box(conversion, new->box);
    return sum / count + point_length(point_sub(old.low, box.low)) + point_length(point_sub(old.high, box.high));
}

/* Metres against a format that has no unit, or a smaller one. The sizes tell which, if any. */
static double conventional_scale(const struct difference *difference)
{
    static const double in_a_metre[] = {100, 1000};
    bool old_in_metres = difference->conventions[SHAPE_OLD].in_metres;
    double ratio = box_diagonal(difference->shapes[SHAPE_OLD].box) / box_diagonal(difference->shapes[SHAPE_NEW].box);
    for (size_t i = 0; old_in_metres != difference->conventions[SHAPE_NEW].in_metres && i < COUNT_OF(in_a_metre); i++) {
        double scale = old_in_metres ? 1 / in_a_metre[i] : in_a_metre[i];
        if (ratio > scale / 2 && ratio < scale * 2)
            return scale;
    }
    return 1;
}

/* Some exporters convert to a format's conventions, and some keep the numbers. So each is taken only where it fits. */
static bool apply_conventions(struct difference *difference, struct error *err)
{
    const struct conversion kept = {.scale = conventional_scale(difference)},
                            turned = {difference->conventions[SHAPE_NEW].up, difference->conventions[SHAPE_OLD].up,
                                      kept.scale};
    difference->applied = kept;
    if (turned.from != turned.to) {
        if (!locator_init(&difference->locators[SHAPE_OLD], &difference->shapes[SHAPE_OLD], difference->threads, err))
            return false;
        difference->applied = misfit(difference, &turned) < misfit(difference, &kept) / 2 ? turned : kept;
    }
    if (difference->applied.from != difference->applied.to || kept.scale != 1) {
        struct shape *new = &difference->shapes[SHAPE_NEW],
                     converted = conversion_apply_shape(&difference->applied, new);
        free(new->points);
        *new = converted;
    }
    return true;
}

static bool try_explanation(struct difference *difference, const struct conversion *conversion, struct error *err)
{
    if (!locator_init(&difference->locators[SHAPE_OLD], &difference->shapes[SHAPE_OLD], difference->threads, err))
        return false;
    struct difference trial = {
        {difference->shapes[SHAPE_OLD], conversion_apply_shape(conversion, &difference->shapes[SHAPE_NEW])},
        .threads = difference->threads,
        .locators = {difference->locators[SHAPE_OLD]}};
    bool ok = misfit(difference, conversion) > 8 * MOST_ROUNDING * box_diagonal(trial.shapes[SHAPE_OLD].box) ||
              measure(&trial, err);
    difference->is_explained = ok && trial.match;
    difference->explanation = *conversion;
    locator_finish(&trial.locators[SHAPE_NEW]);
    free(trial.shapes[SHAPE_NEW].points);
    free(trial.shared[SHAPE_OLD]);
    free(trial.shared[SHAPE_NEW]);
    return ok;
}

static void find_topology(void *user, size_t side)
{
    struct shape *shape = &((struct difference *)user)->shapes[side];
    topology_find(shape, default_tolerance(shape, shape));
}

bool difference_judge(struct difference *difference, struct error *err)
{
    parallel_for(2, difference->threads, find_topology, difference);
    bool ok = apply_conventions(difference, err) && measure(difference, err);
    struct conversion guesses[CONVERSION_MOST_GUESSES];
    struct box old = difference->shapes[SHAPE_OLD].box, new = difference->shapes[SHAPE_NEW].box;
    double within = fmin(MOST_ROUNDING * box_diagonal(old), difference->greatest.distance);
    size_t count = ok && !difference->match ? conversion_guess(old, new, within, guesses) : 0;
    for (size_t i = 0; ok && !difference->is_explained && i < count; i++)
        ok = try_explanation(difference, &guesses[i], err);
    return ok;
}

void difference_finish(struct difference *difference)
{
    for (int side = 0; side < 2; side++) {
        locator_finish(&difference->locators[side]);
        shape_finish(&difference->shapes[side]);
        free(difference->shared[side]);
    }
    *difference = (struct difference){0};
}
