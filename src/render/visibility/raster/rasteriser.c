#include "render/visibility/raster/rasteriser.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "render/visibility/raster/clip.h"

/* Positions are in 256ths of a pixel, and samples lie on eighths. */
enum { EIGHTH_SHIFT = 5, QUAD_SHIFT = 9, QUAD_EIGHTHS = 16, WIDEST_UNTRIMMED = 4 };
enum { SMALL_WIDTH = 12, SMALL_HEIGHT = 256 }; /* in pixels */

/* A sample at (x, y), in eighths of a pixel, is inside if a * x + b * y + c is not negative. */
struct edge {
    int32_t a, b;
    int64_t c;
};

struct triangle {
    struct edge edges[3];
    int left, bottom, right, top; /* in quads, inclusive */
    struct screen_vertex origin;
    float depth_x, depth_y; /* for each pixel */
    uint32_t id;
    bool small; /* its edge functions can be stepped in 32 bits, and its rows are not worth trimming */
};

INLINED int least(int a, int b)
{
    return a < b ? a : b;
}

INLINED int most(int a, int b)
{
    return a > b ? a : b;
}

void rasteriser_place(struct rasteriser *rasteriser, const struct raster_draw *draw)
{
    enum { AT_A_TIME = 256 };
    const struct image *image = rasteriser->framebuffer->image;
    if (rasteriser->vertex_room < draw->vertex_count) {
        free(rasteriser->vertices);
        rasteriser->vertices =
            memory_resize(NULL, rasteriser->vertex_room = draw->vertex_count, sizeof *rasteriser->vertices);
    }
    for (size_t first = 0; first < draw->vertex_count; first += AT_A_TIME) {
        float4 positions[AT_A_TIME];
        size_t count = draw->vertex_count - first < AT_A_TIME ? draw->vertex_count - first : AT_A_TIME;
        draw->place(draw, first, count, positions);
        clip_project(rasteriser->viewport, (struct size){image->width, image->height}, positions, count,
                     rasteriser->vertices + first);
    }
}

INLINED struct fragment *add_fragment(struct rasteriser *rasteriser)
{
    if (rasteriser->fragment_count == rasteriser->fragment_room) {
        rasteriser->fragment_room = rasteriser->fragment_room * 2 + 4096;
        rasteriser->fragments =
            memory_resize(rasteriser->fragments, rasteriser->fragment_room, sizeof *rasteriser->fragments);
    }
    return &rasteriser->fragments[rasteriser->fragment_count++];
}

/* Returns false if it is culled, or can hold no sample. */
INLINED bool set_up(struct rasteriser *rasteriser, const struct raster_draw *draw, const struct screen_vertex *v[3],
                    int samples, struct triangle *triangle)
{
    int x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = v[i]->fixed[0];
        y[i] = v[i]->fixed[1];
    }
    int64_t area = (int64_t)(x[1] - x[0]) * (y[2] - y[0]) - (int64_t)(x[2] - x[0]) * (y[1] - y[0]);
    if (!area || draw->cull == ((area > 0) != draw->mirrored ? CULL_FRONT : CULL_BACK))
        return false;
    const struct rect *scissor = &rasteriser->scissor;
    int low[] = {least(x[0], least(x[1], x[2])), least(y[0], least(y[1], y[2]))};
    int high[] = {most(x[0], most(x[1], x[2])), most(y[0], most(y[1], y[2]))};
    for (int axis = 0; samples == 1 && axis < 2; axis++) {
        int *reach = rasteriser->framebuffer->reach[axis];
        reach[0] = least(reach[0], low[axis] / SUBPIXELS);
        reach[1] = most(reach[1], high[axis] / SUBPIXELS);
    }
    triangle->small = (high[0] - low[0] < SMALL_WIDTH * SUBPIXELS) & (high[1] - low[1] < SMALL_HEIGHT * SUBPIXELS);
    /* The first and last lines of samples within those bounds. */
    int spacing = SUBPIXELS / samples;
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = ((low[axis] + spacing / 2 - 1) & -spacing) + spacing / 2;
        high[axis] = ((high[axis] - spacing / 2) & -spacing) + spacing / 2;
    }
    triangle->left = most(low[0] >> QUAD_SHIFT, scissor->x / 2);
    triangle->bottom = most(low[1] >> QUAD_SHIFT, scissor->y / 2);
    triangle->right = least(high[0] >> QUAD_SHIFT, (scissor->x + scissor->width - 1) >> 1);
    triangle->top = least(high[1] >> QUAD_SHIFT, (scissor->y + scissor->height - 1) >> 1);
    if ((low[0] > high[0]) | (low[1] > high[1]) | (triangle->left > triangle->right) |
        (triangle->bottom > triangle->top))
        return false;
    for (int i = 0, sign = area > 0 ? 1 : -1; i < 3; i++) {
        int32_t a = sign * (y[i] - y[(i + 1) % 3]), b = sign * (x[(i + 1) % 3] - x[i]);
        bool owns_ties = a > 0 || (a == 0 && b > 0);
        triangle->edges[i] = (struct edge){a, b, (-(int64_t)a * x[i] - (int64_t)b * y[i] - !owns_ties) >> EIGHTH_SHIFT};
    }
    float x1 = v[1]->x - v[0]->x, y1 = v[1]->y - v[0]->y, z1 = v[1]->z - v[0]->z;
    float x2 = v[2]->x - v[0]->x, y2 = v[2]->y - v[0]->y, z2 = v[2]->z - v[0]->z;
    float exact_area = x1 * y2 - x2 * y1, scale = exact_area != 0 ? 1 / exact_area : 0;
    triangle->origin = *v[0];
    triangle->depth_x = (z1 * y2 - z2 * y1) * scale;
    triangle->depth_y = (z2 * x1 - z1 * x2) * scale;
    return true;
}

