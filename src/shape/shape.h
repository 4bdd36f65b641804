/* A model's geometry alone: one list of triangles, lines and points, with no nodes and no materials. */
#pragma once

#include "model/model.h"
#include "shape/point.h"

enum { SHAPE_MAX_ELEMENTS = 50000000 };

#define SHAPE_NONE UINT32_MAX

/* A zeroed one is empty. */
struct shape {
    struct point *points; /* no two are equal */
    size_t point_count;
    /* A triangle has three different corners. A line repeats its second, and a point its first. */
    uint32_t (*elements)[3];
    size_t count;
    struct box box;
    double noise;          /* how far arithmetic in floats may have moved a point */
    double rounding;       /* and how far the digits that its file was written with */
    double chordal_error;  /* if it was meshed from curved faces: about how far its triangles lie from those */
    float *chordal_errors; /* optional: the same for each element, in its file's units */

    /* From topology_find. */
    uint32_t (*neighbours)[3]; /* across the side that begins at each corner, or SHAPE_NONE */
    double volume;             /* 0 unless it is closed */
};

/* Takes the model as it is at time 0, in its file's coordinates. shape_finish is due in any case. */
bool shape_from_model(struct shape *shape, const struct model *model, struct error *err);
void shape_finish(struct shape *shape);

static inline bool shape_is_triangle(const struct shape *shape, size_t element)
{
    return shape->elements[element][1] != shape->elements[element][2];
}

static inline int shape_corner_count(const struct shape *shape, size_t element)
{
    return 1 + (shape->elements[element][0] != shape->elements[element][1]) + shape_is_triangle(shape, element);
}

static inline struct point shape_corner(const struct shape *shape, size_t element, int corner)
{
    return shape->points[shape->elements[element][corner]];
}

/* It is twice as long as the element's area. */
static inline struct point shape_normal(const struct shape *shape, size_t element)
{
    struct point first = shape_corner(shape, element, 0);
    return point_cross(point_sub(shape_corner(shape, element, 1), first),
                       point_sub(shape_corner(shape, element, 2), first));
}

/* For each element of `shape`, whether `other` has one with the same corners. The caller frees the list. */
bool *shape_find_shared(const struct shape *shape, const struct shape *other);
