/* Finds a shape's elements by place: the nearest to a point, and those along a ray. */
#pragma once

#include "rays/tree.h"
#include "shape/shape.h"

/* A zeroed one is empty. It holds until the shape is moved. */
struct locator {
    const struct shape *shape;
    struct tree *tree; /* of the shape about `centre`, times `scale`, which floats can hold */
    struct point centre;
    double scale;
};

/* Does nothing if it is made already. */
bool locator_init(struct locator *locator, const struct shape *shape, int threads, struct error *err);
void locator_finish(struct locator *locator);

/* A search that reaches beyond this share of the shape's diagonal may be slow. */
#define LOCATOR_FAR 0.05

struct nearest {
    uint32_t element;
    double distance;
};

/* Of equally near elements it gives the first, so the answer does not depend on how the tree was built. `guess` is any
 * element, and saves time if it is near. It is also the answer if none is within `reach`, which may be infinite. */
struct nearest locator_nearest(const struct locator *locator, struct point point, uint32_t guess, double reach);

/* Gets an element, and how far along the line it is from the given point; behind that, the distance is negative. */
typedef void locator_visitor(void *user, uint32_t element, double distance);

/* Visits, in no set order, each triangle on the whole line through a point. The direction is of unit length. */
void locator_visit_line(const struct locator *locator, struct point point, struct point direction,
                        locator_visitor *visit, void *user);
