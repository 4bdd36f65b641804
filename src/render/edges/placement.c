#include "render/edges/placement.h"

#include <stdlib.h>

#include "base/system/vector.h"

bool placement_may_show(const struct projection *projection, mat4s to_eye, const vec3s bounds[2], struct rect area)
{
    enum { PAST_SIDES = PROJECTION_PLANES };
    unsigned all = ~0U;
    for (int i = 0; i < 8; i++) {
        vec3s eye = glms_mat4_mulv3(to_eye, (vec3s){{bounds[i & 1].x, bounds[i >> 1 & 1].y, bounds[i >> 2].z}}, 1);
        float x = projection_row(projection->x, eye), y = projection_row(projection->y, eye),
              w = projection_row(projection->w, eye);
        unsigned sides = (x < w * (float)area.x) | (x > w * (float)(area.x + area.width)) << 1 |
                         (y < w * (float)area.y) << 2 | (y > w * (float)(area.y + area.height)) << 3;
        all &= projection_outcode(projection, eye) | sides << PAST_SIDES;
    }
    return !all;
}

VECTORISED static void place_points(const struct placement *given, size_t count)
{
    const struct placement placement = *given;
    const struct projection projection = *placement.projection;
    struct placed_point *restrict out = placement.placed;
    for (size_t i = 0; i < count; i++) {
        vec3s eye = placement_eye(&placement, (uint32_t)i);
        out[i] = (struct placed_point){projection_apply(&projection, eye), projection_outcode(&projection, eye)};
    }
}

void placement_set(struct placement *placement, const struct projection *projection, mat4s to_eye, const float *points,
                   size_t count)
{
    if (count > placement->capacity)
        placement->placed = memory_resize(placement->placed, placement->capacity = count, sizeof *placement->placed);
    placement->projection = projection;
    placement->points = points;
    placement->to_eye = glms_mat4_transpose(to_eye);
    place_points(placement, count);
}

vec3s placement_normal(const struct placement *placement, uint32_t a, uint32_t b, uint32_t c)
{
    vec3s from = placement_eye(placement, a);
    return glms_vec3_cross(glms_vec3_sub(placement_eye(placement, b), from),
                           glms_vec3_sub(placement_eye(placement, c), from));
}

void placement_finish(struct placement *placement)
{
    free(placement->placed);
    *placement = (struct placement){0};
}
