/* Shading by depth, for points that have nothing else to show their shape by. */
#pragma once

#include "render/plan/plan.h"

/* Its `data` is a struct cloud. */
#define STEP_POINT_DEPTH "pointDepth"

/* All such points of a picture, before the scene's turn. */
struct cloud {
    double count;
    vec3s mean;
    float radius;     /* their root mean square distance from that */
    mat3s covariance; /* over the square of the radius */
};

bool relief_applies(const struct material_use *use);

/* For a draw of that step itself. */
void relief_add_depth(struct effect *effect, const struct step *step);

/* Has the vertex stage give such points their colours, if the step can. Returns whether it does. */
bool relief_add(struct effect *effect, const struct step *step, const struct material_use *use);