/* Narrows a row to the quads that can hold something. */
INLINED void trim_row(const struct triangle *triangle, int y, int *left, int *right)
{
    for (int i = 0; i < 3; i++) {
        const struct edge *edge = &triangle->edges[i];
        double highest = (double)(edge->c + (int64_t)edge->b * (y + (edge->b > 0)) * QUAD_EIGHTHS);
        double crossing = edge->a ? -highest / edge->a / QUAD_EIGHTHS : 0;
        if (edge->a > 0 && crossing > *left)
            *left = crossing > *right + 1 ? *right + 1 : (int)crossing;
        else if (edge->a < 0 && crossing < *right)
            *right = crossing < *left ? *left - 1 : (int)crossing;
    }
}

/* The pixels that stay. As a shader would, it goes by the depth at their centres. */
INLINED int4 peel(const struct rasteriser *rasteriser, enum peel kind, struct depth_plane plane, int x, int y)
{
    const struct tile *tile = framebuffer_tile(rasteriser->front, x, y);
    float4 front = tile ? tile->depths[tile_quad(x, y)] : float4_splat(1), depth = depth_at(plane, 0, 1);
    if (kind == PEEL_NEARER)
        return (front >= 1) | (depth >= front);
    /* It may be the front surface itself, seen at another of the pixel's samples. */
    return depth >= front + (2 * 8 * (fabsf(plane.along_x) + fabsf(plane.along_y)) + 1e-6F);
}

/* `outside` is negative at the samples that the triangle misses. */
INLINED void test_quad(struct rasteriser *rasteriser, const struct raster_draw *draw, const struct triangle *triangle,
                       int x, int y, const int4 *outside, int samples, bool lists)
{
    struct depth_plane plane = {triangle->origin.z + (triangle->depth_x * ((float)(2 * x) - triangle->origin.x) +
                                                      triangle->depth_y * ((float)(2 * y) - triangle->origin.y)),
                                triangle->depth_x / 8, triangle->depth_y / 8};
    int4 kept = draw->peel ? peel(rasteriser, draw->peel, plane, x, y) : ~(int4){0}, coverage = {0};
    struct tile *tile = framebuffer_tile(rasteriser->framebuffer, x, y);
    tile = tile ? tile : framebuffer_make_tile(rasteriser->framebuffer, x, y);
    int quad = tile_quad(x, y);
    float4 *depths = tile->depths + (ptrdiff_t)quad * samples;
    int4 *triangles = tile->triangles + (ptrdiff_t)quad * samples;
    for (int sample = 0; sample < samples; sample++) {
        float4 depth = depth_at(plane, sample, samples);
        int4 passes = (outside[sample] >= 0) & kept & (depth <= depths[sample]);
        if (!lists || (draw->writes_depth && !draw->discards))
            depths[sample] = float4_select(passes, depth, depths[sample]);
        if (lists)
            coverage |= passes & sample_bits(sample);
        else
            triangles[sample] = int4_select(passes, (int4){0} + (int32_t)triangle->id, triangles[sample]);
    }
    if (!lists)
        tile->waiting |= (uint64_t)1 << quad;
    else if (int4_or_lanes(coverage))
        *add_fragment(rasteriser) =
            (struct fragment){triangle->id, (uint16_t)x, (uint16_t)y, (uint16_t)int4_or_lanes(coverage), plane};
}

