/* Measures which triangles are backed, however the two sides are cut up. */
#pragma once

#include <stdbool.h>

#include "model/maths.h"

struct box {
    vec3s low, high;
};

#define BOX_EMPTY ((struct box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

static inline struct box box_join(struct box a, struct box b)
{
    return (struct box){glms_vec3_minv(a.low, b.low), glms_vec3_maxv(a.high, b.high)};
}

static inline bool box_meets(struct box a, struct box b)
{
    return a.low.x <= b.high.x && a.low.y <= b.high.y && a.low.z <= b.high.z && b.low.x <= a.high.x &&
           b.low.y <= a.high.y && b.low.z <= a.high.z;
}

/* Its coordinates lie from 0 to 65536, or nearly. */
struct facet {
    vec3s corners[3];
    bool *backed;
};

static inline struct box facet_box(const struct facet *facet, float margin)
{
    const vec3s *at = facet->corners;
    return (struct box){glms_vec3_subs(glms_vec3_minv(at[0], glms_vec3_minv(at[1], at[2])), margin),
                        glms_vec3_adds(glms_vec3_maxv(at[0], glms_vec3_maxv(at[1], at[2])), margin)};
}

/* Sets `backed` where the others back one, and returns whether any is. `rounding` is how far off a corner may be. */
bool covering_find(const struct facet *facets, size_t count, float rounding);
