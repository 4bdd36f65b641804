#include "app/suite/change/tone.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { LEVELS = UINT8_MAX + 1, STEEPEST = 8 };

/* A level, the median of what it became, and how many samples say so. */
struct knot {
    int from, to, weight;
};

static uint8_t clamp_level(float level)
{
    return level > 0 ? level < UINT8_MAX ? (uint8_t)lrintf(level) : UINT8_MAX : 0;
}

/* A counting sort by the later level and then by the earlier leaves each level's samples in order. */
static size_t find_knots(const struct pixels *pixels, const struct spots *spots, int channel, struct knot *knots)
{
    uint8_t(*pairs)[2] = memory_zeroed(2 * spots->count + 1, sizeof *pairs), (*spare)[2] = pairs + spots->count;
    for (size_t i = 0; i < spots->count; i++)
        for (int side = 0; side < 2; side++)
            pairs[i][side] = pixels_at(pixels, side, spots->items[i])[channel];
    for (int side = 1; side >= 0; side--) {
        size_t starts[LEVELS + 1] = {0};
        for (size_t i = 0; i < spots->count; i++)
            starts[pairs[i][side] + 1]++;
        for (int level = 0; level < LEVELS; level++)
            starts[level + 1] += starts[level];
        for (size_t i = 0; i < spots->count; i++)
            memcpy(spare[starts[pairs[i][side]]++], pairs[i], sizeof *pairs);
        memcpy(pairs, spare, spots->count * sizeof *pairs);
    }
    size_t count = 0;
    for (size_t first = 0, end = 0; first < spots->count; first = end) {
        while (end < spots->count && pairs[end][0] == pairs[first][0])
            end++;
        knots[count++] = (struct knot){pairs[first][0], pairs[(first + end) / 2][1], (int)(end - first)};
    }
    free(pairs);
    return count;
}

/* The heaviest run of knots that goes one way, and never too steeply. That leaves out the levels which occur only
 * within a fault. Returns its weight. */
static int find_chain(const struct knot *knots, size_t count, int way, struct knot *chain, size_t *length)
{
    int weights[LEVELS], earlier[LEVELS], last = -1;
    for (int i = 0; i < (int)count; i++) {
        weights[i] = knots[i].weight;
        earlier[i] = -1;
        for (int j = i - 1; j >= 0; j--) {
            int rise = way * (knots[i].to - knots[j].to), run = knots[i].from - knots[j].from;
            if (weights[j] + knots[i].weight > weights[i] && rise >= -1 && rise <= STEEPEST * (run + 2)) {
                weights[i] = weights[j] + knots[i].weight;
                earlier[i] = j;
            }
        }
        last = last < 0 || weights[i] > weights[last] ? i : last;
    }
    *length = 0;
    for (int i = last; i >= 0; i = earlier[i])
        chain[(*length)++] = knots[i];
    return last < 0 ? 0 : weights[last];
}

static void fit_curve(const struct pixels *pixels, const struct spots *spots, int channel, struct tone *tone)
{
    struct knot knots[LEVELS], chains[2][LEVELS];
    size_t count = find_knots(pixels, spots, channel, knots), lengths[2];
    int rising = find_chain(knots, count, 1, chains[0], &lengths[0]);
    bool falls = 2 * (size_t)rising < spots->count && find_chain(knots, count, -1, chains[1], &lengths[1]) > 2 * rising;
    const struct knot *chain = chains[falls]; /* from the highest level down */
    size_t length = lengths[falls], above = 0;
    for (int level = UINT8_MAX; level >= 0; level--) {
        while (above + 1 < length && chain[above + 1].from >= level)
            above++;
        struct knot high = length ? chain[above] : (struct knot){0};
        float slope = falls ? -1 : 1;
        if (level < high.from && above + 1 < length)
            slope = (float)(high.to - chain[above + 1].to) / (float)(high.from - chain[above + 1].from);
        float run = (float)(level - high.from);
        tone->curves[channel][level] = clamp_level((float)high.to + slope * run);
        if (length && !falls && level > high.from)
            slope = (float)(UINT8_MAX - high.to) / (float)(UINT8_MAX - high.from);
        else if (!falls && level < high.from && above + 1 == length)
            slope = (float)high.to / (float)high.from;
        tone->limits[channel][level] = clamp_level((float)high.to + slope * run);
    }
}

