#include "shape/locator.h"

#include <float.h>
#include <stdlib.h>

#include "shape/element.h"

static void to_tree(const struct locator *locator, struct point point, float out[3])
{
    struct point moved = point_scale(point_sub(point, locator->centre), locator->scale);
    out[0] = (float)moved.x;
    out[1] = (float)moved.y;
    out[2] = (float)moved.z;
}

bool locator_init(struct locator *locator, const struct shape *shape, int threads, struct error *err)
{
    if (locator->tree)
        return true;
    double diagonal = box_diagonal(shape->box);
    *locator = (struct locator){shape, .centre = box_centre(shape->box), .scale = diagonal > 0 ? 1 / diagonal : 1};
    float *points = memory_resize(NULL, shape->point_count, 3 * sizeof *points);
    for (size_t i = 0; i < shape->point_count; i++)
        to_tree(locator, shape->points[i], points + i * 3);
    locator->tree = tree_create(&(struct tree_desc){points, shape->point_count, (const uint32_t(*)[3])shape->elements,
                                                    shape->count, threads, "comparisons of models"},
                                err);
    free(points);
    return locator->tree != NULL;
}

void locator_finish(struct locator *locator)
{
    tree_destroy(locator->tree);
    *locator = (struct locator){0};
}

/* Wider by more than the tree's floats can be off. */
static float radius_in_tree(const struct locator *locator, double distance)
{
    double radius = distance * locator->scale;
    return (float)fmin(radius + (1 + radius) * 4 * FLT_EPSILON, FLT_MAX);
}

struct search {
    const struct locator *locator;
    struct point point;
    uint32_t element;
    double distance2;
    float radius;
};

static float offer(void *user, uint32_t index)
{
    struct search *search = user;
    const struct shape *shape = search->locator->shape;
    struct point normal = shape_normal(shape, index), offset = point_sub(search->point, shape_corner(shape, index, 0));
    double height = point_dot(normal, offset), distance2 = point_dot(offset, offset);
    /* Its plane is too far away, by more than rounding. */
    if (height * height > search->distance2 * point_dot(normal, normal) * 1.001)
        return search->radius;
    if (shape_corner_count(shape, index) > 1) {
        const struct element element = element_of(shape, index);
        distance2 = element_distance2(&element, search->point);
    }
    if (distance2 < search->distance2 || (distance2 == search->distance2 && index < search->element)) {
        search->element = index;
        search->distance2 = distance2;
        search->radius = radius_in_tree(search->locator, sqrt(distance2));
    }
    return search->radius;
}

struct nearest locator_nearest(const struct locator *locator, struct point point, uint32_t guess, double reach)
{
    const struct element element = element_of(locator->shape, guess);
    double guessed2 = element_distance2(&element, point), most2 = fmin(guessed2, reach * reach);
    struct search search = {locator, point, SHAPE_NONE, most2, radius_in_tree(locator, sqrt(most2))};
    /* From further away than this, any element is as near as floats can tell. */
    if (sqrt(guessed2) * locator->scale < 1 / FLT_EPSILON) {
        float at[3];
        to_tree(locator, point, at);
        tree_visit_near(locator->tree, at, search.radius, offer, &search);
    }
    return search.element == SHAPE_NONE ? (struct nearest){guess, sqrt(guessed2)}
                                        : (struct nearest){search.element, sqrt(search.distance2)};
}

struct line {
    double start, scale;
    locator_visitor *visit;
    void *user;
};

static void pass_on(void *user, uint32_t element, float distance)
{
    const struct line *line = user;
    line->visit(line->user, element, line->start + distance / line->scale);
}

void locator_visit_line(const struct locator *locator, struct point point, struct point direction,
                        locator_visitor *visit, void *user)
{
    double reach = 1 / locator->scale, middle = point_dot(point_sub(locator->centre, point), direction);
    if (point_distance2(point_along(point, direction, middle), locator->centre) > reach * reach)
        return;
    float origin[3];
    to_tree(locator, point_along(point, direction, middle - reach), origin);
    tree_visit_hits(locator->tree, origin, (float[]){(float)direction.x, (float)direction.y, (float)direction.z},
                    pass_on, &(struct line){middle - reach, locator->scale, visit, user});
}
