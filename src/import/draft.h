/* A mesh while it is read: vertices and primitives are added one at a time. */
#pragma once

#include "base/buffer.h"
#include "import/importer.h"

/* A zeroed draft is an empty set of triangles on the root node. */
struct draft {
    enum draw_mode mode; /* triangles, lines or points */
    int node;
    const struct material *material; /* NULL for none */
    bool flat;
    size_t rows;
    /* Floats: 3, 3, 2 and 4 a row. But for `points`, they may end early, and hold NaN where a vertex has none. */
    struct buffer points, normals, texcoords, colours;
    struct buffer smoothing;  /* a float a row, in the same way: the group, as crease_make_normals takes it */
    struct buffer remainders; /* what rounding took from `points` */
    bool near;                /* it is too large, for its distance from the origin, to need them */
    struct buffer indices;    /* if there are none, the vertices are drawn in order */
    bool too_intricate;       /* some polygon was */
};

/* All but the point may be NULL. */
struct vertex {
    const float *point, *normal, *texcoord, *colour;
};

void draft_add_vertex(struct draft *draft, struct vertex vertex);

/* The same with a point that keeps its precision until drafts_recentre. */
void draft_add_precise(struct draft *draft, const double point[3], struct vertex rest);

/* The pointers hold until the draft next grows. */
struct vertex draft_vertex(const struct draft *draft, size_t row);

/* Sets the colour of a vertex after the last that has one. */
void draft_set_colour(struct draft *draft, size_t row, const float colour[4]);

/* Puts the last `count` vertices in a smoothing group. */
void draft_set_smoothing(struct draft *draft, size_t count, float group);

/* Joins three or more vertices that the draft has. With NULL `corners`, they are its last; a draft takes one way or the
 * other. */
void draft_add_polygon(struct draft *draft, const uint32_t *corners, size_t count);

/* import_scale_colours, for all that the draft has. */
void draft_scale_colours(struct draft *draft, bool whole);

bool draft_colours_vary(const struct draft *draft);

/* If the points lie so far out that floats would lose their shape, moves them, and sets the model's origin. */
void drafts_recentre(struct draft *drafts, size_t count, struct importer *importer);

void draft_finish(struct draft *draft);
