#include "render/edges/projection.h"

#include <string.h>

struct projection projection_make(const struct builtin_state *state)
{
    const mat4s rows = glms_mat4_transpose(state->viewpoint.projection);
    const vec4s w = rows.col[3], band = glms_vec4_scale(w, 2);
    float scale = (float)state->window.scale / 2;
    return (struct projection){
        glms_vec4_scale(glms_vec4_add(w, rows.col[0]), scale * (float)state->size.width),
        glms_vec4_scale(glms_vec4_sub(w, rows.col[1]), scale * (float)state->size.height),
        w,
        {{{0, 0, -1, (float)-state->viewpoint.near}},
         {{0, 0, 1, (float)state->viewpoint.far}},
         glms_vec4_add(band, rows.col[0]),
         glms_vec4_sub(band, rows.col[0]),
         glms_vec4_add(band, rows.col[1]),
         glms_vec4_sub(band, rows.col[1])},
        w.w == 1,
        2 / (fabsf(rows.m11) * (float)state->size.height),
    };
}

/* From the end that is kept, so that two triangles cut their common side at one point. */
static vec3s crossing(vec4s plane, vec3s kept, vec3s lost)
{
    double inside = projection_row(plane, kept), share = inside / (inside - projection_row(plane, lost));
    for (int c = 0; c < 3; c++)
        kept.raw[c] = (float)(kept.raw[c] + share * ((double)lost.raw[c] - kept.raw[c]));
    return kept;
}

int projection_clip(const struct projection *projection, const vec3s *corners, int count,
                    struct screen_point out[PROJECTION_MOST_CORNERS])
{
    const bool closed = count > 2;
    vec3s before[2 * PROJECTION_MOST_CORNERS], after[2 * PROJECTION_MOST_CORNERS];
    memcpy(before, corners, (size_t)count * sizeof *before);
    for (const vec4s *plane = projection->planes; plane < projection->planes + PROJECTION_PLANES; plane++) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            vec3s from = before[i], to = before[(i + 1) % count];
            bool inside = projection_row(*plane, from) >= 0;
            if (inside)
                after[kept++] = from;
            if (inside != (projection_row(*plane, to) >= 0) && (closed || !i))
                after[kept++] = inside ? crossing(*plane, from, to) : crossing(*plane, to, from);
        }
        count = kept < PROJECTION_MOST_CORNERS ? kept : PROJECTION_MOST_CORNERS;
        memcpy(before, after, (size_t)count * sizeof *before);
    }
    for (int i = 0; i < count; i++) {
        out[i] = projection_apply(projection, before[i]);
        if (!isfinite(out[i].x + out[i].y + out[i].nearness))
            return 0;
    }
    return count;
}
