#include "scene/section/cut.h"

#include <stdlib.h>

/* A vertex of the result. One that is only kept has a share of 0. */
struct source {
    uint32_t kept, lost;
    double share;
};

struct cutter {
    const struct mesh *mesh;
    const struct section_plane *plane;
    uint32_t *numbers; /* from 1, of each vertex that is kept and in use */
    struct source *sources;
    size_t source_count;
    uint32_t *indices;
    size_t index_count;
};

static bool is_kept(const struct cutter *cutter, uint32_t vertex)
{
    return section_distance(cutter->plane, vec3_at(cutter->mesh->points, vertex)) < 0;
}

static uint32_t keep(struct cutter *cutter, uint32_t vertex)
{
    if (!cutter->numbers[vertex]) {
        *ARRAY_PUSH(cutter->sources, cutter->source_count) = (struct source){vertex, vertex};
        cutter->numbers[vertex] = (uint32_t)cutter->source_count;
    }
    return cutter->numbers[vertex] - 1;
}

static uint32_t cross(struct cutter *cutter, uint32_t kept, uint32_t lost)
{
    const float *points = cutter->mesh->points;
    *ARRAY_PUSH(cutter->sources, cutter->source_count) =
        (struct source){kept, lost, section_share(cutter->plane, vec3_at(points, kept), vec3_at(points, lost))};
    return (uint32_t)cutter->source_count - 1;
}

/* Of a triangle, a line or a point. Returns how many corners are left. */
static int clip(struct cutter *cutter, const uint32_t *corners, int count, uint32_t out[4])
{
    int left = 0;
    for (int i = 0; i < count; i++) {
        uint32_t from = corners[i], to = corners[(i + 1) % count];
        bool kept = is_kept(cutter, from);
        if (kept)
            out[left++] = keep(cutter, from);
        if (kept != is_kept(cutter, to) && (count == 3 || !i))
            out[left++] = kept ? cross(cutter, from, to) : cross(cutter, to, from);
    }
    return left;
}

static void cut_range(struct cutter *cutter, const struct draw_range *range)
{
    for (size_t i = 0, total = mesh_primitive_count(range); i < total; i++) {
        uint32_t corners[3], left[4];
        int count = mesh_primitive(cutter->mesh, range, i, corners), left_count = clip(cutter, corners, count, left);
        for (int first = 0; first + count <= left_count; first++)
            for (int c = 0; c < count; c++)
                *ARRAY_PUSH(cutter->indices, cutter->index_count) = left[c ? first + c : 0];
    }
}

static const struct model_edges *cut_edges(struct cutter *cutter, const struct model_edges *edges, struct arena *arena)
{
    uint32_t(*ends)[2] = arena_zeroed(arena, edges->count + 1, sizeof *ends);
    struct model_edges cut = {(const uint32_t(*)[2])ends};
    for (size_t i = 0; i < edges->count; i++) {
        uint32_t left[4];
        if (clip(cutter, edges->ends[i], 2, left) == 2) {
            ends[cut.count][0] = left[0];
            ends[cut.count++][1] = left[1];
        }
    }
    return ARENA_CLONE(arena, cut);
}

static const float *mix_values(const struct cutter *cutter, const float *values, size_t size, struct arena *arena)
{
    float *mixed = arena_zeroed(arena, cutter->source_count, size * sizeof *mixed);
    for (size_t i = 0; i < cutter->source_count; i++) {
        const struct source *source = &cutter->sources[i];
        for (size_t c = 0; c < size; c++)
            mixed[i * size + c] =
                section_mix(values[source->kept * size + c], values[source->lost * size + c], source->share);
    }
    return mixed;
}

struct surface *cut_surface(const struct posed_part *part, const struct section_plane *plane, struct arena *arena)
{
    const struct mesh *whole = part->mesh;
    const struct surface *given = part->surface;
    struct cutter cutter = {whole, plane, memory_zeroed(whole->vertices.rows, sizeof *cutter.numbers)};
    struct surface cut = {
        .material = given->material, .variant_materials = given->variant_materials, .flat = given->flat};
    struct mesh *mesh = &cut.mesh;
    for (const struct draw_range *range = whole->ranges; range < whole->ranges + whole->range_count; range++) {
        size_t first = cutter.index_count;
        cut_range(&cutter, range);
        if (cutter.index_count > first)
            mesh->ranges[mesh->range_count++] = (struct draw_range){
                range->mode <= DRAW_FAN ? DRAW_TRIANGLES : range->mode, first, cutter.index_count - first};
    }
    cut.edges = given->edges ? cut_edges(&cutter, given->edges, arena) : NULL;

    mesh->indices = arena_adopt(arena, cutter.indices);
    mesh->index_count = cutter.index_count;
    mesh->vertices = whole->vertices;
    mesh->vertices.rows = cutter.source_count;
    mesh->points = mix_values(&cutter, whole->points, 3, arena);
    for (struct attribute *each = mesh->vertices.items; each < mesh->vertices.items + mesh->vertices.count; each++)
        each->values =
            each->values == whole->points ? mesh->points : mix_values(&cutter, each->values, (size_t)each->size, arena);
    free(cutter.numbers);
    free(cutter.sources);
    return ARENA_CLONE(arena, cut);
}
