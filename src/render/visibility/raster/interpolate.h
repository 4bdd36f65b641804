/* A triangle's varyings at any pixel, correct for perspective. It works in homogeneous coordinates, so it needs
 * no clipping. */
#pragma once

#include "render/visibility/raster/draw.h"

struct interpolant {
    size_t instance; /* for whoever keeps it */
    uint32_t triangle;
    double planes[3][3];               /* of the second and third corners' weights over w, and of 1 over w */
    float4 varyings[MOST_VARYINGS][3]; /* at the first corner, and from there to the others */
};

void interpolant_set_up(struct interpolant *interpolant, const struct raster_draw *draw, uint32_t triangle,
                        struct viewport viewport);

/* The weights of the second and third corners. A triangle may be millions of pixels across, and floats would then lose
 * the change from one pixel to the next, so that is kept apart. */
struct barycentrics {
    double first[2];  /* at the centre of a quad's first pixel */
    float4 change[2]; /* from there to each of its pixels */
};

INLINED struct barycentrics interpolant_weights(const struct interpolant *interpolant, struct viewport viewport, int x,
                                                int y)
{
    const float4 right = {0, 1, 0, 1}, up = {0, 0, 1, 1};
    const double *sum = interpolant->planes[2], at[] = {viewport.x + 2 * x + 0.5, viewport.y + 2 * y + 0.5};
    double inverse_w = sum[0] * at[0] + sum[1] * at[1] + sum[2], w = 1 / inverse_w;
    float4 each_w = 1 / ((float)inverse_w + ((float)sum[0] * right + (float)sum[1] * up));
    struct barycentrics weights;
    for (int i = 0; i < 2; i++) {
        const double *plane = interpolant->planes[i];
        double weight = weights.first[i] = (plane[0] * at[0] + plane[1] * at[1] + plane[2]) * w;
        weights.change[i] =
            ((float)(plane[0] - weight * sum[0]) * right + (float)(plane[1] - weight * sum[1]) * up) * each_w;
    }
    return weights;
}

INLINED void interpolant_values(const struct interpolant *interpolant, const struct barycentrics *weights, int varying,
                                float4 out[QUAD_PIXELS])
{
    typedef double double4 __attribute__((vector_size(32)));
    const float4 *values = interpolant->varyings[varying];
    double4 sum =
        __builtin_convertvector(values[0], double4) + (__builtin_convertvector(values[1], double4) * weights->first[0] +
                                                       __builtin_convertvector(values[2], double4) * weights->first[1]);
    out[0] = __builtin_convertvector(sum, float4);
    for (int pixel = 1; pixel < QUAD_PIXELS; pixel++)
        out[pixel] = out[0] + (values[1] * weights->change[0][pixel] + values[2] * weights->change[1][pixel]);
}
