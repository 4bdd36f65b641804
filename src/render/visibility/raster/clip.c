#include "render/visibility/raster/clip.h"

#include <math.h>
#include <string.h>

/* In pixels from the framebuffer's origin. Within it, the steps of an edge function fit 32 bits. */
#define GUARD_BAND 32768.0F

/* It rounds as llvmpipe does, and in the whole viewport, so that every window of a picture has the same edges. */
INLINED struct screen_vertex project(struct viewport viewport, float4 position)
{
    float4 device = position * (1 / position[3]);
    double half_width = viewport.size.width / 2.0, half_height = viewport.size.height / 2.0;
    float x = (float)(device[0] * half_width + half_width) - (float)viewport.x;
    float y = (float)(device[1] * half_height + half_height) - (float)viewport.y;
    return (struct screen_vertex){
        x, y, device[2] * 0.5F + 0.5F, {(int32_t)lrintf(x * SUBPIXELS), (int32_t)lrintf(y * SUBPIXELS)}};
}

void clip_project(struct viewport viewport, struct size size, const float4 *positions, size_t count,
                  struct screen_vertex *out)
{
    for (size_t i = 0; i < count; i++) {
        float4 p = positions[i];
        struct screen_vertex v = project(viewport, p);
        int4 sides = (float4){-v.x, v.x, -v.y, v.y} > (float4){1, (float)size.width + 1, 1, (float)size.height + 1};
        bool in_front = p[3] > 0, near = fabsf(v.x) < GUARD_BAND && fabsf(v.y) < GUARD_BAND && isfinite(v.z);
        v.outside = (in_front ? (unsigned)int4_or_lanes(sides & sample_bits(0)) : 0) | (unsigned)(p[2] < -p[3]) << 4 |
                    (unsigned)(p[2] > p[3]) << 5 | (in_front && near ? 0 : OUTSIDE_GUARD_BAND);
        out[i] = v;
    }
}

struct polygon {
    double corners[MOST_CLIPPED_CORNERS][4];
    int count;
};

/* Keeps what has `sign` times the coordinate on `axis` at most `limit` times w. */
static struct polygon cut(const struct polygon *polygon, int axis, double sign, double limit)
{
    struct polygon kept = {.count = 0};
    for (int i = 0; i < polygon->count; i++) {
        const double *ends[] = {polygon->corners[i], polygon->corners[(i + 1) % polygon->count]};
        const double room[] = {limit * ends[0][3] - sign * ends[0][axis], limit * ends[1][3] - sign * ends[1][axis]};
        if (room[0] >= 0 && kept.count < MOST_CLIPPED_CORNERS)
            memcpy(kept.corners[kept.count++], ends[0], sizeof *kept.corners);
        if ((room[0] >= 0) == (room[1] >= 0) || kept.count == MOST_CLIPPED_CORNERS)
            continue;
        /* From the inner end, so that two triangles cut a shared edge at one point. */
        int in = room[0] < 0;
        for (int c = 0; c < 4; c++)
            kept.corners[kept.count][c] =
                ends[in][c] + (ends[!in][c] - ends[in][c]) * (room[in] / (room[in] - room[!in]));
        kept.count++;
    }
    return kept;
}

int clip_triangle(struct viewport viewport, const float4 positions[3], struct screen_vertex out[MOST_CLIPPED_CORNERS])
{
    struct polygon polygon = {.count = 3};
    for (int i = 0; i < 12; i++) {
        polygon.corners[i / 4][i % 4] = positions[i / 4][i % 4];
        if (!isfinite(positions[i / 4][i % 4]))
            return 0;
    }
    const double sizes[] = {viewport.size.width, viewport.size.height}, origins[] = {viewport.x, viewport.y};
    for (int plane = 5; plane >= 0; plane--) {
        int axis = plane / 2;
        double sign = plane % 2 ? 1 : -1;
        polygon = cut(&polygon, axis, sign,
                      axis == 2 ? 1 : sign * (2 * (origins[axis] + sign * (GUARD_BAND - 2)) / sizes[axis] - 1));
    }
    for (int i = 0; i < polygon.count; i++) {
        const double *p = polygon.corners[i];
        out[i] = project(viewport, (float4){(float)p[0], (float)p[1], (float)p[2], (float)p[3]});
        if (!(fabsf(out[i].x) <= GUARD_BAND && fabsf(out[i].y) <= GUARD_BAND))
            return 0;
    }
    return polygon.count;
}