static void predict(const struct pixels *pixels, const struct tone *tone, struct spot at, uint8_t out[4])
{
    const uint8_t *before = pixels_at(pixels, PIXELS_BEFORE, at);
    if (pixels_were_backdrop(pixels, at) || tone->form == TONE_BACKDROP) {
        memcpy(out, pixels_were_backdrop(pixels, at) ? pixels->backdrop[1] : before, 4);
        return;
    }
    for (int c = 0; c < 4; c++)
        out[c] = tone->curves[c][before[c]];
    for (int c = 0; tone->form == TONE_MATRIX && c < 3; c++) {
        const float *row = tone->matrix[c];
        out[c] =
            clamp_level(row[0] * (float)before[0] + row[1] * (float)before[1] + row[2] * (float)before[2] + row[3]);
    }
}

static int plain_residual(const struct pixels *pixels, const struct tone *tone, struct spot at)
{
    uint8_t wanted[4];
    predict(pixels, tone, at, wanted);
    return pixel_delta(wanted, pixels_at(pixels, PIXELS_AFTER, at));
}

/* Gauss-Jordan elimination, which needs no pivots for normal equations. */
static void solve(double rows[4][5], float out[4])
{
    for (int i = 0; i < 4; i++) {
        for (int other = 0; other < 4; other++) {
            double share = other == i ? 0 : rows[other][i] / rows[i][i];
            for (int k = 0; k < 5; k++)
                rows[other][k] -= share * rows[i][k];
        }
    }
    for (int i = 0; i < 4; i++)
        out[i] = (float)(rows[i][4] / rows[i][i]);
}

/* Least squares, in rounds that give ever less weight to what the last one fitted badly. */
static void fit_matrix(const struct pixels *pixels, const struct spots *spots, struct tone *tone)
{
    enum { ROUNDS = 6, SAMPLES = 384 };
    const double ridge = 1e-3;
    for (int round = 0; round < ROUNDS; round++) {
        double equations[3][4][5] = {0};
        for (size_t i = 0; i < SAMPLES; i++) {
            struct spot at = spots_pick(spots, i);
            const uint8_t *before = pixels_at(pixels, PIXELS_BEFORE, at), *after = pixels_at(pixels, PIXELS_AFTER, at);
            double miss = round ? plain_residual(pixels, tone, at) : 0, weight = 1 / (1 + miss * miss);
            for (int c = 0; c < 3; c++) {
                const double terms[5] = {before[0], before[1], before[2], 1, after[c]};
                for (int k = 0; after[c] > 0 && after[c] < UINT8_MAX && k < 4 * 5; k++)
                    equations[c][k / 5][k % 5] += weight * terms[k / 5] * terms[k % 5];
            }
        }
        for (int c = 0; c < 3; c++) {
            for (int i = 0; i < 4; i++)
                equations[c][i][i] += ridge;
            equations[c][c][4] += ridge;
            solve(equations[c], tone->matrix[c]);
        }
    }
}

static size_t cost_of(const struct pixels *pixels, const struct spots *spots, const struct tone *tone)
{
    size_t sum = 0;
    for (size_t i = 0; i < spots->count; i++) {
        int residual = plain_residual(pixels, tone, spots->items[i]);
        sum += (size_t)MIN(residual, PIXEL_EDGE_CONTRAST);
    }
    return sum;
}

static bool only_backdrop_changed(const struct pixels *pixels)
{
    size_t others = 0, stayed = 0;
    for (size_t i = 0; i < pixels->all.count; i++) {
        struct spot at = pixels->all.items[i];
        if (pixels_were_backdrop(pixels, at))
            continue;
        others++;
        stayed += !pixels_delta(pixels, at);
    }
    return pixels->has_backdrop && pixel_delta(pixels->backdrop[0], pixels->backdrop[1]) && 3 * stayed > others;
}

