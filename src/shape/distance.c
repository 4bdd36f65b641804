/* Branch and bound. The distance to one element is a convex function, so over a convex piece it is greatest at a
 * corner, and that bounds the distance to the whole shape. A piece whose bound is too high is cut where the nearest
 * element changes: over that element's sides, or midway to another. So equal surfaces are settled in as many pieces as
 * their triangles make by overlapping, however small the limit is. */
#include "shape/distance.h"

#include <stdlib.h>
#include <string.h>

#include "base/system/parallel.h"
#include "shape/element.h"

#define RELATIVE_PRECISION 1e-4
#define GOLDEN_FRACTION 0x9e3779b9U

/* A piece with more corners than this is split first, so that any cut has room. */
enum { MOST_CORNERS = 8 };

struct piece {
    int count;
    struct point corners[2 * MOST_CORNERS];
};

struct plane {
    struct point normal, through; /* the normal is of unit length, or zero */
};

/* The search of some elements by one thread. */
struct search {
    const struct distance_desc *desc;
    bool ends_at_limit;
    uint32_t element; /* that the pieces are of */
    uint32_t guess;   /* the other shape's element that was last near */
    struct spot greatest;
    double bound; /* a piece that lies within this is settled */
};

static void set_greatest(struct search *search, struct spot spot)
{
    const struct distance_desc *desc = search->desc;
    double bound = fmax(spot.distance * (1 + RELATIVE_PRECISION), desc->floor);
    if (search->ends_at_limit)
        bound = spot.distance > desc->limit ? INFINITY : desc->limit;
    else if (spot.distance <= desc->limit)
        bound = fmin(bound, desc->limit);
    search->greatest = spot;
    search->bound = fmax(bound, spot.distance + desc->precision);
}

static struct element probe(struct search *search, struct point point, uint32_t guess)
{
    double reach = search->ends_at_limit ? 2 * search->desc->limit : INFINITY;
    struct nearest nearest = locator_nearest(search->desc->to, point, guess, reach);
    if (nearest.distance > search->greatest.distance)
        set_greatest(search, (struct spot){point, nearest.distance, search->element});
    return element_of(search->desc->to->shape, nearest.element);
}

/* Goes from neighbour to neighbour, towards the element that the point lies over. */
static struct element walk(const struct shape *shape, struct point point, uint32_t start)
{
    enum { STEPS = 12 };
    struct element element = element_of(shape, start);
    for (uint32_t step = 0, last = start; step < STEPS; step++) {
        const uint32_t *neighbours = shape->neighbours[element.index];
        uint32_t next = SHAPE_NONE;
        for (int side = 0; next == SHAPE_NONE && side < 3; side++)
            if (neighbours[side] != last && element_beyond(&element, side, point) > 0)
                next = neighbours[side];
        if (next == SHAPE_NONE)
            break;
        last = element.index;
        element = element_of(shape, next);
    }
    return element;
}

/* The nearest of some that are spread over the whole list. */
static struct element nearest_of_some(const struct shape *shape, struct point point)
{
    enum { SOME = 512 };
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < SOME; i++) {
        uint32_t index = (uint32_t)((uint64_t)(i * GOLDEN_FRACTION) * shape->count >> 32);
        double distance2 = point_distance2(point, shape_corner(shape, index, 0));
        nearest = distance2 < least ? index : nearest;
        least = distance2 < least ? distance2 : least;
    }
    return element_of(shape, nearest);
}

/* An element that is within the bound of the point, or else the nearest. The tree is asked last, since from far away,
 * as in the middle of a ball, it has to visit most of them. */
static struct element find_near(struct search *search, struct point point, uint32_t guess)
{
    enum { MANY = 10000 };
    const struct locator *to = search->desc->to;
    double bound2 = search->bound * search->bound;
    struct element element = walk(to->shape, point, guess);
    if (element_distance2(&element, point) <= bound2)
        return element;
    if (to->shape->count > MANY && search->bound * to->scale > LOCATOR_FAR) {
        const struct element sampled = nearest_of_some(to->shape, point);
        if (element_distance2(&sampled, point) <= bound2)
            return sampled;
    }
    return probe(search, point, element.index);
}

/* Whether all of the piece is within the bound of the element. */
static bool is_settled(const struct search *search, const struct piece *piece, const struct element *element)
{
    for (int i = 0; i < piece->count; i++)
        if (element_distance2(element, piece->corners[i]) > search->bound * search->bound)
            return false;
    return true;
}

static struct point furthest_corner(const struct piece *piece, const struct element *element)
{
    int furthest = 0;
    for (int i = 1; i < piece->count; i++)
        if (element_distance2(element, piece->corners[i]) > element_distance2(element, piece->corners[furthest]))
            furthest = i;
    return piece->corners[furthest];
}

static double height(struct plane plane, struct point point)
{
    return point_dot(plane.normal, point_sub(point, plane.through));
}

