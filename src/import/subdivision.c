#include "import/subdivision.h"

#include <stdlib.h>

struct edge {
    uint32_t ends[2], faces;
    float sharpness;
    double centroids[3]; /* the sum of its faces' */
};

/* Sums over what lies round a point. */
struct ring {
    uint32_t faces, edges, creases, borders;
    float sharpness;
    double centroids[3], neighbours[3], crease_ends[3];
};

struct topology {
    uint32_t *edge_of; /* for each corner, the edge to the next */
    struct edge *edges;
    size_t edge_count;
    struct ring *rings;
    double *centroids;
};

static void add(double *sum, const double *point, double weight)
{
    for (int c = 0; c < 3; c++)
        sum[c] += weight * point[c];
}

static const double *point_at(const struct cage *cage, size_t point)
{
    return cage->coordinates + point * 3;
}

static uint32_t next_corner(const struct cage *cage, size_t polygon, uint32_t corner)
{
    return corner + 1 < cage->starts[polygon + 1] ? corner + 1 : cage->starts[polygon];
}

struct half_edge {
    uint32_t low, high, corner, polygon;
};

static int by_ends(const void *a, const void *b)
{
    const struct half_edge *first = a, *second = b;
    return first->low != second->low        ? first->low < second->low ? -1 : 1
           : first->high != second->high    ? first->high < second->high ? -1 : 1
           : first->corner < second->corner ? -1
                                            : 1;
}

static void find_edges(const struct cage *cage, struct topology *topology)
{
    size_t count = cage->starts[cage->polygon_count];
    struct half_edge *halves = memory_zeroed(count, sizeof *halves);
    for (uint32_t polygon = 0; polygon < cage->polygon_count; polygon++) {
        for (uint32_t corner = cage->starts[polygon]; corner < cage->starts[polygon + 1]; corner++) {
            uint32_t from = cage->corners.points[corner], to = cage->corners.points[next_corner(cage, polygon, corner)];
            halves[corner] = (struct half_edge){from < to ? from : to, from < to ? to : from, corner, polygon};
        }
    }
    qsort(halves, count, sizeof *halves, by_ends);
    for (const struct half_edge *half = halves; half < halves + count; half++) {
        if (half == halves || half->low != half[-1].low || half->high != half[-1].high)
            topology->edges[topology->edge_count++] = (struct edge){{half->low, half->high}};
        struct edge *edge = &topology->edges[topology->edge_count - 1];
        topology->edge_of[half->corner] = (uint32_t)topology->edge_count - 1;
        edge->faces++;
        edge->sharpness = fmaxf(edge->sharpness, cage->edge_sharpness ? cage->edge_sharpness[half->corner] : 0);
        add(edge->centroids, topology->centroids + (size_t)half->polygon * 3, 1);
    }
    free(halves);
}

static struct topology find_topology(const struct cage *cage, struct arena *arena)
{
    size_t corners = cage->starts[cage->polygon_count];
    struct topology topology = {arena_zeroed(arena, corners, sizeof(uint32_t)),
                                arena_zeroed(arena, corners, sizeof(struct edge)),
                                .rings = arena_zeroed(arena, cage->point_count, sizeof(struct ring)),
                                arena_zeroed(arena, cage->polygon_count, 3 * sizeof(double))};
    for (size_t polygon = 0; polygon < cage->polygon_count; polygon++) {
        uint32_t first = cage->starts[polygon], end = cage->starts[polygon + 1];
        for (uint32_t corner = first; corner < end; corner++)
            add(topology.centroids + polygon * 3, point_at(cage, cage->corners.points[corner]), 1.0 / (end - first));
        for (uint32_t corner = first; corner < end; corner++) {
            topology.rings[cage->corners.points[corner]].faces++;
            add(topology.rings[cage->corners.points[corner]].centroids, topology.centroids + polygon * 3, 1);
        }
    }
    find_edges(cage, &topology);
    for (struct edge *edge = topology.edges; edge < topology.edges + topology.edge_count; edge++) {
        edge->sharpness = edge->faces == 2 ? edge->sharpness : INFINITY;
        for (int end = 0; end < 2; end++) {
            struct ring *ring = &topology.rings[edge->ends[end]];
            ring->edges++;
            ring->borders += edge->faces == 1;
            add(ring->neighbours, point_at(cage, edge->ends[!end]), 1);
            if (edge->sharpness > 0) {
                ring->creases++;
                ring->sharpness += edge->sharpness;
                add(ring->crease_ends, point_at(cage, edge->ends[!end]), 1);
            }
        }
    }
    return topology;
}

