/* A triangle's varyings at any pixel, correct for perspective. It works in homogeneous coordinates, so it does not
 * matter whether the triangle was clipped. */
#pragma once

#include "raster/draw.h"

struct interpolant {
    const struct raster_draw *draw; /* NULL if it holds nothing */
    uint32_t triangle;
    double planes[3][3];               /* of the second and third corners' weights over w, and of 1 over w */
    float4 varyings[MOST_VARYINGS][3]; /* at the first corner, and from there to the others */
};

void interpolant_set_up(struct interpolant *interpolant, const struct raster_draw *draw, uint32_t triangle,
                        struct viewport viewport);

/* The weights of the second and third corners at the centres of a quad's pixels. */
struct barycentrics {
    float4 second, third;
};

INLINED struct barycentrics interpolant_weights(const struct interpolant *interpolant, struct viewport viewport, int x,
                                                int y)
{
    float4 values[3];
    for (int i = 0; i < 3; i++) {
        const double *plane = interpolant->planes[i];
        values[i] = (float)(plane[0] * (viewport.x + 2 * x + 0.5) + plane[1] * (viewport.y + 2 * y + 0.5) + plane[2]) +
                    ((float)plane[0] * (float4){0, 1, 0, 1} + (float)plane[1] * (float4){0, 0, 1, 1});
    }
    float4 w = 1 / values[2];
    return (struct barycentrics){values[0] * w, values[1] * w};
}

INLINED float4 interpolant_value(const struct interpolant *interpolant, struct barycentrics weights, int varying,
                                 int pixel)
{
    const float4 *values = interpolant->varyings[varying];
    return values[0] + (values[1] * weights.second[pixel] + values[2] * weights.third[pixel]);
}
