#include "render/plan/seen.h"

#include <stdlib.h>

#include "render/plan/alpha_bounds.h"

/* What is blended more faintly changes a pixel by under four levels. */
#define LEAST_ALPHA (1.0F / 64)

enum { MOST_TEXELS = 1 << 28, MOST_LARGE_TRIANGLES = 32 };

struct alpha {
    float factor, least;
    const struct attribute *colours; /* if they have alpha */
    struct alpha_map maps[2];
};

/* The least that its maps must give for a primitive to be seen. Above 1, they cannot. */
static float needed_of_maps(const struct alpha *alpha, const uint32_t *corners, size_t count)
{
    float most = alpha->colours ? 0 : 1;
    for (size_t c = 0; alpha->colours && c < count; c++)
        most = fmaxf(most, fminf(alpha->colours->values[4 * (size_t)corners[c] + 3], 1));
    return alpha->least / (alpha->factor * most);
}

static bool is_seen(struct alpha *alpha, const uint32_t *corners, size_t count, struct alpha_polygon *polygon)
{
    float least = needed_of_maps(alpha, corners, count);
    const uint32_t triangle[] = {corners[0], corners[count / 2], corners[count - 1]};
    return least <= 1 && alpha_bounds_find(&alpha->maps[0], triangle, least, polygon) &&
           alpha_bounds_find(&alpha->maps[1], triangle, least, polygon);
}

/* Takes over the indices. */
static struct mesh *with_indices(const struct mesh *mesh, enum draw_mode mode, uint32_t *indices, size_t count,
                                 struct arena *arena)
{
    struct mesh *made = ARENA_CLONE(arena, *mesh);
    made->indices = arena_adopt(arena, indices);
    made->index_count = count;
    made->ranges[0] = (struct draw_range){mode, 0, count};
    made->range_count = 1;
    return made;
}

static const struct mesh *keep_seen(struct alpha *alpha, const struct mesh *mesh, struct arena *arena)
{
    size_t total = 0, count = 0;
    for (size_t r = 0; r < mesh->range_count; r++)
        total += mesh_primitive_count(&mesh->ranges[r]);
    uint32_t *kept = memory_resize(NULL, total + 1, 3 * sizeof *kept), *end = kept;
    for (const struct draw_range *range = mesh->ranges; range < mesh->ranges + mesh->range_count; range++) {
        for (size_t i = 0, primitives = mesh_primitive_count(range); i < primitives; i++) {
            size_t corners = (size_t)mesh_primitive(mesh, range, i, end);
            bool seen = is_seen(alpha, end, corners, NULL);
            end += seen ? corners : 0;
            count += seen;
        }
    }
    if (count && count < total)
        return with_indices(mesh, mesh_has_surface(mesh) ? DRAW_TRIANGLES : mesh->ranges->mode, kept,
                            (size_t)(end - kept), arena);
    free(kept);
    return count ? mesh : NULL;
}

static void widen(vec3s bounds[2], vec3s point)
{
    bounds[0] = glms_vec3_minv(bounds[0], point);
    bounds[1] = glms_vec3_maxv(bounds[1], point);
}

/* A mesh whose large triangles are cut down to where their maps are seen. */
struct patch {
    uint32_t *indices;
    vec3s *added; /* points, numbered on from the mesh's own */
    size_t index_count, added_count;
    vec3s bounds[2];
};

static void add_polygon(struct patch *patch, const struct mesh *mesh, mat3s triangle,
                        const struct alpha_polygon *polygon)
{
    uint32_t first = (uint32_t)(mesh->vertices.rows + patch->added_count);
    for (uint32_t i = 0; i < (uint32_t)polygon->count; i++) {
        vec3s point = glms_mat3_mulv(triangle, polygon->weights[i]);
        *ARRAY_PUSH(patch->added, patch->added_count) = point;
        widen(patch->bounds, point);
        for (uint32_t c = 0; i >= 2 && c < 3; c++)
            *ARRAY_PUSH(patch->indices, patch->index_count) = c ? first + i - 2 + c : first;
    }
}

