#include "app/suite/change/measure.h"

#include <math.h>
#include <string.h>

#include "app/suite/change/shift.h"
#include "app/suite/change/tone.h"

enum {
    CLOSE = 2,        /* levels by which a fit that is exact may still miss */
    LEAST_FAULT = 12, /* levels by which a pixel must miss such a fit, to be a fault of its own */
    LEAST_FILL = 24,  /* and by which a fill must miss any other */
};

static const uint8_t black[4] = {0, 0, 0, UINT8_MAX};

/* How well a tone or a shift explains the sampled changes. */
struct fit {
    bool is_exact;   /* for most of them */
    double left;     /* the share of their deltas that it leaves */
    double residual; /* the same in levels, for each */
    double levels;   /* the mean delta, without what an exact fit leaves */
    int usual;       /* levels that the better half or so miss by */
};

struct measure {
    struct pixels pixels;
    struct tone tone;
    struct shift shift;
    enum model { MODEL_NONE, MODEL_TONE, MODEL_SHIFT } model;
    struct fit fit;
    struct change_figures *figures;
    struct arena *arena;
};

static int residual_of(const struct measure *measure, enum model model, struct spot at)
{
    return model == MODEL_TONE    ? tone_residual(&measure->pixels, &measure->tone, at)
           : model == MODEL_SHIFT ? shift_residual(&measure->pixels, &measure->shift, at)
                                  : pixels_delta(&measure->pixels, at);
}

static struct fit assess(const struct measure *measure, enum model model)
{
    enum { SAMPLES = 1024 };
    const struct spots *spots = &measure->pixels.changes;
    size_t counts[UINT8_MAX + 1] = {0}, count = 0, deltas = 0, residuals = 0, explained = 0;
    for (size_t i = 0; i < SAMPLES; i++, count++) {
        struct spot at = spots_pick(spots, i);
        int delta = pixels_delta(&measure->pixels, at), residual = residual_of(measure, model, at);
        residual = MIN(residual, UINT8_MAX);
        counts[residual]++;
        deltas += (size_t)delta;
        residuals += (size_t)residual;
        explained += residual <= CLOSE && 2 * residual <= delta;
    }
    struct fit fit = {4 * explained > 3 * count, (double)residuals / (double)MAX(deltas, 1),
                      (double)residuals / (double)MAX(count, 1)};
    fit.levels = fmax((double)deltas / (double)MAX(count, 1) - (fit.is_exact ? fit.residual : 0), 0);
    for (size_t below = counts[0]; 4 * below < 3 * count;)
        below += counts[++fit.usual];
    return fit;
}

/* Whether the changed pixels are much of what is drawn, or of what the tone would change. */
static bool is_widespread(const struct measure *measure)
{
    const struct pixels *pixels = &measure->pixels;
    size_t due = 0, changed = 0;
    for (size_t i = 0; i < pixels->all.count; i++) {
        due += tone_changes(pixels, &measure->tone, pixels->all.items[i]);
        changed += pixels_delta(pixels, pixels->all.items[i]) > 0;
    }
    return 3 * pixels->changed > pixels->drawn || (10 * changed > 9 * due && 20 * pixels->changed > pixels->drawn);
}

