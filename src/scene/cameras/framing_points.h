/* The points that a camera has to hold. */
#pragma once

#include "base/map.h"
#include "base/system/simd.h"
#include "scene/objects/moment.h"

/* What can be seen of a surface. */
struct seen {
    const struct mesh *mesh;  /* the surface's own, or its vertices in fewer primitives; NULL for nothing */
    const struct mesh *patch; /* optional: closer bounds while the surface is not deformed. It has only `points`. */
    bool measured;            /* the positions have decided whether there is a patch */
};

/* Those primitives, with the points of a pose. */
struct mesh framing_points_mesh(struct seen seen, const struct posed_part *part);

/* False if its corners are in a line, but for rounding. */
bool framing_points_has_area(vec3s a, vec3s b, vec3s c);

/* A surface under this share of the largest one's size covers no pixel. Scaling a part down so is a way to hide it. */
#define FRAMING_SPECK 2e-4F

struct framed_part;

/* A zeroed set is empty and ready. It refers to the meshes, so that each instance costs a matrix and not its points. */
struct framing_points {
    struct framed_part *parts;
    size_t part_count;
    bool any; /* there is a point, so the bounds hold */
    vec3s low, high;
    bool uncertain; /* a user's vertex shader may put vertices elsewhere */
    bool partial;   /* something that is left out may yet show, faintly or from close by */
    size_t serial;  /* how many parts the objects so far have had */
    struct map drawn;
    struct arena arena;
};

/* Four points. A lane that holds none is NaN throughout. */
struct point4 {
    float4 x, y, z;
};

/* Zero it to start. */
struct framing_cursor {
    size_t part, vertex;
    struct point4 points[64];
};

/* Fills the cursor with the next points, and returns how many fours they make. That is 0 at the end. */
size_t framing_points_next(const struct framing_points *points, struct framing_cursor *cursor);

/* Adds the object's vertices at one moment or, with `throughout`, at moments spread over all of its movement. `seen` is
 * optional, and has an item for each of its parts. */
void framing_points_add(struct framing_points *points, const struct object *object, const struct moment *moment,
                        bool throughout, const struct seen *seen);

void framing_points_drop_specks(struct framing_points *points);

/* Whether the object looks different at different times. */
bool object_moves(const struct object *object, const struct moment *moment);
void framing_points_finish(struct framing_points *points);
