#include "render/edges/edge_list.h"

#include <stdlib.h>

#include "model/topology/adjacency.h"

/* The cosines of the turn from one triangle to the next past which an edge is a crease: 25 degrees, which takes in a
 * chamfer of 30 and leaves a cylinder of 15 sides; and 61, where the normals say that it is smooth. */
#define COS_CREASE 0.906F
#define COS_SMOOTHED_CREASE 0.485F

#define COS_SAME_NORMAL 0.985F
#define COS_SAME_PLANE 0.9999F

struct finder {
    const struct edge_list_request *request;
    const struct welded *welded;
    const uint32_t *corners; /* vertices; NULL if they are in turn */
    const float *normals;    /* optional */
    uint64_t *own_edges;     /* optional: sorted keys */
    bool deforms;
    struct listed_edge *edges;
    size_t count;
};

static uint64_t key_of(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static int by_key(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static uint64_t *sort_own_edges(const struct model_edges *own, const uint32_t *of_vertex)
{
    uint64_t *keys = memory_resize(NULL, own->count + 1, sizeof *keys);
    for (size_t i = 0; i < own->count; i++)
        keys[i] = key_of(of_vertex[own->ends[i][0]], of_vertex[own->ends[i][1]]);
    qsort(keys, own->count, sizeof *keys, by_key);
    return keys;
}

static bool is_own_edge(const struct finder *finder, const struct edge *edge)
{
    const uint32_t *corners = finder->welded->corners;
    bool found = false;
    for (const struct half_edge *half = edge->halves; !found && half < edge->halves + edge->count; half++) {
        uint64_t key = key_of(corners[half->corner], corners[corner_after(half->corner)]);
        found = bsearch(&key, finder->own_edges, finder->request->surface->edges->count, sizeof key, by_key);
    }
    return found;
}

static vec3s normal_at(const struct finder *finder, struct half_edge half, int end)
{
    uint32_t corner = half.forward == !end ? half.corner : corner_after(half.corner);
    return vec3_unit(vec3_at(finder->normals, finder->corners ? finder->corners[corner] : corner));
}

static bool is_shaded_smooth(const struct finder *finder, const struct half_edge *halves)
{
    bool smooth = finder->normals;
    for (int end = 0; smooth && end < 2; end++)
        smooth = fabsf(glms_vec3_dot(normal_at(finder, halves[0], end), normal_at(finder, halves[1], end))) >
                 COS_SAME_NORMAL;
    return smooth;
}

/* Of the half-edge's triangle, as if that ran forward. */
static vec3s plane_of(const struct welded *welded, struct half_edge half)
{
    vec3s from = vec3_at(welded->points, welded->corners[half.corner]);
    vec3s along = glms_vec3_sub(vec3_at(welded->points, welded->corners[corner_after(half.corner)]), from),
          across = glms_vec3_sub(vec3_at(welded->points, welded->corners[corner_before(half.corner)]), from);
    return vec3_unit(half.forward ? glms_vec3_cross(along, across) : glms_vec3_cross(across, along));
}

/* Triangles that lie on one another count as one. */
static void classify(void *user, const struct edge *edge)
{
    struct finder *finder = user;
    if (finder->request->surface->cap && edge->count > 1) /* it is flat, however thin its triangles are */
        return;
    struct listed_edge made = {{edge->ends[0], edge->ends[1]}};
    struct half_edge firsts[2];
    vec3s planes[2];
    int sides = 0;
    for (const struct half_edge *half = edge->halves; sides <= 2 && half < edge->halves + edge->count; half++) {
        vec3s plane = plane_of(finder->welded, *half);
        int side = 0;
        while (side < sides && glms_vec3_dot(plane, planes[side]) < COS_SAME_PLANE)
            side++;
        if (side == sides && sides++ < 2) {
            planes[side] = plane;
            firsts[side] = *half;
            made.opposite[side] = made.opposite[1] = finder->welded->corners[corner_before(half->corner)];
        }
        made.winding[side % 2] |= side == 2 ? WINDS_BOTH : half->forward ? WINDS_FORWARD : WINDS_BACKWARD;
    }
    if (sides == 1 && !finder->request->borders)
        return;
    if (sides == 2) {
        float turn = -glms_vec3_dot(planes[0], planes[1]);
        made.smooth = finder->own_edges
                          ? !is_own_edge(finder, edge)
                          : turn > COS_CREASE || (turn > COS_SMOOTHED_CREASE && is_shaded_smooth(finder, firsts));
        if (made.smooth && !finder->deforms && glms_vec3_eqv_eps(planes[0], glms_vec3_negate(planes[1])))
            return;
    }
    *ARRAY_PUSH(finder->edges, finder->count) = made;
}

struct edge_list edge_list_make(const struct edge_list_request *request, struct arena *arena)
{
    const struct mesh *mesh = request->mesh;
    const struct surface *surface = request->surface;
    struct arena scratch = {0};
    struct edge_list list = {0};
    struct finder finder = {request, &list.mesh, .deforms = surface->influence_count || surface->target_count};
    bool in_turn =
        !mesh->indices && mesh->range_count == 1 && mesh->ranges->mode == DRAW_TRIANGLES && !mesh->ranges->first;
    size_t count = in_turn ? mesh_triangle_count(mesh) : mesh_triangles(mesh, &scratch, &finder.corners);
    list.mesh = weld_triangles(mesh->points, mesh->vertices.rows, finder.corners, count, arena);

    const struct attribute *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL);
    finder.normals = normals && normals->size == 3 && !surface->flat ? normals->values : NULL;
    if (surface->edges)
        finder.own_edges = arena_adopt(&scratch, sort_own_edges(surface->edges, list.mesh.of_vertex));
    if (!request->only_occludes)
        adjacency_visit(&list.mesh, !surface->cap, classify, &finder);
    list.edges = arena_adopt(arena, finder.edges);
    list.edge_count = finder.count;
    arena_finish(&scratch);
    return list;
}
