/* Meshes as modelling programs keep them: control points, which skins and morphs move, and corners, each with its own
 * index into each attribute. They become surfaces, whose vertices have one index for all. */
#pragma once

#include "import/importer.h"
#include "import/polygon.h"

/* Fill the first part, zero the rest, and call control_points_start. All that it points to must last until
 * control_points_finish. In influences and displacements, `vertex` is a control point; one that is not there is passed
 * over. */
struct control_points {
    struct importer *importer;
    const double *coordinates; /* x, y, z */
    size_t count;
    const struct influence *influences;
    size_t influence_count;
    const float *dual_quaternion;       /* optional: for each point, as a surface has it */
    const struct morph_target *targets; /* with displacements, and no offsets */
    size_t target_count;

    /* Where floats would lose the shape of points so far out, they are moved, and each part needs this `instance`. */
    const mat4s *instance;

    float *positions;
    uint32_t *latest;             /* for each point, the last vertex that was made of it */
    struct deformation *by_point; /* the influences and displacements, sorted */
    size_t *starts;               /* into those */
    size_t surface_count;
};

/* An index past `count` means that the corner has no value: it is then zero, white for a colour, and made for a normal.
 */
struct corner_attribute {
    const char *name; /* ATTRIBUTE_NORMAL, ATTRIBUTE_COLOR or one of mesh_texcoord_names */
    int size;         /* 3, 4 and 2 */
    const float *values;
    size_t count;            /* of rows of `values` */
    const uint32_t *indices; /* for each corner; NULL if each has its own row */
};

struct corners {
    const uint32_t *points; /* the control point of each, which the caller has checked */
    struct corner_attribute attributes[2 + MESH_MAX_UV_SETS];
    size_t attribute_count;
    struct corner_attribute smoothing; /* optional, of size 1: groups, as crease_make_normals takes them */
};

const float *corner_value(const struct corner_attribute *attribute, uint32_t corner);

bool control_points_start(struct control_points *points);
void control_points_finish(struct control_points *points);

/* Appends three corners, as uint32_t, for each triangle of the polygon that has `count` corners from `first` on.
 * `hole_starts` count from `first`, and are as struct polygon has them. Under three corners give none. */
void corners_triangulate(const struct control_points *points, const struct corners *corners, size_t first, size_t count,
                         const size_t *hole_starts, size_t hole_count, struct buffer *triangles);

/* Makes a surface of triangles, lines or points, with three, two or one corner for each in `elements`. It has no
 * material; a copy can be given one. What touches a point that is not finite is left out, with a warning, and *out is
 * NULL if nothing is left. */
bool corners_make_surface(struct control_points *points, const struct corners *corners, enum draw_mode mode,
                          const uint32_t *elements, size_t element_count, struct surface **out);