/* How far the piece reaches below the plane, and above it. */
static void measure(const struct piece *piece, struct plane plane, double reach[2])
{
    reach[0] = reach[1] = -INFINITY;
    for (int i = 0; i < piece->count; i++) {
        double above = height(plane, piece->corners[i]);
        reach[0] = -above > reach[0] ? -above : reach[0];
        reach[1] = above > reach[1] ? above : reach[1];
    }
}

/* Gives the parts below and above. */
static void cut(const struct piece *piece, struct plane plane, struct piece parts[2])
{
    parts[0].count = parts[1].count = 0;
    for (int i = 0; i < piece->count; i++) {
        struct point from = piece->corners[i], to = piece->corners[i + 1 < piece->count ? i + 1 : 0];
        double start = height(plane, from), end = height(plane, to);
        struct piece *own = &parts[start > 0];
        own->corners[own->count++] = from;
        if ((start > 0) == (end > 0) || (piece->count == 2 && i))
            continue;
        struct point crossing = point_mix(from, to, start / (start - end));
        for (int k = 0; k < 2; k++)
            parts[k].corners[parts[k].count++] = crossing;
    }
}

/* Of the planes that stand on the element's sides, or across a line's ends, the one that the piece reaches furthest
 * beyond. Returns its side, or -1 if none would cut off enough to matter. */
static int choose_side(const struct search *search, const struct piece *piece, const struct element *element,
                       struct plane *out)
{
    int chosen = -1;
    double least = fmin(search->bound, fmax(search->desc->floor, search->desc->precision)) / 4, most = least;
    for (int side = 0; side < 3; side++) {
        struct point from = element->corners[side];
        struct point outward =
            element_has_area(element) ? element->outward[side] : point_sub(from, element->corners[(side + 1) % 3]);
        double reach[2];
        measure(piece, (struct plane){outward, from}, reach);
        if (reach[0] <= 0 || reach[1] <= 0)
            continue;
        struct plane plane = {point_unit(outward), from};
        measure(piece, plane, reach);
        if (reach[0] > least / 4 && reach[1] > most) {
            most = reach[1];
            chosen = side;
            *out = plane;
        }
    }
    return chosen;
}

/* Where two elements are equally far, if the distance to each grows as it does at its point. False if that would cut
 * off only a sliver. */
static bool choose_midway(const struct piece *piece, const struct element elements[2], const struct point points[2],
                          struct plane *out)
{
    struct point slopes[2];
    double gap = 0, reach[2];
    for (int i = 0; i < 2; i++) {
        struct point nearest = element_nearest(&elements[i], points[i]);
        slopes[i] = point_unit(point_sub(points[i], nearest));
        gap += (i ? -1 : 1) * point_dot(slopes[i], point_sub(points[0], nearest));
    }
    struct point slope = point_sub(slopes[0], slopes[1]);
    double steepness2 = point_dot(slope, slope);
    if (steepness2 < 1e-12)
        return false;
    *out = (struct plane){point_unit(slope), point_along(points[0], slope, -gap / steepness2)};
    measure(piece, *out, reach);
    return fmin(reach[0], reach[1]) > 0.02 * (reach[0] + reach[1]);
}

static struct plane choose_half(const struct piece *piece, struct point centre)
{
    struct point furthest = centre;
    for (int i = 0; i < piece->count; i++)
        if (point_distance2(piece->corners[i], centre) > point_distance2(furthest, centre))
            furthest = piece->corners[i];
    struct plane plane = {point_unit(point_sub(furthest, centre)), centre};
    double reach[2];
    measure(piece, plane, reach);
    plane.through = point_along(centre, plane.normal, (reach[1] - reach[0]) / 2);
    return plane;
}

static void split_corners(const struct piece *piece, struct piece parts[2])
{
    int half = piece->count / 2;
    parts[0] = parts[1] = *piece;
    parts[0].count = half + 1;
    parts[1].count = piece->count - half + 1;
    memcpy(parts[1].corners + 1, piece->corners + half, (size_t)(piece->count - half) * sizeof *piece->corners);
}

/* Cuts the piece unless it is settled, and gives a guess for each part. So that this ends, a piece that has been cut a
 * few times is held to the very nearest element, and after many times it is halved at every other turn. */
