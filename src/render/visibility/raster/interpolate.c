#include "render/visibility/raster/interpolate.h"

void interpolant_set_up(struct interpolant *interpolant, const struct raster_draw *draw, uint32_t triangle,
                        struct viewport viewport)
{
    double x[3], y[3], w[3], edges[3][3];
    float4 varyings[3][MOST_VARYINGS];
    for (size_t i = 0; i < 3; i++) {
        uint32_t vertex = draw->corners[3 * (size_t)triangle + i];
        float4 position;
        draw->place(draw, vertex, 1, &position);
        draw->vary(draw, vertex, varyings[i]);
        w[i] = position[3];
        x[i] = (position[0] + w[i]) * viewport.size.width / 2;
        y[i] = (position[1] + w[i]) * viewport.size.height / 2;
    }
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        edges[i][0] = y[j] * w[k] - y[k] * w[j];
        edges[i][1] = w[j] * x[k] - w[k] * x[j];
        edges[i][2] = x[j] * y[k] - x[k] * y[j];
    }
    /* Rounding can give area to a triangle that has none. It then takes the values of its first corner. */
    double determinant = edges[0][0] * x[0] + edges[0][1] * y[0] + edges[0][2] * w[0];
    double scale = determinant != 0 ? 1 / determinant : 0;
    for (int c = 0; c < 3; c++) {
        interpolant->planes[0][c] = edges[1][c] * scale;
        interpolant->planes[1][c] = edges[2][c] * scale;
        interpolant->planes[2][c] = scale != 0 ? (edges[0][c] + edges[1][c] + edges[2][c]) * scale : c == 2;
    }
    for (int i = 0; i < draw->varying_count; i++) {
        interpolant->varyings[i][0] = varyings[0][i];
        interpolant->varyings[i][1] = varyings[1][i] - varyings[0][i];
        interpolant->varyings[i][2] = varyings[2][i] - varyings[0][i];
    }
    interpolant->triangle = triangle;
}
