/* A section's plane, in the space of one mesh. */
#pragma once

#include "model/maths.h"

struct section_plane {
    double row[4];   /* times a point, how far beyond the plane that is */
    double rounding; /* a point this near is on it */
};

/* The two axes that show the plane best, with y counter-clockwise of x as seen from the side that is cut away. */
struct section_axes {
    int x, y;
};

static inline struct section_axes section_axes_of(const struct section_plane *plane)
{
    int normal = fabs(plane->row[0]) > fabs(plane->row[1]) ? 0 : 1;
    normal = fabs(plane->row[normal]) > fabs(plane->row[2]) ? normal : 2;
    bool turned = plane->row[normal] < 0;
    return (struct section_axes){(normal + 1 + turned) % 3, (normal + 2 - turned) % 3};
}

/* A point is kept if this is negative. So a face that lies in the plane goes, and a cap takes its place. */
static inline double section_distance(const struct section_plane *plane, vec3s point)
{
    double distance = plane->row[0] * point.x + plane->row[1] * point.y + plane->row[2] * point.z + plane->row[3];
    return fabs(distance) <= plane->rounding ? 0 : distance;
}

/* How far along from a point that is kept to one that is not the plane lies. */
static inline double section_share(const struct section_plane *plane, vec3s kept, vec3s lost)
{
    double distance = section_distance(plane, kept);
    return distance / (distance - section_distance(plane, lost));
}

/* Surfaces and caps both take their new vertices from this, and so meet exactly. */
static inline float section_mix(float kept, float lost, double share)
{
    return share == 1 ? lost : (float)(kept + share * ((double)lost - kept));
}
