/* What glslViewer's light and camera are worked out from. It is zeroed if no shader is for glslViewer. */
#pragma once

#include "model/maths.h"

struct glslviewer_facts {
    double area;       /* how far the corners of the models' bounds are from the origin */
    vec3s light;       /* unless the scene has lights */
    bool light_is_set; /* by the user, as a uniform, so it beats those too */
    bool has_model;
    bool places_camera; /* at this distance from this point, and not fitted */
    double distance;
    vec3s centre;
    bool sets_planes; /* the near and the far one are glslViewer's */
    bool holds_poses; /* `area` was measured */
    bool holds_size;  /* there are passes whose number follows the picture's size */
};
