#include "scene/section/contours.h"

#include <stdlib.h>
#include <string.h>

#include "model/topology/adjacency.h"

#define NONE UINT32_MAX

/* Sets of triangles, as trees. */
struct shells {
    uint32_t *parents;
    bool *open; /* at a root */
};

/* Where a triangle's side passes through the plane. Ends 2N and 2N + 1 are those of one triangle's segment. */
struct end {
    vec3s point;
    float angle; /* of the way to the other end, counter-clockwise as seen from the side that is cut away */
    uint32_t shell, number;
};

static struct welded weld_meshes(const struct mesh *const *meshes, size_t count, struct arena *arena)
{
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += meshes[i]->vertices.rows;
        triangles += mesh_triangle_count(meshes[i]);
    }
    struct arena scratch = {0};
    float *points = arena_zeroed(&scratch, vertices, 3 * sizeof *points);
    uint32_t *corners = arena_zeroed(&scratch, triangles, 3 * sizeof *corners), *next = corners;
    for (size_t i = 0, first = 0; i < count; first += meshes[i++]->vertices.rows) {
        const uint32_t *own;
        memcpy(points + 3 * first, meshes[i]->points, meshes[i]->vertices.rows * 3 * sizeof *points);
        for (size_t left = 3 * mesh_triangles(meshes[i], &scratch, &own); left > 0; left--)
            *next++ = (uint32_t)first + *own++;
    }
    struct welded welded = weld_triangles(points, vertices, corners, triangles, arena);
    arena_finish(&scratch);
    return welded;
}

static uint32_t shell_of(struct shells *shells, uint32_t triangle)
{
    while (shells->parents[triangle] != triangle)
        triangle = shells->parents[triangle] = shells->parents[shells->parents[triangle]];
    return triangle;
}

/* A closed surface has its triangles in pairs at each edge. */
static void join_shells(void *user, const struct edge *edge)
{
    struct shells *shells = user;
    uint32_t root = shell_of(shells, edge->halves->corner / 3);
    shells->open[root] |= edge->count % 2;
    for (size_t i = 1; i < edge->count; i++) {
        uint32_t other = shell_of(shells, edge->halves[i].corner / 3);
        shells->open[root] |= shells->open[other];
        shells->parents[other] = root;
    }
}

static vec3s crossing(const struct section_plane *plane, vec3s kept, vec3s lost)
{
    double share = section_share(plane, kept, lost);
    for (int c = 0; c < 3; c++)
        kept.raw[c] = section_mix(kept.raw[c], lost.raw[c], share);
    return kept;
}

/* False if the triangle has no length in the plane. */
static bool find_segment(const struct welded *mesh, uint32_t triangle, const struct section_plane *plane, vec3s out[2])
{
    const uint32_t *corners = mesh->corners + 3 * (size_t)triangle;
    bool found = false;
    for (int c = 0; c < 3; c++) {
        vec3s from = vec3_at(mesh->points, corners[c]), to = vec3_at(mesh->points, corners[(c + 1) % 3]);
        bool kept = section_distance(plane, from) < 0;
        if (kept == (section_distance(plane, to) < 0))
            continue;
        out[kept] = kept ? crossing(plane, from, to) : crossing(plane, to, from);
        found = true;
    }
    return found && !glms_vec3_eqv(out[0], out[1]);
}

static float angle_of(const struct section_plane *plane, vec3s from, vec3s to)
{
    const struct section_axes axes = section_axes_of(plane);
    return atan2f(to.raw[axes.y] - from.raw[axes.y], to.raw[axes.x] - from.raw[axes.x]);
}

static struct end *find_ends(const struct welded *mesh, const struct section_plane *plane, size_t *count, bool *open)
{
    struct shells shells = {memory_resize(NULL, mesh->triangle_count + 1, sizeof *shells.parents),
                            memory_zeroed(mesh->triangle_count + 1, sizeof *shells.open)};
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        shells.parents[i] = i;
    adjacency_visit(mesh, false, join_shells, &shells);
    struct end *ends = NULL;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        vec3s segment[2] = {0};
        if (!find_segment(mesh, i, plane, segment))
            continue;
        uint32_t shell = shell_of(&shells, i);
        *open |= shells.open[shell];
        for (int e = 0; !shells.open[shell] && e < 2; e++) {
            struct end end = {segment[e], angle_of(plane, segment[e], segment[!e]), shell, (uint32_t)*count};
            *ARRAY_PUSH(ends, *count) = end;
        }
    }
    free(shells.parents);
    free(shells.open);
    return ends;
}