/* NULL unless it is far smaller: an ordinary cut-out is framed with its margin, as its maker laid it out. */
static const struct mesh *find_patch(struct alpha *alpha, const struct mesh *mesh, struct arena *arena)
{
    struct arena scratch = {0};
    const uint32_t *corners;
    size_t count = 3 * mesh_triangles(mesh, &scratch, &corners), large = 0;
    struct patch patch = {.bounds = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)}};
    vec3s whole[] = {patch.bounds[0], patch.bounds[1]};
    for (size_t i = 0; i < count; i++)
        widen(whole, vec3_at(mesh->points, corners[i]));
    float small = glms_vec3_distance(whole[0], whole[1]) / 3;
    bool fits = count > 0;
    for (const uint32_t *corner = corners; fits && corner < corners + count; corner += 3) {
        mat3s at;
        for (int c = 0; c < 3; c++)
            at.col[c] = vec3_at(mesh->points, corner[c]);
        if (fmaxf(glms_vec3_distance(at.col[0], at.col[1]), glms_vec3_distance(at.col[0], at.col[2])) > small / 4 &&
            large++ < MOST_LARGE_TRIANGLES) {
            struct alpha_polygon polygon = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, 3};
            if (is_seen(alpha, corner, 3, &polygon))
                add_polygon(&patch, mesh, at, &polygon);
        } else {
            for (int c = 0; c < 3; c++) {
                *ARRAY_PUSH(patch.indices, patch.index_count) = corner[c];
                widen(patch.bounds, at.col[c]);
            }
        }
        fits = !patch.index_count || glms_vec3_distance(patch.bounds[0], patch.bounds[1]) < small;
    }
    arena_finish(&scratch);
    struct mesh *made = NULL;
    if (fits && patch.index_count) {
        size_t rows = mesh->vertices.rows;
        float *points = arena_zeroed(arena, rows + patch.added_count, 3 * sizeof *points);
        for (size_t i = 0; i < rows + patch.added_count; i++)
            vec3_store(points, i, i < rows ? vec3_at(mesh->points, i) : patch.added[i - rows]);
        made = with_indices(mesh, DRAW_TRIANGLES, patch.indices, patch.index_count, arena);
        made->vertices = (struct attributes){.rows = rows + patch.added_count};
        made->points = points;
    } else {
        free(patch.indices);
    }
    free(patch.added);
    return made;
}

/* Only then does alpha say how much of it shows. */
static bool heeds_alpha(const struct material_use *use)
{
    const struct object *object = use->object;
    return use->surface->mesh.points && material_has_holes(use) && !object_has_own_shader(object) &&
           (object->blend == BLEND_ALPHA || object->blend == BLEND_ADD) && !object->vertex_buffers.count;
}

/* Whether its primitives are all of one kind. */
static bool is_uniform(const struct mesh *mesh)
{
    bool uniform = true;
    for (size_t r = 0; r < mesh->range_count; r++)
        uniform &= mesh->range_count == 1 || mesh->ranges[r].mode <= DRAW_FAN;
    return uniform;
}

static bool morphs_alpha(const struct surface *surface)
{
    for (const struct morph_target *target = surface->targets;
         target && target < surface->targets + surface->target_count; target++)
        for (size_t i = 0; i < target->offset_count; i++)
            if (text_equal(target->offsets[i].name, ATTRIBUTE_COLOR) ||
                text_starts_with(target->offsets[i].name, ATTRIBUTE_TEXCOORD))
                return true;
    return false;
}

static bool has_clear_vertex(const struct alpha *alpha, size_t rows)
{
    for (size_t i = 0; alpha->colours && i < rows; i++)
        if (alpha->colours->values[4 * i + 3] * alpha->factor < alpha->least)
            return true;
    return false;
}

struct seen seen_find(struct seen_search *search, const struct material_use *use)
{
    const struct mesh *mesh = &use->surface->mesh;
    const struct material *material = &use->material;
    const struct attribute *colours = attributes_find(&mesh->vertices, ATTRIBUTE_COLOR);
    const struct entry *constant = colours ? NULL : entries_find(&use->object->attributes, ATTRIBUTE_COLOR);
    struct alpha alpha = {material->color[3],
                          material->alpha == ALPHA_MASK ? (float)material->alpha_cutoff : LEAST_ALPHA,
                          colours && colours->size == 4 ? colours : NULL};
    if (constant && constant->numbers.count == 4)
        alpha.factor *= (float)constant->numbers.items[3];
    if (!heeds_alpha(use) || !(alpha.least > 0))
        return (struct seen){mesh};
    if (alpha.factor < alpha.least)
        return (struct seen){NULL};
    if (!is_uniform(mesh) || morphs_alpha(use->surface))
        return (struct seen){mesh};
    if (search->texels_read < MOST_TEXELS) {
        alpha.maps[0] = alpha_bounds_map(use, MAP_COLOR, search->assets);
        alpha.maps[1] = alpha_bounds_map(use, MAP_OPACITY, search->assets);
    }
    bool mapped = alpha.maps[0].image || alpha.maps[1].image;
    if (!mapped && !has_clear_vertex(&alpha, mesh->vertices.rows))
        return (struct seen){mesh};
    search->texels_read += alpha.maps[0].budget + alpha.maps[1].budget;
    struct seen seen = {keep_seen(&alpha, mesh, search->arena)};
    seen.measured = seen.mesh && mapped;
    if (seen.measured)
        seen.patch = find_patch(&alpha, seen.mesh, search->arena);
    search->texels_read -= alpha.maps[0].budget + alpha.maps[1].budget;
    return seen;
}