/* Smooth, on a crease or a corner; a sharpness under 1 blends the rules. */
static void move_point(const struct cage *cage, const struct ring *ring, size_t index, double *out)
{
    const double *point = point_at(cage, index);
    double n = ring->edges, crease = ring->creases >= 2 ? fmin(ring->sharpness / (float)ring->creases, 1) : 0;
    double corner =
        fmin(fmax(cage->point_sharpness ? cage->point_sharpness[index] : 0, ring->creases > 2 ? crease : 0), 1);
    if (!ring->faces ||
        (ring->borders && (cage->border == BORDER_STAYS || (cage->border == BORDER_KEEPS_CORNERS && ring->faces == 1))))
        corner = 1;
    crease = ring->creases == 2 ? crease * (1 - corner) : 0;
    double smooth = 1 - corner - crease;
    add(out, point, corner + crease * 6 / 8);
    add(out, ring->crease_ends, crease / 8);
    if (smooth > 0) {
        add(out, point, smooth * (n - 2) / n);
        add(out, ring->neighbours, smooth / (n * n));
        add(out, ring->centroids, smooth / (n * ring->faces));
    }
}

/* The old points, then one for each edge, then one for each polygon. */
static double *make_points(const struct cage *cage, const struct topology *topology, struct arena *arena)
{
    double *points =
        arena_zeroed(arena, cage->point_count + topology->edge_count + cage->polygon_count, 3 * sizeof *points);
    double *out = points;
    for (size_t i = 0; i < cage->point_count; i++, out += 3)
        move_point(cage, &topology->rings[i], i, out);
    for (const struct edge *edge = topology->edges; edge < topology->edges + topology->edge_count; edge++, out += 3) {
        double sharp = fmin(edge->sharpness, 1);
        add(out, point_at(cage, edge->ends[0]), (1 + sharp) / 4);
        add(out, point_at(cage, edge->ends[1]), (1 + sharp) / 4);
        add(out, edge->centroids, (1 - sharp) / 4);
    }
    memcpy(out, topology->centroids, cage->polygon_count * 3 * sizeof *out);
    return points;
}

static struct corner_attribute interpolate(const struct cage *cage, struct corner_attribute given, struct arena *arena)
{
    size_t size = (size_t)given.size, count = cage->starts[cage->polygon_count];
    float *values = arena_zeroed(arena, count * 4, size * sizeof *values);
    for (size_t polygon = 0; polygon < cage->polygon_count; polygon++) {
        uint32_t first = cage->starts[polygon], end = cage->starts[polygon + 1];
        float middle[4] = {0};
        for (uint32_t corner = first; corner < end; corner++)
            for (size_t c = 0; c < size; c++)
                middle[c] += corner_value(&given, corner)[c] / (float)(end - first);
        for (uint32_t corner = first, before = end - 1; corner < end; before = corner++) {
            const float *own = corner_value(&given, corner), *previous = corner_value(&given, before);
            const float *next = corner_value(&given, next_corner(cage, polygon, corner));
            for (size_t c = 0; c < size; c++) {
                const float quad[] = {own[c], (own[c] + next[c]) / 2, middle[c], (own[c] + previous[c]) / 2};
                for (size_t k = 0; k < 4; k++)
                    values[((size_t)corner * 4 + k) * size + c] = quad[k];
            }
        }
    }
    return (struct corner_attribute){given.name, given.size, values, count * 4};
}