static bool divide(struct search *search, const struct piece *piece, int depth, struct piece parts[2],
                   uint32_t guesses[2])
{
    enum { FEW_CUTS = 6, MANY_CUTS = 48 };
    struct point points[2] = {piece->corners[0]};
    for (int i = 1; i < piece->count; i++)
        points[0] = point_mix(points[0], piece->corners[i], 1.0 / (i + 1));
    struct element elements[2];
    elements[0] = find_near(search, points[0], guesses[0]);
    search->guess = guesses[0] = guesses[1] = elements[0].index;
    if (is_settled(search, piece, &elements[0]))
        return false;
    bool halves = depth > MANY_CUTS && depth % 2;
    struct plane plane;
    int side = halves ? -1 : choose_side(search, piece, &elements[0], &plane);
    if (side >= 0) {
        uint32_t next = search->desc->to->shape->neighbours[elements[0].index][side];
        guesses[1] = next == SHAPE_NONE ? guesses[0] : next;
    } else {
        points[1] = furthest_corner(piece, &elements[0]);
        elements[1] = (depth < FEW_CUTS ? find_near : probe)(search, points[1], guesses[0]);
        guesses[1] = elements[1].index;
        if (is_settled(search, piece, &elements[0]) || is_settled(search, piece, &elements[1]))
            return false;
        if (halves || !choose_midway(piece, elements, points, &plane))
            plane = choose_half(piece, points[0]);
    }
    cut(piece, plane, parts);
    return parts[0].count && parts[1].count;
}

static void search_piece(struct search *search, const struct piece *piece, uint32_t guess, int depth)
{
    struct piece parts[2];
    uint32_t guesses[2] = {guess, guess};
    if (piece->count > MOST_CORNERS)
        split_corners(piece, parts);
    else if (search->bound == INFINITY || !divide(search, piece, depth++, parts, guesses))
        return;
    for (int i = 0; i < 2; i++)
        search_piece(search, &parts[i], guesses[i], depth);
}

static void search_element(struct search *search, size_t element)
{
    const struct shape *shape = search->desc->from;
    if (search->desc->shared[element])
        return;
    struct piece piece;
    piece.count = shape_corner_count(shape, element);
    for (int c = 0; c < 3; c++)
        piece.corners[c] = shape_corner(shape, element, c);
    search->element = (uint32_t)element;
    const struct element last = element_of(search->desc->to->shape, search->guess);
    if (!is_settled(search, &piece, &last))
        search_piece(search, &piece, search->guess, 0);
}

/* The elements are searched in runs, and the runs in rounds. A run knows only what earlier rounds have found. */
enum { RUNS_IN_ROUND = 64, LONGEST_RUN = 512 };

struct round {
    const struct distance_desc *desc;
    size_t first, run_length;
    struct spot greatest, found[RUNS_IN_ROUND];
    struct spot *changes; /* optional: one for each element of the round, in place of those */
};

static void search_run(void *user, size_t run)
{
    struct round *round = user;
    struct search search = {round->desc, round->changes != NULL};
    set_greatest(&search, round->greatest);
    for (size_t i = run * round->run_length; i < (run + 1) * round->run_length; i++) {
        if (round->first + i < round->desc->from->count)
            search_element(&search, round->first + i);
        if (round->changes) {
            round->changes[i] = search.greatest;
            set_greatest(&search, round->greatest);
        }
    }
    round->found[run] = search.greatest;
}

static struct round first_round(const struct distance_desc *desc)
{
    size_t length = desc->from->count / RUNS_IN_ROUND / 4 + 1;
    return (struct round){desc, .run_length = length < LONGEST_RUN ? length : LONGEST_RUN};
}

void distance_sample(const struct distance_desc *desc, struct spot *greatest)
{
    enum { SAMPLES = 256 };
    struct search search = {desc};
    set_greatest(&search, *greatest);
    for (size_t i = 0; i < desc->from->count; i += desc->from->count / SAMPLES + 1) {
        search.element = (uint32_t)i;
        if (!desc->shared[i])
            search.guess = find_near(&search, shape_corner(desc->from, i, 0), search.guess).index;
    }
    *greatest = search.greatest;
}

void distance_find_greatest(const struct distance_desc *desc, struct spot *greatest)
{
    struct round round = first_round(desc);
    round.greatest = *greatest;
    for (; round.first < desc->from->count; round.first += RUNS_IN_ROUND * round.run_length) {
        parallel_for(RUNS_IN_ROUND, desc->threads, search_run, &round);
        for (size_t i = 0; i < RUNS_IN_ROUND; i++)
            round.greatest = round.found[i].distance > round.greatest.distance ? round.found[i] : round.greatest;
    }
    *greatest = round.greatest;
}

struct spot *distance_list_changes(const struct distance_desc *desc, size_t *count)
{
    struct round round = first_round(desc);
    size_t length = RUNS_IN_ROUND * round.run_length;
    struct spot *changes = NULL;
    round.changes = memory_zeroed(length, sizeof *round.changes);
    for (*count = 0; round.first < desc->from->count; round.first += length) {
        parallel_for(RUNS_IN_ROUND, desc->threads, search_run, &round);
        for (size_t i = 0; i < length; i++)
            if (round.changes[i].distance > desc->limit)
                *ARRAY_PUSH(changes, *count) = round.changes[i];
    }
    free(round.changes);
    return changes;
}