/* At a quad's corner. It is clamped to more than an edge function changes within a small triangle, or any quad. */
INLINED int4 edge_at(const struct edge *edge, int x, int y)
{
    const int64_t far = 1 << 30;
    int64_t value = edge->c + ((int64_t)edge->a * x + (int64_t)edge->b * y) * QUAD_EIGHTHS;
    return (int4){0} + (int32_t)(value > far ? far : value < -far ? -far : value);
}

INLINED void scan_triangle(struct rasteriser *rasteriser, const struct raster_draw *draw,
                           const struct triangle *triangle, int samples, bool lists, bool small)
{
    int4 steps[3][MOST_SAMPLES], at[3];
    for (int i = 0; i < 3; i++)
        for (int sample = 0; sample < samples; sample++)
            steps[i][sample] =
                triangle->edges[i].a * sample_x(sample, samples) + triangle->edges[i].b * sample_y(sample, samples);
    int4 rows[3];
    for (int i = 0; small && i < 3; i++)
        rows[i] = edge_at(&triangle->edges[i], triangle->left, triangle->bottom);
    for (int y = triangle->bottom; y <= triangle->top; y++) {
        int left = triangle->left, right = triangle->right;
        if (!small && right - left >= WIDEST_UNTRIMMED)
            trim_row(triangle, y, &left, &right);
        for (int i = 0; small && i < 3; i++) {
            at[i] = rows[i] - triangle->edges[i].a * QUAD_EIGHTHS;
            rows[i] += triangle->edges[i].b * QUAD_EIGHTHS;
        }
        for (int x = left; x <= right; x++) {
            for (int i = 0; i < 3; i++)
                at[i] = small ? at[i] + triangle->edges[i].a * QUAD_EIGHTHS : edge_at(&triangle->edges[i], x, y);
            int4 outside[MOST_SAMPLES], all = ~(int4){0};
            for (int sample = 0; sample < samples; sample++)
                all &= outside[sample] =
                    (at[0] + steps[0][sample]) | (at[1] + steps[1][sample]) | (at[2] + steps[2][sample]);
            if (int4_or_lanes(~all) < 0)
                test_quad(rasteriser, draw, triangle, x, y, outside, samples, lists);
        }
    }
}

INLINED size_t scan_draw(struct rasteriser *rasteriser, const struct raster_draw *draw, size_t index, uint32_t first_id,
                         size_t enough, int samples, bool lists)
{
    enum { TRIANGLES_AHEAD = 16 }; /* Indices often jump about, and a large mesh's vertices outgrow the cache. */
    for (; index < draw->triangle_count && rasteriser->fragment_count < enough; index++) {
        const uint32_t *corners = draw->corners + 3 * index;
        for (int i = 0; i < 3 && index + TRIANGLES_AHEAD < draw->triangle_count; i++)
            __builtin_prefetch(&rasteriser->vertices[corners[3 * TRIANGLES_AHEAD + i]].outside);
        const struct screen_vertex *v[] = {&rasteriser->vertices[corners[0]], &rasteriser->vertices[corners[1]],
                                           &rasteriser->vertices[corners[2]]};
        if (v[0]->outside & v[1]->outside & v[2]->outside & ~(unsigned)OUTSIDE_GUARD_BAND)
            continue;
        struct screen_vertex fan[MOST_CLIPPED_CORNERS];
        bool clipped = (v[0]->outside | v[1]->outside | v[2]->outside) & MUST_CLIP;
        int count = 3;
        if (clipped) {
            float4 positions[3];
            for (int i = 0; i < 3; i++)
                draw->place(draw, corners[i], 1, &positions[i]);
            count = clip_triangle(rasteriser->viewport, positions, fan);
        }
        for (int last = 2; last < count; last++) {
            struct triangle triangle;
            for (int i = 0; clipped && i < 3; i++)
                v[i] = &fan[i ? last - 2 + i : 0];
            if (!set_up(rasteriser, draw, v, samples, &triangle))
                continue;
            if (lists && draw->decal)
                triangle.origin.z -= depth_margin(triangle.depth_x, triangle.depth_y);
            triangle.id = first_id + (uint32_t)index;
            if (triangle.small)
                scan_triangle(rasteriser, draw, &triangle, samples, lists, true);
            else
                scan_triangle(rasteriser, draw, &triangle, samples, lists, false);
        }
    }
    return index;
}