/* NULL if the levels went both ways, with no curve to say why. */
static const char *name_tone(const struct measure *measure, bool fits)
{
    const struct pixels *pixels = &measure->pixels;
    double rises[4] = {0}, moved = 0, room[3] = {0}, net = 0, total = 0, all_room = 1, inverse = 0;
    for (size_t i = 0; i < pixels->changes.count; i++) {
        const uint8_t *before = pixels_at(pixels, PIXELS_BEFORE, pixels->changes.items[i]),
                      *after = pixels_at(pixels, PIXELS_AFTER, pixels->changes.items[i]);
        rises[3] += abs(after[3] - before[3]);
        for (int c = 0; c < 3; c++) {
            rises[c] += after[c] - before[c];
            moved += abs(after[c] - before[c]);
            room[c] += MIN(before[c] + after[c], 2 * UINT8_MAX - before[c] - after[c]);
            inverse += abs(after[c] + before[c] - UINT8_MAX);
        }
    }
    for (int c = 0; c < 3; c++) {
        net += fabs(rises[c]);
        total += rises[c];
        all_room += room[c];
    }
    if (!fits && net < 0.85 * moved)
        return NULL;
    if (measure->tone.form == TONE_BACKDROP)
        return "background";
    if (3 * rises[3] > moved)
        return "alpha";
    if (8 * inverse < moved)
        return "inverted";
    bool is_even = fabs(total) > 0.75 * moved;
    for (int c = 0; is_even && c < 3; c++)
        is_even = 3 * rises[c] / total >= room[c] / all_room;
    int most = 0;
    for (int c = 1; c < 3; c++)
        most = fabs(rises[c]) > fabs(rises[most]) ? c : most;
    static const char *const tints[] = {"less red", "more red", "less green", "more green", "less blue", "more blue"};
    measure->figures->tint = !is_even && net > 0.85 * moved ? tints[2 * most + (rises[most] > 0)] : NULL;
    if (is_even)
        return total > 0 ? "brighter" : "darker";
    const uint8_t(*curves)[UINT8_MAX + 1] = measure->tone.curves;
    int apart = 0;
    for (int level = 64; level <= 192; level += 32)
        apart += abs(curves[0][level] - curves[1][level]) + abs(curves[1][level] - curves[2][level]);
    return measure->tone.form == TONE_CURVES && apart <= 10 * CLOSE ? "contrast" : "colour";
}

/* For each colour and each band of levels: the mean level of the changed pixels, and what the tone makes of that. */
static const char *write_curves(const struct measure *measure)
{
    const struct pixels *pixels = &measure->pixels;
    struct {
        size_t count, sums[2];
    } bands[3 * CHANGE_BANDS] = {0};
    for (size_t i = 0; i < pixels->changes.count; i++) {
        struct spot at = pixels->changes.items[i];
        const uint8_t *before = pixels_at(pixels, PIXELS_BEFORE, at), *after = pixels_at(pixels, PIXELS_AFTER, at);
        bool is_inner = pixel_delta(before, pixels_at(pixels, PIXELS_BEFORE, (struct spot){MAX(at.x - 1, 0), at.y})) <
                        PIXEL_EDGE_CONTRAST;
        if ((measure->tone.form == TONE_BACKDROP && !pixels_were_backdrop(pixels, at)) ||
            (pixels->has_backdrop && !is_inner) ||
            (measure->fit.is_exact && tone_residual(pixels, &measure->tone, at) > LEAST_FAULT))
            continue;
        for (int c = 0; c < 3; c++) {
            int band = c * CHANGE_BANDS + before[c] * CHANGE_BANDS / (UINT8_MAX + 1);
            bands[band].count++;
            bands[band].sums[0] += before[c];
            bands[band].sums[1] += after[c];
        }
    }
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(bands); i++) {
        size_t count = bands[i].count;
        if (count && 200 * count >= pixels->changes.count)
            buffer_printf(&text, "%02zx%02zx", (bands[i].sums[0] + count / 2) / count,
                          (bands[i].sums[1] + count / 2) / count);
        else
            buffer_puts(&text, "-");
    }
    return arena_adopt(measure->arena, buffer_take(&text));
}

static const char *colour_name(struct arena *arena, const uint8_t colour[4])
{
    if (!colour[3])
        return "clear";
    if (!pixel_delta(colour, black))
        return "black";
    if (!pixel_delta(colour, (uint8_t[]){UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}))
        return "white";
    return text_format(arena, "#%02x%02x%02x", colour[0], colour[1], colour[2]);
}

/* Whether each picture's pixels are blends of the other's neighbours. */
static bool is_on_edges(const struct pixels *pixels)
{
    size_t deltas = 0, outside = 0;
    for (size_t i = 0; i < 512; i++) {
        struct spot at = spots_pick(&pixels->changes, i);
        int first = pixels_outside_block(pixels, PIXELS_BEFORE, at, pixels_at(pixels, PIXELS_AFTER, at)),
            second = pixels_outside_block(pixels, PIXELS_AFTER, at, pixels_at(pixels, PIXELS_BEFORE, at));
        deltas += (size_t)pixels_delta(pixels, at);
        outside += (size_t)(first + second);
    }
    return 4 * outside < deltas;
}

