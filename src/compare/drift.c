#include "compare/drift.h"

#include <math.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "compare/change.h"

/* Three pixels may flip in any picture, however few edges it has. */
#define EDGES_LEVELS (3 * 255.0)
/* One tie decides a whole run. At this weight, about half of a picture's edges may tie. */
#define STRAIGHT_WEIGHT 0.125
/* Once edges have changed by this share of their contrast, a shape may differ twice as much. */
#define DOUBLING_SHARE 0.04

struct allowance {
    /* Of the contrast of all edges. An edge has contrast on both sides, so moving every edge by a pixel changes 50%. */
    double edges_share;
    double shape_levels;
    double bias_weight; /* how much more a change counts where edges all got brighter, or all darker */
};

/* Vertices snap to a grid as coarse as 1/16 pixel. One sample of four on an edge of full contrast is 64 levels, and
 * shading adds to that. Snapping brightens as many pixels as it darkens, unlike a bolder line or glyph. */
static const struct allowance same_filter = {1.0 / 32, 80, 3};

/* One driver blends where the other does not: it has other samples, or chose the next mip level for a 2x2 block. The
 * mean of black and white is level 188, so blending has a bias of its own. */
static const struct allowance other_filter = {0.05, 192, 0.0625};

static const struct allowance *allowance_for(const struct neighbourhoods *neighbourhoods)
{
    double one_sided = fabs((double)neighbourhoods->blended[0] - (double)neighbourhoods->blended[1]);
    return one_sided > EDGES_LEVELS && 2 * one_sided > (double)neighbourhoods->edge_change ? &other_filter
                                                                                           : &same_filter;
}

static double change_on_edges(const struct neighbourhoods *neighbourhoods, const struct ties *ties,
                              double straight_weight)
{
    return (double)(neighbourhoods->edge_change + ties->scattered) + straight_weight * (double)ties->straight;
}

static double score_edges(const struct neighbourhoods *neighbourhoods, const struct ties *ties, double straight_weight)
{
    const struct allowance *allowance = allowance_for(neighbourhoods);
    double bias = fabs((double)neighbourhoods->edge_bias) - EDGES_LEVELS;
    double change = change_on_edges(neighbourhoods, ties, straight_weight) + allowance->bias_weight * MAX(bias, 0);
    return change / (EDGES_LEVELS + allowance->edges_share * (double)neighbourhoods->edge_contrast);
}

/* Drivers that differ much along all edges differ more where two edges meet. */
static double shape_allowed(const struct neighbourhoods *neighbourhoods, const struct ties *ties)
{
    double unrest = change_on_edges(neighbourhoods, ties, STRAIGHT_WEIGHT) /
                    (EDGES_LEVELS + DOUBLING_SHARE * (double)neighbourhoods->edge_contrast);
    return fmax(same_filter.shape_levels * (1 + MIN(unrest, 1)), allowance_for(neighbourhoods)->shape_levels);
}

/* The least delta of the 2x2 block that starts here. */
static inline uint8_t block_delta(const uint8_t *deltas, size_t width)
{
    uint8_t upper = MIN(deltas[0], deltas[1]), lower = MIN(deltas[width], deltas[width + 1]);
    return MIN(upper, lower);
}

VECTORISED static uint8_t largest_block_delta(const uint8_t *row, size_t width)
{
    uint8_t most = 0;
    for (size_t x = 0; x + 1 < width; x++) {
        uint8_t delta = block_delta(row + x, width);
        most = MAX(most, delta);
    }
    return most;
}

VECTORISED static void mark_blocks(const uint8_t *restrict row, size_t width, uint8_t allowed, uint8_t *restrict marks)
{
    for (size_t corner = 0; corner < 4; corner++) {
        uint8_t *mark = marks + corner / 2 * width + corner % 2;
        for (size_t x = 0; x + 1 < width; x++)
            mark[x] = block_delta(row + x, width) > allowed ? MARK_FAULT : mark[x];
    }
}

/* Drift along an edge is one pixel thick, so a block that changed throughout is a fault, whatever the contrast. */
static struct drift measure_shape(const struct image *image, const uint8_t *deltas, uint8_t *marks, double allowed,
                                  double limit)
{
    size_t width = (size_t)image->width;
    struct drift shape = {.check = DRIFT_SHAPE};
    for (int y = 0; y + 1 < image->height; y++, deltas += width, marks += width) {
        uint8_t most = largest_block_delta(deltas, width);
        if (most > allowed * limit)
            mark_blocks(deltas, width, (uint8_t)(allowed * limit), marks);
        if (most / allowed <= shape.score)
            continue;
        shape = (struct drift){most / allowed, DRIFT_SHAPE, 0, y};
        while (block_delta(deltas + shape.x, width) != most)
            shape.x++;
    }
    return shape;
}

/* A neighbourhood can score highest with the change at its rim. */
static void centre_on_change(const struct image pair[2], const uint8_t *deltas, struct drift *drift)
{
    struct rect area = pixel_block(pair, drift->x, drift->y, DRIFT_RADIUS + 1);
    size_t width = (size_t)pair->width;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            if (deltas[(size_t)y * width + (size_t)x] > deltas[(size_t)drift->y * width + (size_t)drift->x]) {
                drift->x = x;
                drift->y = y;
            }
        }
    }
}

struct drift drift_measure(const struct image pair[2], uint8_t *deltas, uint8_t *marks, double limit)
{
    struct drift outlier = outlier_measure(pair, deltas, marks, limit);
    struct ties ties = ties_excuse(pair, deltas);
    struct neighbourhoods neighbourhoods = neighbourhoods_measure(pair, deltas, marks, limit);
    struct drift drift = neighbourhoods.worst;
    double edges = score_edges(&neighbourhoods, &ties, STRAIGHT_WEIGHT);
    struct drift shape = measure_shape(pair, deltas, marks, shape_allowed(&neighbourhoods, &ties), limit);
    double score = MAX(MAX(drift.score, shape.score), edges);
    /* Ties do not move a whole picture. */
    double unexcused = score_edges(&neighbourhoods, &ties, 1);
    if (unexcused > score && change_find_shift(pair).kind == CHANGE_SHIFTED)
        score = edges = unexcused;
    /* The first check to fail is named: a fault in one place also changes edges, and the place says more. */
    if (drift.score <= limit && shape.score > drift.score)
        drift = shape;
    if (drift.score <= limit && edges > drift.score)
        drift.check = DRIFT_EDGES;
    centre_on_change(pair, deltas, &drift);
    const struct drift places[] = {place_measure(pair, deltas, marks, limit), outlier};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (score <= limit && places[i].score > score)
            drift = places[i];
        score = MAX(score, places[i].score);
    }
    drift.score = score;
    size_t worst = (size_t)drift.y * (size_t)pair->width + (size_t)drift.x;
    if (score > limit && marks[worst] == MARK_TOLERATED)
        marks[worst] = MARK_FAULT;
    return drift;
}
