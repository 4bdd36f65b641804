/* Light that may reach a point, from a source of any kind. */
#pragma once

#include "base/system/simd.h"

struct light_sample {
    float4 direction; /* a unit vector towards it */
    float4 radiance;  /* over the density */
    float distance;   /* how far it must be unblocked; 0 if it casts no shadow */
    float density;    /* in solid angle; INFINITY for a lamp, which no path can meet */
};