/* Faults that stand among another driver's noise are local, however wide that is. */
static const char *name_shapeless(const struct pixels *pixels, bool on_edges)
{
    if (pixels->most <= PIXEL_ROUNDING && (!pixels->faults || 100 * pixels->changed > pixels->drawn))
        return "faint";
    if (pixels->faults && 4 * pixels->faults < pixels->changed && 10 * pixels->faults < pixels->drawn)
        return "local";
    return on_edges && !pixels->has_fill ? "edges" : 3 * pixels->changed > pixels->drawn ? "pattern" : "local";
}

/* Sets the kind, and the model that goes with it. Where a tone and a shift both fit, as on a gradient, the figures have
 * both, and the other tests decide. */
static void choose_model(struct measure *measure, enum change_kind looks)
{
    const struct pixels *pixels = &measure->pixels;
    struct change_figures *figures = measure->figures;
    tone_fit(pixels, &measure->tone);
    struct fit tone = assess(measure, MODEL_TONE), shift = {0};
    bool moved = shift_find(pixels, &measure->shift), wide = is_widespread(measure);
    if (moved) {
        shift = assess(measure, MODEL_SHIFT);
        moved = shift.is_exact || shift.left < 0.1;
    }
    bool on_edges = looks == CHANGE_SOFTER || looks == CHANGE_HARDER ||
                    (3 * pixels->changed < image_area(pixels->sides) && is_on_edges(pixels));
    bool fits = (tone.is_exact || tone.left < 0.15) && !on_edges && pixels->most > CLOSE;
    const char *toned = wide ? name_tone(measure, fits) : NULL;
    if (toned) {
        measure->model = MODEL_TONE;
        measure->fit = tone;
        figures->kind = toned;
        figures->curves = write_curves(measure);
        if (measure->tone.form == TONE_BACKDROP)
            figures->colour = colour_name(measure->arena, pixels->backdrop[1]);
    }
    if (moved) {
        struct offset by = {measure->shift.by.x, measure->shift.by.y};
        figures->shift = ARENA_CLONE(measure->arena, by);
        figures->shift_is_least = measure->shift.is_least;
    }
    double leeway = measure->shift.is_perfect ? 0.1 : 1;
    if (moved && !(toned && tone.is_exact && tone.residual <= shift.residual + leeway)) {
        measure->model = MODEL_SHIFT;
        measure->fit = shift;
        figures->kind = "moved";
    }
    figures->residual = round(measure->fit.residual * 10) / 10;
    figures->levels = round(measure->fit.levels);
    if (!measure->model)
        figures->kind = name_shapeless(pixels, on_edges);
}

/* Marks what the model leaves: all that is plain if it is exact, and otherwise only a fill. Returns NULL for none. */
static uint8_t *mark_rest(struct measure *measure)
{
    const struct pixels *pixels = &measure->pixels;
    const struct image *image = pixels->sides;
    bool is_local = text_equal(measure->figures->kind, "local"), takes_all = measure->fit.is_exact || is_local;
    int least = is_local ? 0 : takes_all ? LEAST_FAULT : MAX(LEAST_FILL, 2 * measure->fit.usual);
    if (!takes_all && !pixels->has_fill)
        return NULL;
    uint8_t *marks = memory_zeroed(image_area(image), 1), *mark = marks;
    size_t count = 0, filled = 0, plain = 0, near = 0, far = 0, blackened = 0;
    uint64_t cells = 0;
    for (struct spot at = {0}; at.y < image->height; at.y++) {
        for (at.x = 0; at.x < image->width; at.x++, mark++) {
            bool is_noise = is_local && pixels->faults && pixels_mark(pixels, at) != MARK_FAULT;
            int delta = is_noise ? 0 : pixels_delta(pixels, at);
            bool is_fill = delta && pixels->has_fill && !pixel_delta(pixels_at(pixels, PIXELS_AFTER, at), pixels->fill);
            int residual = delta && (takes_all || is_fill) ? residual_of(measure, measure->model, at) : 0;
            near += residual > CLOSE && residual <= least;
            far += residual > 3 * LEAST_FAULT;
            if (residual <= least)
                continue;
            *mark = MARK_FAULT;
            count++;
            filled += is_fill;
            blackened += !pixel_delta(pixels_at(pixels, PIXELS_AFTER, at), black);
            /* On an edge, a fit misses by a share of the contrast. */
            struct pixel_range range = pixel_range(image, at.x, at.y);
            plain += is_fill || is_local || 2 * residual > pixel_delta(range.low, range.high);
            cells |= (uint64_t)1 << (at.y * CHANGE_CELLS / image->height * CHANGE_CELLS +
                                     at.x * CHANGE_CELLS / image->width);
        }
    }
    /* Where a fit only drifts off, as in a highlight, it misses more pixels by a little than by much. */
    if (4 * plain <= count || (near > count && 8 * (filled + far) < count)) {
        free(marks);
        return NULL;
    }
    measure->figures->cells = text_format(measure->arena, "%016llx", (unsigned long long)cells);
    measure->figures->fill = 2 * filled > count ? colour_name(measure->arena, pixels->fill) : NULL;
    /* The samples may have missed a small one. */
    if (measure->model == MODEL_TONE && 2 * blackened > count && pixel_delta(pixels->backdrop[1], black))
        measure->figures->fill = colour_name(measure->arena, black);
    return marks;
}