void tone_fit(const struct pixels *pixels, struct tone *tone)
{
    struct spots spots = {memory_zeroed(pixels->changes.count + 1, sizeof *spots.items)};
    for (size_t i = 0; i < pixels->changes.count; i++)
        if (!pixels_were_backdrop(pixels, pixels->changes.items[i]))
            spots.items[spots.count++] = pixels->changes.items[i];
    *tone = (struct tone){TONE_CURVES};
    for (int c = 0; c < 4; c++)
        fit_curve(pixels, &spots, c, tone);
    size_t cost = cost_of(pixels, &spots, tone);
    if (2 * cost > spots.count) {
        tone->form = TONE_MATRIX;
        fit_matrix(pixels, &spots, tone);
        tone->form = 3 * cost_of(pixels, &spots, tone) < 2 * cost ? TONE_MATRIX : TONE_CURVES;
    }
    if (only_backdrop_changed(pixels) &&
        (!spots.count || cost > spots.count || 8 * spots.count < pixels->changes.count))
        tone->form = TONE_BACKDROP;
    free(spots.items);
}

/* What lets the backdrop through takes a share of its change. */
static int backdrop_residual(const struct pixels *pixels, const uint8_t *before, const uint8_t *after)
{
    float along = 0, length = 0;
    for (int c = 0; c < 4; c++) {
        float rise = (float)(pixels->backdrop[1][c] - pixels->backdrop[0][c]);
        along += rise * (float)(after[c] - before[c]);
        length += rise * rise;
    }
    float share = fminf(fmaxf(along / length, 0), 1);
    uint8_t wanted[4];
    for (int c = 0; c < 4; c++)
        wanted[c] = clamp_level((float)before[c] + share * (float)(pixels->backdrop[1][c] - pixels->backdrop[0][c]));
    return pixel_delta(wanted, after);
}

/* A pixel on an edge is a blend of its neighbours, so it may change as any of them does. And a level at an end of the
 * range may stand for one beyond it. */
int tone_residual(const struct pixels *pixels, const struct tone *tone, struct spot at)
{
    int residual = pixels_delta(pixels, at) ? plain_residual(pixels, tone, at) : 0;
    if (residual <= 1)
        return residual;
    const uint8_t *before = pixels_at(pixels, PIXELS_BEFORE, at), *after = pixels_at(pixels, PIXELS_AFTER, at);
    int low[4] = {LEVELS, LEVELS, LEVELS, LEVELS}, high[4] = {-LEVELS, -LEVELS, -LEVELS, -LEVELS}, most = 0;
    for (int i = 0; i < 9; i++) {
        struct spot near = {at.x + i % 3 - 1, at.y + i / 3 - 1};
        if (!pixels_hold(pixels, near))
            continue;
        const uint8_t *from = pixels_at(pixels, PIXELS_BEFORE, near);
        uint8_t wanted[4];
        predict(pixels, tone, near, wanted);
        for (int c = 0; c < 4; c++) {
            int rise = wanted[c] - from[c], other = rise;
            if (!pixels_were_backdrop(pixels, near) && tone->form == TONE_CURVES) {
                low[c] = MIN(low[c], tone->curves[c][MAX(from[c] - 1, 0)] - from[c]);
                high[c] = MAX(high[c], tone->curves[c][MIN(from[c] + 1, UINT8_MAX)] - from[c]);
            }
            if (!pixels_were_backdrop(pixels, near))
                other = from[c] == 0 || from[c] == UINT8_MAX ? 0
                        : tone->form == TONE_CURVES          ? tone->limits[c][from[c]] - from[c]
                                                             : rise;
            low[c] = MIN(low[c], MIN(rise, other));
            high[c] = MAX(high[c], MAX(rise, other));
        }
    }
    for (int c = 0; c < 4; c++)
        most = MAX(most, MAX(low[c] - (after[c] - before[c]), after[c] - before[c] - high[c]));
    if (tone->form != TONE_BACKDROP || pixels_were_backdrop(pixels, at))
        return most;
    int blended = backdrop_residual(pixels, before, after);
    return MIN(most, blended);
}

bool tone_changes(const struct pixels *pixels, const struct tone *tone, struct spot at)
{
    uint8_t wanted[4];
    predict(pixels, tone, at, wanted);
    return pixel_delta(wanted, pixels_at(pixels, PIXELS_BEFORE, at)) > 1;
}
