#include "scene/section/contours.h"

#include <stdlib.h>
#include <string.h>

#include "model/topology/adjacency.h"

/* A shell is a tree of these. All but `parent` counts only at its root. */
struct triangle {
    uint32_t parent;
    uint32_t number; /* if the shell is unoriented */
    bool open, unoriented;
    bool folds; /* two of its triangles lie back to back at an edge where no others go on */
    uint32_t edges, doubled_edges;
    double volume, unsigned_volume;
};

/* Where a triangle's side passes through the plane. */
struct crossing {
    uint32_t triangle;
    bool leaves; /* the side leads away from what is kept */
    vec2s point;
};

struct search {
    struct welded mesh;
    const struct section_plane *plane;
    struct triangle *triangles;
    struct crossing *crossings;
    size_t crossing_count;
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

static struct triangle *root_of(const struct search *search, uint32_t index)
{
    struct triangle *all = search->triangles;
    while (all[index].parent != index)
        index = all[index].parent = all[all[index].parent].parent;
    return &all[index];
}

static vec3s normal_of(const struct welded *mesh, uint32_t triangle)
{
    const uint32_t *at = mesh->corners + 3 * (size_t)triangle;
    vec3s first = vec3_at(mesh->points, at[0]);
    return glms_vec3_cross(glms_vec3_sub(vec3_at(mesh->points, at[1]), first),
                           glms_vec3_sub(vec3_at(mesh->points, at[2]), first));
}

/* A closed surface has its triangles in pairs at each edge, and an oriented one as many each way. */
static void join_shells(struct search *search, const struct edge *edge)
{
    struct triangle *root = root_of(search, edge->halves->corner / 3);
    size_t forward = 0;
    for (const struct half_edge *half = edge->halves; half < edge->halves + edge->count; half++) {
        struct triangle *other = root_of(search, half->corner / 3);
        forward += half->forward;
        if (other == root)
            continue;
        root->open |= other->open;
        root->unoriented |= other->unoriented;
        root->folds |= other->folds;
        root->edges += other->edges;
        root->doubled_edges += other->doubled_edges;
        other->parent = root->parent;
    }
    root->open |= edge->count % 2;
    root->unoriented |= 2 * forward != edge->count;
    root->folds |=
        edge->count == 2 && glms_vec3_dot(vec3_unit(normal_of(&search->mesh, edge->halves[0].corner / 3)),
                                          vec3_unit(normal_of(&search->mesh, edge->halves[1].corner / 3))) < -0.95F;
    root->edges++;
    root->doubled_edges += edge->count % 4 == 0;
}

static void sum_volumes(struct search *search)
{
    const struct welded *mesh = &search->mesh;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        struct triangle *root = root_of(search, i);
        vec3s from = vec3_at(mesh->points, mesh->corners[3 * (size_t)root->parent]), normal = normal_of(mesh, i);
        double volume = 0;
        for (int c = 0; c < 3; c++)
            volume +=
                (double)normal.raw[c] * (vec3_at(mesh->points, mesh->corners[3 * (size_t)i]).raw[c] - from.raw[c]);
        root->volume += volume;
        root->unsigned_volume += fabs(volume);
    }
}

/* Whether its faces are written back to back. The two may be split into triangles differently. */
static bool is_doubled(const struct triangle *root)
{
    return root->doubled_edges > root->edges / 4 && fabs(root->volume) <= 0.01 * root->unsigned_volume;
}

/* All the triangles at an edge get one point, so the contours have no gaps, even at a T-junction. */
static void find_crossings(struct search *search, const struct edge *edge)
{
    const vec3s ends[] = {vec3_at(search->mesh.points, edge->ends[0]), vec3_at(search->mesh.points, edge->ends[1])};
    bool first_kept = section_distance(search->plane, ends[0]) < 0;
    if (first_kept == (section_distance(search->plane, ends[1]) < 0))
        return;
    const struct section_axes axes = section_axes_of(search->plane);
    const vec3s kept = ends[!first_kept], lost = ends[first_kept];
    double share = section_share(search->plane, kept, lost);
    const vec2s point = {{section_mix(kept.raw[axes.x], lost.raw[axes.x], share),
                          section_mix(kept.raw[axes.y], lost.raw[axes.y], share)}};
    for (const struct half_edge *half = edge->halves; half < edge->halves + edge->count; half++)
        *ARRAY_PUSH(search->crossings, search->crossing_count) =
            (struct crossing){half->corner / 3, half->forward == first_kept, point};
}

static void visit_edge(void *user, const struct edge *edge)
{
    join_shells(user, edge);
    find_crossings(user, edge);
}

static int by_triangle(const void *a, const void *b)
{
    const struct crossing *first = a, *second = b;
    if (first->triangle != second->triangle)
        return first->triangle < second->triangle ? -1 : 1;
    return first->leaves - second->leaves;
}

static void add_segments(struct search *search, struct contours *contours)
{
    struct crossing *first = search->crossings, *end = first + search->crossing_count;
    qsort(first, search->crossing_count, sizeof *first, by_triangle);
    for (struct crossing *next = first; first < end; first = next) {
        while (next < end && next->triangle == first->triangle)
            next++;
        struct triangle *root = root_of(search, first->triangle);
        bool doubled = is_doubled(root), open = root->open || (doubled && root->folds);
        contours->open |= open;
        if ((root->unoriented || doubled) && !root->number)
            root->number = ++contours->unoriented_shells;
        for (const struct crossing *last = next - 1; !open && first < last; first++, last--)
            if (!doubled || first->point.y < last->point.y) /* one of each two rises */
                *ARRAY_PUSH(contours->segments, contours->count) =
                    (struct segment){first->point, last->point, root->number};
    }
}

struct contours contours_find(const struct mesh *const *meshes, size_t count, const struct section_plane *plane)
{
    struct arena arena = {0};
    struct search search = {weld_meshes(meshes, count, &arena), plane};
    search.triangles = arena_zeroed(&arena, search.mesh.triangle_count, sizeof *search.triangles);
    for (uint32_t i = 0; i < search.mesh.triangle_count; i++)
        search.triangles[i].parent = i;
    adjacency_visit(&search.mesh, false, visit_edge, &search);
    sum_volumes(&search);
    struct contours contours = {0};
    if (search.crossings)
        add_segments(&search, &contours);
    free(search.crossings);
    arena_finish(&arena);
    return contours;
}
