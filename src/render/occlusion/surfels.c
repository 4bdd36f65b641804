#include "render/occlusion/surfels.h"

#include <stdlib.h>

#include "render/occlusion/opacity.h"

enum { MOST_CELLS = 1400000, LONGEST_SIDE = 256, MOST_SURFELS = 300000 };

#define SURFELS_ACROSS_A_CELL 1.6F

mat4s grid_matrix(const struct grid *grid)
{
    return glms_translate(glms_scale_make(glms_vec3_broadcast(1 / grid->cell)), glms_vec3_negate(grid->origin));
}

static size_t triangles_of(const struct occluder *occluder, struct arena *arena, const uint32_t **corners)
{
    const struct mesh *mesh = occluder->seen.mesh;
    return mesh && mesh->points ? mesh_triangles(mesh, arena, corners) : 0;
}

/* Returns twice its area, times its normal. */
static vec3s place_triangle(const struct mesh *mesh, const uint32_t *corner, mat4s matrix, vec3s out[3])
{
    for (int c = 0; c < 3; c++)
        out[c] = glms_mat4_mulv3(matrix, vec3_at(mesh->points, corner[c]), 1);
    return glms_vec3_cross(glms_vec3_sub(out[1], out[0]), glms_vec3_sub(out[2], out[0]));
}

struct measure {
    vec3s low, high;
    double area;
};

static struct measure measure_seen(const struct occluder *occluder)
{
    struct measure measure = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
    struct mesh mesh = framing_points_mesh(occluder->seen, occluder->part);
    struct arena arena = {0};
    const uint32_t *corner;
    for (size_t left = mesh.points ? mesh_triangles(&mesh, &arena, &corner) : 0; left > 0; left--, corner += 3) {
        vec3s at[3], normal = place_triangle(&mesh, corner, occluder->part->transform, at);
        double twice = glms_vec3_dot(normal, vec3_unit(normal));
        if (!isfinite(twice) || !framing_points_has_area(at[0], at[1], at[2]))
            continue;
        for (int c = 0; c < 3; c++) {
            measure.low = glms_vec3_minv(measure.low, at[c]);
            measure.high = glms_vec3_maxv(measure.high, at[c]);
        }
        measure.area += twice / 2;
    }
    arena_finish(&arena);
    return measure;
}

struct grid surfels_choose_grid(const struct occluder *occluders, size_t count)
{
    struct measure *measures = memory_resize(NULL, count + 1, sizeof *measures);
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        measures[i] = measure_seen(&occluders[i]);
        largest = fmaxf(largest, glms_vec3_max(glms_vec3_sub(measures[i].high, measures[i].low)));
    }
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        if (glms_vec3_max(glms_vec3_sub(measures[i].high, measures[i].low)) < largest * FRAMING_SPECK)
            continue;
        low = glms_vec3_minv(low, measures[i].low);
        high = glms_vec3_maxv(high, measures[i].high);
        area += measures[i].area;
    }
    free(measures);
    if (!(area > 0))
        low = high = glms_vec3_zero();
    vec3s span = glms_vec3_sub(high, low);
    struct grid grid = {.cell = area > 0 ? fmaxf(glms_vec3_max(span) / (LONGEST_SIDE - 2 * GRID_MARGIN - 2),
                                                 (float)sqrt(area / MOST_SURFELS) * SURFELS_ACROSS_A_CELL)
                                         : 1};
    for (;; grid.cell *= 1.02F) {
        for (int c = 0; c < 3; c++)
            grid.size[c] = (int)ceilf(span.raw[c] / grid.cell) + 2 * GRID_MARGIN + 1;
        if (grid.size[0] * grid.size[1] * grid.size[2] <= MOST_CELLS)
            break;
    }
    grid.origin = glms_vec3_subs(low, GRID_MARGIN * grid.cell);
    return grid;
}

struct sampler {
    struct surfels *out;
    const struct grid *grid;
    const float *normals; /* optional */
    mat4s normal_matrix;
    bool drawn[2]; /* the side on which the corners run counter-clockwise, and the other */
    struct opacity opacity;
};

