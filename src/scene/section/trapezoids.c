/* A sweep up the y axis. It stops at each end of a segment, and where two cross. */
#include "scene/section/trapezoids.h"

#include <stdlib.h>

/* Of the largest coordinate: two segments that are this near lie on each other. */
#define ROUNDING 1e-6

enum { MOST_STEPS = 1000000000 };

struct side {
    vec2s low, high;
    int winding;
    uint32_t unoriented_shell;
    double x[2];              /* at the bottom and the top of the band at hand */
    const struct side *right; /* optional: of the trapezoid that has this on its left */
    float since;              /* where that began */
};

struct sweep {
    struct side **active; /* from left to right */
    size_t count;
    bool *odd; /* for each unoriented shell */
    double rounding;
    long steps_left;
    struct trapezoids made;
};

static double x_at(const struct side *side, float y)
{
    double share = ((double)y - side->low.y) / ((double)side->high.y - side->low.y);
    return y == side->high.y ? side->high.x : side->low.x + share * ((double)side->high.x - side->low.x);
}

static void set_right(struct sweep *sweep, struct side *side, const struct side *right, float y)
{
    if (side->right == right)
        return;
    if (side->right)
        *ARRAY_PUSH(sweep->made.items, sweep->made.count) =
            (struct trapezoid){{side->since, y},
                               {(float)x_at(side, side->since), (float)x_at(side, y)},
                               {(float)x_at(side->right, side->since), (float)x_at(side->right, y)}};
    side->right = right;
    side->since = y;
}

/* Orders the sides by their middles in a band. Returns a lower top if two cross, or else the same one. */
static float order_band(struct sweep *sweep, float bottom, float top)
{
    struct side **active = sweep->active;
    for (size_t i = 0; i < sweep->count && sweep->steps_left-- > 0; i++) {
        struct side *moved = active[i];
        moved->x[0] = x_at(moved, bottom);
        moved->x[1] = x_at(moved, top);
        size_t to = i;
        for (; to > 0 && active[to - 1]->x[0] + active[to - 1]->x[1] > moved->x[0] + moved->x[1];
             to--, sweep->steps_left--)
            active[to] = active[to - 1];
        active[to] = moved;
    }
    float lowest = top;
    for (size_t i = 1; i < sweep->count; i++) {
        double below = active[i]->x[0] - active[i - 1]->x[0], above = active[i]->x[1] - active[i - 1]->x[1];
        if (fmin(below, above) >= -sweep->rounding)
            continue;
        float y = (float)(bottom + below / (below - above) * ((double)top - bottom));
        lowest = y > bottom && y < lowest ? y : lowest;
    }
    return lowest;
}

static bool coincide(const struct sweep *sweep, const struct side *a, const struct side *b)
{
    return fabs(a->x[0] - b->x[0]) <= sweep->rounding && fabs(a->x[1] - b->x[1]) <= sweep->rounding;
}

/* Sides that lie on each other are passed together, so two solids that touch have no seam. */
static void fill_band(struct sweep *sweep, float bottom)
{
    struct side *left = NULL;
    int winding = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        struct side *side = sweep->active[i];
        bool *odd = &sweep->odd[side->unoriented_shell];
        *odd = !*odd;
        winding += !side->unoriented_shell ? side->winding : *odd ? 1 : -1;
        bool last = i + 1 == sweep->count || !coincide(sweep, side, sweep->active[i + 1]);
        if (last && winding && !left) {
            left = side;
            continue;
        }
        set_right(sweep, side, NULL, bottom);
        if (last && !winding && left) {
            set_right(sweep, left, side, bottom);
            left = NULL;
        }
    }
    if (left) /* a contour has a gap */
        set_right(sweep, left, NULL, bottom);
    for (size_t i = 0; i < sweep->count; i++)
        sweep->odd[sweep->active[i]->unoriented_shell] = false;
}

static int by_low_end(const void *a, const void *b)
{
    const struct side *first = a, *second = b;
    const float keys[][2] = {{first->low.y, second->low.y},
                             {first->low.x, second->low.x},
                             {first->high.x, second->high.x},
                             {first->high.y, second->high.y}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* Returns how many there are: a level segment changes no winding. */
static size_t list_sides(const struct contours *contours, struct side *sides, double *rounding)
{
    size_t count = 0;
    for (const struct segment *each = contours->segments; each < contours->segments + contours->count; each++) {
        bool rises = each->to.y > each->from.y;
        *rounding = fmax(*rounding, ROUNDING * fmaxf(fabsf(each->from.x), fabsf(each->from.y)));
        if (each->from.y != each->to.y)
            sides[count++] = (struct side){rises ? each->from : each->to, rises ? each->to : each->from, rises ? -1 : 1,
                                           each->unoriented_shell};
    }
    qsort(sides, count, sizeof *sides, by_low_end);
    return count;
}

/* Returns where the first of the others ends. */
static float drop_ended(struct sweep *sweep, float y)
{
    float next = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        struct side *side = sweep->active[i];
        if (side->high.y <= y) {
            set_right(sweep, side, NULL, y);
            continue;
        }
        sweep->active[kept++] = side;
        next = side->high.y < next ? side->high.y : next;
    }
    sweep->count = kept;
    return next;
}

struct trapezoids trapezoids_fill(const struct contours *contours)
{
    struct arena arena = {0};
    struct sweep sweep = {arena_zeroed(&arena, contours->count + 1, sizeof(void *)),
                          .odd = arena_zeroed(&arena, (size_t)contours->unoriented_shells + 1, sizeof(bool)),
                          .steps_left = MOST_STEPS};
    struct side *next = arena_zeroed(&arena, contours->count + 1, sizeof *next);
    const struct side *end = next + list_sides(contours, next, &sweep.rounding);
    for (float bottom = next->low.y; (next < end || sweep.count) && sweep.steps_left > 0;) {
        while (next < end && next->low.y <= bottom)
            sweep.active[sweep.count++] = next++;
        float top = fminf(drop_ended(&sweep, bottom), next < end ? next->low.y : INFINITY);
        for (float lower; (lower = order_band(&sweep, bottom, top)) < top;)
            top = lower;
        fill_band(&sweep, bottom);
        bottom = top;
    }
    sweep.made.cut_short = sweep.steps_left <= 0;
    arena_finish(&arena);
    return sweep.made;
}