/* At one point they go by angle, and then starts come before finishes. */
static int by_shell_and_point(const void *a, const void *b)
{
    const struct end *first = a, *second = b;
    if (first->shell != second->shell)
        return first->shell < second->shell ? -1 : 1;
    for (int c = 0; c < 3; c++)
        if (first->point.raw[c] != second->point.raw[c])
            return first->point.raw[c] < second->point.raw[c] ? -1 : 1;
    if (first->angle != second->angle)
        return first->angle < second->angle ? -1 : 1;
    if (first->number % 2 != second->number % 2)
        return first->number % 2 ? 1 : -1;
    return first->number < second->number ? -1 : 1;
}

static void pair_ends(uint32_t *partners, const struct end *a, const struct end *b)
{
    partners[a->number] = b->number;
    partners[b->number] = a->number;
}

/* The solid lies to the left of a segment. Where several meet, each start takes the finish across that solid, so that
 * contours touch and do not cross. */
static void pair_round_point(const struct end *ends, size_t count, uint32_t *partners, uint32_t *stack)
{
    for (size_t i = 0, waiting = 0; i < 2 * count; i++) {
        const struct end *end = &ends[i % count];
        if (i < count && end->number % 2 == 0)
            stack[waiting++] = (uint32_t)i;
        else if (end->number % 2 && partners[end->number] == NONE && waiting)
            pair_ends(partners, &ends[stack[--waiting]], end);
    }
}

/* Across a crack two ends differ by rounding, and beside a face that winds wrongly both may be starts. Each shell has
 * an even number of those. */
static void pair_nearest(const struct end *ends, size_t count, uint32_t *partners)
{
    enum { MOST_TRIES = 4096 };
    for (const struct end *end = ends; end < ends + count; end++) {
        const struct end *best = NULL;
        float least = INFINITY;
        for (const struct end *other = end + 1;
             partners[end->number] == NONE && other < ends + count && other->shell == end->shell &&
             (!best || other - end < MOST_TRIES) && other->point.x - end->point.x <= least;
             other++) {
            float distance = glms_vec3_distance(end->point, other->point);
            if (partners[other->number] == NONE && (!best || distance < least)) {
                least = distance;
                best = other;
            }
        }
        if (best)
            pair_ends(partners, end, best);
    }
}

/* For each end, the one at which its contour goes on. */
static uint32_t *find_partners(const struct end *ends, size_t count)
{
    uint32_t *partners = memory_resize(NULL, count, sizeof *partners),
             *stack = memory_resize(NULL, count, sizeof *stack);
    for (size_t i = 0; i < count; i++)
        partners[i] = NONE;
    struct end *sorted = memcpy(memory_resize(NULL, count, sizeof *ends), ends, count * sizeof *ends);
    qsort(sorted, count, sizeof *sorted, by_shell_and_point);
    size_t unpaired = 0;
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && sorted[next].shell == sorted[first].shell &&
               glms_vec3_eqv(sorted[next].point, sorted[first].point))
            next++;
        pair_round_point(sorted + first, next - first, partners, stack);
        for (size_t i = first; i < next; i++)
            if (partners[sorted[i].number] == NONE)
                sorted[unpaired++] = sorted[i];
    }
    free(stack);
    pair_nearest(sorted, unpaired, partners);
    free(sorted);
    return partners;
}

/* It takes the segments that it passes out of `partners`. */
static void follow(struct contours *contours, const struct end *ends, uint32_t *partners, uint32_t start)
{
    struct contour contour = {contours->point_count, .shell = ends[start].shell};
    double forward = 0;
    for (uint32_t at = start; partners[at] != NONE; contour.count++) {
        vec3_store(contours->points, contours->point_count++, ends[at].point);
        forward += glms_vec3_distance(ends[at].point, ends[at ^ 1].point) * (at % 2 ? -1.0 : 1.0);
        uint32_t next = partners[at ^ 1];
        partners[at] = partners[at ^ 1] = NONE;
        at = next;
    }
    contour.with_winding = forward > 0;
    if (contour.count >= 3)
        *ARRAY_PUSH(contours->items, contours->count) = contour;
}

struct contours contours_find(const struct mesh *const *meshes, size_t count, const struct section_plane *plane)
{
    struct arena arena = {0};
    struct contours contours = {0};
    const struct welded mesh = weld_meshes(meshes, count, &arena);
    size_t end_count = 0;
    const struct end *ends = arena_adopt(&arena, find_ends(&mesh, plane, &end_count, &contours.open));
    if (ends) {
        uint32_t *partners = arena_adopt(&arena, find_partners(ends, end_count));
        contours.points = memory_resize(NULL, end_count / 2, 3 * sizeof *contours.points);
        for (uint32_t start = 0; start < end_count; start += 2)
            follow(&contours, ends, partners, start);
    }
    arena_finish(&arena);
    return contours;
}

void contours_finish(struct contours *contours)
{
    free(contours->points);
    free(contours->items);
    *contours = (struct contours){0};
}
