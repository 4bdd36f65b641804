/* Punctual lights, as scenes and glTF have them. */
#pragma once

#include "model/maths.h"

enum light_kind { LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT };

struct light {
    enum light_kind kind;
    vec3s position;  /* unless it is directional */
    vec3s direction; /* in which the light travels, unless it is a point */
    float color[4];  /* linear */
    /* At 1, a matte surface that faces the light from a distance of 1 shows its own colour. That is pi lux or candela.
     */
    double intensity;
    double range;                  /* where it has faded to nothing; 0 for no limit */
    double inner_cone, outer_cone; /* of a spot, in degrees from its axis */
    bool shadows;                  /* it is given a shadow map */
    bool refuses_shadows;          /* it casts none even when it is traced */
};