static void add_surfel(const struct sampler *sampler, const uint32_t *corner, const vec3s at[3], vec3s plane,
                       vec3s weights)
{
    vec3s position = glms_vec3_zero(), normal = glms_vec3_zero();
    for (int c = 0; c < 3; c++) {
        position = glms_vec3_muladds(at[c], weights.raw[c], position);
        normal =
            sampler->normals ? glms_vec3_muladds(vec3_at(sampler->normals, corner[c]), weights.raw[c], normal) : normal;
    }
    for (int c = 0; c < 3; c++) /* rounding is coarse far from the origin, and in a sliver */
        if (!(position.raw[c] >= GRID_MARGIN - 1 && position.raw[c] <= (float)(sampler->grid->size[c] - GRID_MARGIN)))
            return;
    normal = vec3_unit(glms_mat4_mulv3(sampler->normal_matrix, normal, 0));
    float agreement = glms_vec3_dot(normal, plane);
    normal = fabsf(agreement) > 0 ? glms_vec3_scale(normal, copysignf(1, agreement)) : plane;
    /* A surface that stops some light has some opaque surfels. Several of them fall in each pixel. */
    float opacity = opacity_at(&sampler->opacity, corner, weights),
          chance = (float)((uint32_t)sampler->out->count * 2654435769U >> 8) / (1 << 24);
    bool opaque = opacity >= 1 || chance < 1 - powf(1 - opacity, 1 / (SURFELS_ACROSS_A_CELL * SURFELS_ACROSS_A_CELL));
    *ARRAY_PUSH(sampler->out->items, sampler->out->count) =
        (struct surfel){position, plane, normal, {opaque && sampler->drawn[0], opaque && sampler->drawn[1]}};
}

/* Rasterises the triangle along the axis that it faces most, on a lattice that all triangles share. */
static void add_triangle(const struct sampler *sampler, const uint32_t *corner, const vec3s at[3], vec3s normal)
{
    vec3s size = glms_vec3_abs(normal);
    int axis = size.x >= size.y && size.x >= size.z ? 0
               : size.y >= size.z                   ? 1
                                                    : 2,
        u = (axis + 1) % 3, v = (axis + 2) % 3;
    float low = fminf(fminf(at[0].raw[v], at[1].raw[v]), at[2].raw[v]),
          high = fmaxf(fmaxf(at[0].raw[v], at[1].raw[v]), at[2].raw[v]);
    const float step = 1 / SURFELS_ACROSS_A_CELL, phase = 0.37F; /* so that no row lies on the edge of the bounds */
    low = fmaxf(low, 0);                                         /* what is clear of it may lie outside the grid */
    high = fminf(high, LONGEST_SIDE);
    if (!(size.raw[axis] > 0) || !isfinite(size.raw[axis]) || low > high)
        return;
    for (int row = (int)ceilf(low / step - phase); ((float)row + phase) * step <= high; row++) {
        /* Along the row, each corner's weight is start + slope * x. */
        float y = ((float)row + phase) * step, first = 0, last = LONGEST_SIDE;
        vec3s start, slope;
        for (int c = 0; c < 3; c++) {
            const float *a = at[(c + 1) % 3].raw, *b = at[(c + 2) % 3].raw;
            slope.raw[c] = (a[v] - b[v]) / normal.raw[axis];
            start.raw[c] = (b[u] - a[u]) * (y - a[v]) / normal.raw[axis] - slope.raw[c] * a[u];
            first = slope.raw[c] > 0 ? fmaxf(first, -start.raw[c] / slope.raw[c]) : first;
            last = slope.raw[c] < 0 ? fminf(last, -start.raw[c] / slope.raw[c]) : last;
        }
        for (int column = first <= last ? (int)ceilf(first / step - phase) : 0;
             first <= last && ((float)column + phase) * step <= last; column++) {
            vec3s weights = glms_vec3_clamp(glms_vec3_muladds(slope, ((float)column + phase) * step, start), 0, 1);
            add_surfel(sampler, corner, at, vec3_unit(normal), glms_vec3_divs(weights, glms_vec3_hadd(weights)));
        }
    }
}

struct surfels surfels_make(const struct occluder *occluders, size_t count, const struct grid *grid,
                            struct assets *assets)
{
    struct surfels surfels = {0};
    for (size_t i = 0; i < count; i++) {
        const struct posed_part *part = occluders[i].part;
        const struct attribute *normals = attributes_find(&part->mesh->vertices, ATTRIBUTE_NORMAL);
        bool both = occluders[i].use->material.double_sided || occluders[i].use->object->shader.stages[STAGE_FRAGMENT];
        bool mirrored = matrix_determinant(part->transform) < 0;
        struct sampler sampler = {&surfels,
                                  grid,
                                  normals && normals->size == 3 && !part->surface->flat ? normals->values : NULL,
                                  matrix_for_normals(part->transform),
                                  {both || !mirrored, both || mirrored},
                                  opacity_of(occluders[i].use, assets)};
        mat4s to_cells = glms_mat4_mul(grid_matrix(grid), part->transform);
        struct arena arena = {0};
        const uint32_t *corner;
        vec3s at[3];
        for (size_t left = triangles_of(&occluders[i], &arena, &corner); left > 0; left--, corner += 3)
            add_triangle(&sampler, corner, at, place_triangle(part->mesh, corner, to_cells, at));
        arena_finish(&arena);
    }
    return surfels;
}
