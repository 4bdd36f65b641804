/* The rays through a picture's pixels, in the scene before its turn. */
#pragma once

#include "render/plan/builtin.h"
#include "render/trace/bsdf/lobe.h"
#include "render/trace/scene/hit.h"

struct trace_camera {
    struct basis axes;
    float4 eye;
    float4 scale, shift; /* from pixels to the camera's x and y: at a distance of 1, unless it is orthographic */
    float near, far;
    float lent_slope; /* of an orthographic one, for each unit of x or y, as in backdrop.frag; otherwise 0 */
};

/* `size` is that of the whole picture, as it is enlarged. Rays need no near or far plane, so only given ones clip. */
struct trace_camera trace_camera_make(const struct builtin_state *state, const struct camera *given, struct size size);

struct camera_ray {
    struct hit_query query;
    float4 backdrop; /* the direction in which the environment shows behind it */
    float4 viewer;   /* for `cutaway` */
};

/* Through a point, in pixels from the top left. */
struct camera_ray trace_camera_ray(const struct trace_camera *camera, float x, float y);
