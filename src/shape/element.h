/* The point of a triangle or a line that is nearest to another. */
#pragma once

#include "shape/shape.h"

/* One of a shape's, made ready for several such questions. */
struct element {
    uint32_t index;
    struct point corners[3];
    struct point normal;     /* of unit length; zero if it has no area */
    struct point outward[3]; /* across each side, in its plane, and as long as the side */
};

static inline struct element element_of(const struct shape *shape, uint32_t index)
{
    struct element element = {
        index,
        {shape_corner(shape, index, 0), shape_corner(shape, index, 1), shape_corner(shape, index, 2)},
        point_unit(shape_normal(shape, index))};
    for (int c = 0; c < 3; c++)
        element.outward[c] = point_cross(point_sub(element.corners[(c + 1) % 3], element.corners[c]), element.normal);
    return element;
}

static inline bool element_has_area(const struct element *element)
{
    return point_dot(element->normal, element->normal) > 0;
}

/* Above 0 if the point is beyond that side. */
static inline double element_beyond(const struct element *element, int side, struct point point)
{
    return point_dot(element->outward[side], point_sub(point, element->corners[side]));
}

static inline struct point element_nearest_on_side(const struct element *element, int side, struct point point)
{
    struct point from = element->corners[side], to = element->corners[(side + 1) % 3], step = point_sub(to, from);
    double along = point_dot(point_sub(point, from), step), length2 = point_dot(step, step);
    return along <= 0 ? from : along >= length2 ? to : point_along(from, step, along / length2);
}

static inline struct point element_nearest(const struct element *element, struct point point)
{
    struct point nearest =
        point_along(point, element->normal, point_dot(element->normal, point_sub(element->corners[0], point)));
    double least = INFINITY;
    bool has_area = element_has_area(element);
    for (int side = 0; side < 3; side++) {
        if (has_area && element_beyond(element, side, point) <= 0)
            continue;
        struct point on_side = element_nearest_on_side(element, side, point);
        double distance2 = point_distance2(point, on_side);
        if (distance2 < least) {
            least = distance2;
            nearest = on_side;
        }
    }
    return nearest;
}

static inline double element_distance2(const struct element *element, struct point point)
{
    return point_distance2(point, element_nearest(element, point));
}