/* The comparator names these only if they explain nearly all of the difference. */
static const char *named_by_comparator(const struct comparison *comparison)
{
    static const char *const names[] = {[CHANGE_FLIPPED] = "flipped",
                                        [CHANGE_MIRRORED] = "mirrored",
                                        [CHANGE_TURNED] = "turned",
                                        [CHANGE_SWAPPED] = "swapped"};
    return comparison->change.kind < COUNT_OF(names) ? names[comparison->change.kind] : NULL;
}

static uint8_t *measure_pixels(struct measure *measure, const struct comparison *comparison)
{
    const struct pixels *pixels = &measure->pixels;
    struct change_figures *figures = measure->figures;
    double sum = (double)MAX(pixels->sum, 1);
    figures->size = sum / UINT8_MAX / (double)image_area(pixels->sides);
    figures->strength = round(sum / (double)MAX(pixels->drawn, 1) * 10) / 10;
    const uint8_t *first = pixels->sides[PIXELS_AFTER].pixels;
    if (image_is_blank(&pixels->sides[PIXELS_AFTER]) &&
        (!image_is_blank(&pixels->sides[PIXELS_BEFORE]) || !(first[0] | first[1] | first[2]))) {
        figures->kind = "blank";
        figures->colour = colour_name(measure->arena, first);
        return NULL;
    }
    if ((figures->kind = named_by_comparator(comparison)))
        return NULL;
    if (pixels->changes.count)
        choose_model(measure, comparison->change.kind);
    else
        figures->kind = pixels->changed ? "local" : "faint";
    uint8_t *marks = mark_rest(measure);
    if (!text_equal(figures->kind, "local"))
        return marks;
    free(marks);
    return NULL;
}

uint8_t *change_measure(const struct comparison *comparison, const struct image pictures[2], struct test_result *result)
{
    struct change_figures *figures = arena_zeroed(result->arena, 1, sizeof *figures);
    const struct figures *compared = result->comparison;
    size_t area = (size_t)comparison->sizes[0][0] * (size_t)comparison->sizes[0][1], faults = 0;
    uint8_t *marks = NULL;
    if (compared && compared->expected_frames != compared->actual_frames) {
        *figures = (struct change_figures){"frames", 1};
    } else if (comparison->same_size && comparison->marks) {
        struct measure measure = {.figures = figures, .arena = result->arena};
        pixels_init(&measure.pixels, pictures, comparison->marks);
        marks = measure_pixels(&measure, comparison);
        pixels_finish(&measure.pixels);
        /* As levels, NaN and infinity are black or white. */
        if (comparison->not_finite && figures->fill)
            figures->fill = "non-finite";
        if (comparison->not_finite == comparison->area && figures->colour)
            figures->colour = "non-finite";
    } else if (comparison->marks) { /* These were drawn from two models, and not compared. */
        for (size_t i = 0; i < area; i++)
            faults += comparison->marks[i] == MARK_FAULT;
        *figures = (struct change_figures){"surface", (double)faults / (double)area};
    } else if (!comparison->same_size) {
        *figures = (struct change_figures){"resized", 1};
    }
    result->change = figures->kind ? figures : NULL;
    return marks;
}
