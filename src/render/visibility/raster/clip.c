#include "render/visibility/raster/clip.h"

#include <math.h>
#include <string.h>

#include "base/system/vector.h"

/* In pixels from the framebuffer's origin. Within it, the steps of an edge function fit 32 bits. */
#define GUARD_BAND 32768.0F

/* It rounds as llvmpipe does, and in the whole viewport, so that every window of a picture has the same edges. */
INLINED float4 to_pixels(float4 device, int size, int origin)
{
    typedef double double4 __attribute__((vector_size(32)));
    return __builtin_convertvector(__builtin_convertvector(device, double4) * (size / 2.0) + size / 2.0, float4) -
           (float)origin;
}

/* To the nearest, within the guard band. */
INLINED int4 to_subpixels(float4 pixels)
{
    float4 rounder = (float4)(((int4)pixels & INT32_MIN) | (int4)float4_splat(0x1p23F));
    float4 rounded = (pixels * (float)SUBPIXELS + rounder) - rounder;
    return __builtin_convertvector(float4_select(float4_abs(pixels) <= GUARD_BAND, rounded, float4_splat(0)), int4);
}

INLINED void project_four(struct viewport viewport, struct size size, const float4 *positions,
                          struct screen_vertex *out)
{
    float4 clip[4];
    float4_transpose(positions, clip);
    float4 w = clip[3], inverse = 1 / w, x = to_pixels(clip[0] * inverse, viewport.size.width, viewport.x),
           y = to_pixels(clip[1] * inverse, viewport.size.height, viewport.y), z = clip[2] * inverse * 0.5F + 0.5F;
    int4 sides =
        ((x < -1) & 1) | ((x > (float)size.width + 1) & 2) | ((y < -1) & 4) | ((y > (float)size.height + 1) & 8);
    int4 near = (float4_abs(x) < GUARD_BAND) & (float4_abs(y) < GUARD_BAND) & (float4_abs(z) < INFINITY);
    int4 outside = (sides & (w > 0)) | ((clip[2] < -w) & 1 << 4) | ((clip[2] > w) & 1 << 5) |
                   (~((w > 0) & near) & OUTSIDE_GUARD_BAND);
    int4 fixed[] = {to_subpixels(x), to_subpixels(y)};
    for (int i = 0; i < 4; i++)
        out[i] = (struct screen_vertex){x[i], y[i], z[i], {fixed[0][i], fixed[1][i]}, (unsigned)outside[i]};
}

VECTORISED static void project(struct viewport viewport, struct size size, const float4 *positions, size_t count,
                               struct screen_vertex *out)
{
    size_t whole = count - count % 4;
    for (size_t i = 0; i < whole; i += 4)
        project_four(viewport, size, positions + i, out + i);
    if (whole == count)
        return;
    float4 rest[4] = {0};
    struct screen_vertex projected[4];
    memcpy(rest, positions + whole, (count - whole) * sizeof *rest);
    project_four(viewport, size, rest, projected);
    memcpy(out + whole, projected, (count - whole) * sizeof *out);
}

void clip_project(struct viewport viewport, struct size size, const float4 *positions, size_t count,
                  struct screen_vertex *out)
{
    project(viewport, size, positions, count, out);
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
        project(viewport, viewport.size, &(float4){(float)p[0], (float)p[1], (float)p[2], (float)p[3]}, 1, &out[i]);
        if (!(fabsf(out[i].x) <= GUARD_BAND && fabsf(out[i].y) <= GUARD_BAND))
            return 0;
    }
    return polygon.count;
}
