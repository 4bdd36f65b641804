/* The matrices that cameras give. */
#pragma once

#include "scene/cameras/framing_points.h"

/* Where the objects are, however far the scene is turned. */
struct extent {
    vec3s pivot, axis; /* what the scene turns about */
    vec3s front;       /* across the axis, towards the camera */
    double radius;     /* of a sphere about the pivot */
    double floor;      /* the lowest point along the axis, from the pivot */
    double reach;      /* the furthest from the axis */
    bool uncertain;
};

struct viewpoint {
    mat4s view, projection;
    vec3s eye;
    double near, far; /* as the camera has them, even if the projection's are closer together */
    float fade;       /* how far from the picture's edges the ground's shadow starts to fade, in half-pictures; or 0 */
};

struct extent camera_measure(const struct camera *camera, const struct framing_points *points);

/* The scene's turn by an angle in degrees. */
mat4s camera_turn(const struct extent *extent, double angle);

/* Uses the view's resolution, elevation and zoom; and, to fit, its fit, padding, align, angle and shadow. An exact
 * camera's pinhole must be in the scene's space. Only a fitted camera needs the framing points. */
struct viewpoint camera_viewpoint(const struct camera *camera, const struct extent *extent,
                                  const struct framing_points *points, const struct view *view);

/* A projection's m22 and m32, which take those two distances to `low` and `high` in device coordinates. */
vec2s camera_depth_terms(bool orthographic, double near, double far, double low, double high);

static inline void camera_set_depth_terms(mat4s *projection, vec2s terms)
{
    projection->m22 = terms.x;
    projection->m32 = terms.y;
}

/* The unit vector across the camera's `up` that points from the scene towards it. */
vec3s camera_bearing(const struct camera *camera);

/* Looks through one face of a cube map. */
struct viewpoint camera_cube_face(const struct extent *extent, vec3s eye, int face);
