/* Which quad a vertex shader is written for. */
#pragma once

#include <stdbool.h>

enum quad_span {
    QUAD_CLIP, /* from -1 to 1 */
    QUAD_UNIT, /* from 0 to 1 */
    QUAD_HALF, /* from -0.5 to 0.5 */
};

struct quad {
    enum quad_span span; /* the one that the shader's own arithmetic stretches over the picture */
    bool projected;      /* a uniform matrix multiplies the position */
};

/* Follows the position's x to gl_Position, with matrices as the identity and any unknown term as zero. */
struct quad quad_find(const char *vertex);
