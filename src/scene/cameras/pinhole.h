/* Cameras and bounds as other programs take them: in a bare model file's own coordinates, or in a scene file's. */
#pragma once

#include <stdbool.h>

/* It looks along its -Z, with +Y up. */
struct pinhole {
    double to_world[4][4]; /* in rows */
    double fl_x, fl_y;     /* focal lengths in pixels; if it is orthographic, pixels to a unit */
    double cx, cy;         /* where its axis meets the picture, in pixels from the top left corner */
    bool orthographic;
};

/* Takes the scale out of its three axes. False unless a rotation is left. */
bool pinhole_make_rigid(double to_world[4][4]);

struct world_bounds {
    double low[3], high[3];
    double centre[3], radius; /* of a sphere that holds it all */
    double up[3], front[3];   /* unit vectors; at angle 0, the camera stands towards `front` */
};

struct world_reach {
    double along[3];
    double reach; /* the greatest dot product of that with a point, from the bounds' centre; 0 with no points */
};