static struct cage subdivide_once(const struct cage *cage, struct arena *arena)
{
    struct arena scratch = {0};
    struct topology topology = find_topology(cage, &scratch);
    size_t quads = cage->starts[cage->polygon_count],
           point_count = cage->point_count + topology.edge_count + cage->polygon_count;
    uint32_t *points = arena_zeroed(arena, quads * 4, sizeof *points),
             *starts = arena_zeroed(arena, quads + 1, sizeof *starts);
    uint32_t *origins = arena_zeroed(arena, quads, sizeof *origins);
    float *edges = arena_zeroed(arena, quads * 4, sizeof *edges),
          *corners = arena_zeroed(arena, point_count, sizeof *corners);
    for (uint32_t polygon = 0; polygon < cage->polygon_count; polygon++) {
        for (uint32_t corner = cage->starts[polygon], before = cage->starts[polygon + 1] - 1;
             corner < cage->starts[polygon + 1]; before = corner++) {
            size_t first = (size_t)corner * 4, base = cage->point_count;
            const size_t quad[] = {cage->corners.points[corner], base + topology.edge_of[corner],
                                   base + topology.edge_count + polygon, base + topology.edge_of[before]};
            for (size_t k = 0; k < 4; k++)
                points[first + k] = (uint32_t)quad[k];
            edges[first] = topology.edges[topology.edge_of[corner]].sharpness - 1;
            edges[first + 3] = topology.edges[topology.edge_of[before]].sharpness - 1;
            starts[corner + 1] = (uint32_t)first + 4;
            origins[corner] = cage->origins ? cage->origins[polygon] : polygon;
        }
    }
    for (size_t i = 0; cage->point_sharpness && i < cage->point_count; i++)
        corners[i] = cage->point_sharpness[i] - 1;
    struct cage finer = {make_points(cage, &topology, arena),
                         point_count,
                         {points},
                         starts,
                         quads,
                         edges,
                         corners,
                         origins,
                         cage->border};
    for (size_t i = 0; i < cage->corners.attribute_count; i++)
        if (!text_equal(cage->corners.attributes[i].name, ATTRIBUTE_NORMAL))
            finer.corners.attributes[finer.corners.attribute_count++] =
                interpolate(cage, cage->corners.attributes[i], arena);
    arena_finish(&scratch);
    return finer;
}

/* A point on a crease that is still sharp gets none, so that its faces decide. */
static void make_normals(struct cage *cage, struct arena *arena)
{
    float *normals = arena_zeroed(arena, cage->point_count, 3 * sizeof *normals);
    const uint32_t *points = cage->corners.points, *end = points + cage->polygon_count * 4;
    for (const uint32_t *quad = points; quad < end; quad += 4) {
        vec3s diagonals[2];
        for (int i = 0; i < 6; i++)
            diagonals[i / 3].raw[i % 3] =
                (float)(point_at(cage, quad[i / 3 + 2])[i % 3] - point_at(cage, quad[i / 3])[i % 3]);
        vec3s normal = vec3_unit(glms_vec3_cross(diagonals[0], diagonals[1]));
        for (size_t k = 0; k < 4; k++)
            vec3_store(normals, quad[k], glms_vec3_add(vec3_at(normals, quad[k]), normal));
    }
    for (size_t i = 0; i < cage->point_count; i++)
        vec3_store(normals, i, vec3_unit(vec3_at(normals, i)));
    for (size_t corner = 0; points + corner < end; corner++)
        if (cage->edge_sharpness[corner] > 0 && isfinite(cage->edge_sharpness[corner]))
            vec3_store(normals, points[corner], glms_vec3_zero());
    cage->corners.attributes[cage->corners.attribute_count++] =
        (struct corner_attribute){ATTRIBUTE_NORMAL, 3, normals, cage->point_count, points};
}

void cage_subdivide(struct cage *cage, int levels, struct arena *arena)
{
    struct arena coarser = {0};
    for (int level = 1; level <= levels; level++)
        *cage = subdivide_once(cage, level < levels ? &coarser : arena);
    arena_finish(&coarser);
    make_normals(cage, arena);
}