VECTORISED static size_t scan(struct rasteriser *rasteriser, struct raster_draw draw, size_t first, uint32_t first_id,
                              size_t enough, bool lists)
{
    if (rasteriser->framebuffer->samples == 1)
        return lists ? scan_draw(rasteriser, &draw, first, first_id, enough, 1, true)
                     : scan_draw(rasteriser, &draw, first, first_id, enough, 1, false);
    return lists ? scan_draw(rasteriser, &draw, first, first_id, enough, MOST_SAMPLES, true)
                 : scan_draw(rasteriser, &draw, first, first_id, enough, MOST_SAMPLES, false);
}

void rasteriser_find_nearest(struct rasteriser *rasteriser, const struct raster_draw *draw, uint32_t first_id)
{
    scan(rasteriser, *draw, 0, first_id, SIZE_MAX, false);
}

size_t rasteriser_list_fragments(struct rasteriser *rasteriser, const struct raster_draw *draw, size_t first,
                                 size_t enough)
{
    return scan(rasteriser, *draw, first, 0, enough, true);
}

INLINED unsigned coverage_of(const int4 *triangles, int32_t id, int samples)
{
    int4 coverage = {0};
    for (int sample = 0; sample < samples; sample++)
        coverage |= (triangles[sample] == id) & sample_bits(sample);
    return (unsigned)int4_or_lanes(coverage);
}

INLINED void list_quad(struct rasteriser *rasteriser, int4 *triangles, int x, int y, int samples)
{
    size_t first = rasteriser->fragment_count;
    for (unsigned left = (1U << QUAD_PIXELS * samples) - 1; left;) {
        int bit = __builtin_ctz(left);
        int32_t id = triangles[bit / QUAD_PIXELS][bit % QUAD_PIXELS];
        unsigned coverage = coverage_of(triangles, id, samples);
        left &= ~coverage;
        if (id == NO_TRIANGLE)
            continue;
        struct fragment *added = add_fragment(rasteriser), *largest = &rasteriser->fragments[first];
        if (added > largest && __builtin_popcount(coverage) > __builtin_popcount(largest->coverage))
            *added = *largest;
        else
            largest = added;
        *largest = (struct fragment){(uint32_t)id, (uint16_t)x, (uint16_t)y, (uint16_t)coverage};
    }
    for (int sample = 0; sample < samples; sample++)
        triangles[sample] = (int4){0} + NO_TRIANGLE;
}

VECTORISED static void list_tile(struct rasteriser *rasteriser, struct tile *tile, int left, int bottom)
{
    for (; tile->waiting; tile->waiting &= tile->waiting - 1) {
        int quad = __builtin_ctzll(tile->waiting), x = left + quad % TILE_SIDE, y = bottom + quad / TILE_SIDE;
        if (rasteriser->framebuffer->samples == 1)
            list_quad(rasteriser, tile->triangles + quad, x, y, 1);
        else
            list_quad(rasteriser, tile->triangles + (ptrdiff_t)quad * MOST_SAMPLES, x, y, MOST_SAMPLES);
    }
}

void rasteriser_list_nearest(struct rasteriser *rasteriser)
{
    const struct framebuffer *framebuffer = rasteriser->framebuffer;
    for (int y = 0; y < framebuffer->rows * TILE_SIDE; y += TILE_SIDE) {
        for (int x = 0; x < framebuffer->columns * TILE_SIDE; x += TILE_SIDE) {
            struct tile *tile = framebuffer_tile(framebuffer, x, y);
            if (tile && tile->waiting)
                list_tile(rasteriser, tile, x, y);
        }
    }
}

void rasteriser_finish(struct rasteriser *rasteriser)
{
    free(rasteriser->vertices);
    free(rasteriser->fragments);
}
