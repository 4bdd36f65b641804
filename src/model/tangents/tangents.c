/* After Mikkelsen, "Simulation of Wrinkled Surfaces Revisited". A group's tangent is the mean of its triangles', each
 * weighted by its angle there. */
#include "model/tangents/tangents.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/simd.h"
#include "base/system/vector.h"

enum { BLOCK = 64 };

/* Some corners side by side. */
struct corner_block {
    float normal[3][BLOCK], tangent[3][BLOCK], next[3][BLOCK], previous[3][BLOCK]; /* the last two are its edges */
    float winding[BLOCK]; /* negative if the triangle winds against the normal */
};

/* Scaled so that products neither overflow nor vanish. */
INLINED vec3s near_unit(const float values[3][BLOCK], int i)
{
    float x = fabsf(values[0][i]), y = fabsf(values[1][i]), z = fabsf(values[2][i]), most = x > y ? x : y;
    float scale = 1 / ((most > z ? most : z) + FLT_MIN);
    return (vec3s){{values[0][i] * scale, values[1][i] * scale, values[2][i] * scale}};
}

INLINED float dot(vec3s a, vec3s b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* `inverse` is that of the normal's square. */
INLINED vec3s in_plane(vec3s v, vec3s normal, float inverse)
{
    float along = dot(normal, v) * inverse;
    return (vec3s){{v.x - normal.x * along, v.y - normal.y * along, v.z - normal.z * along}};
}

/* Abramowitz and Stegun's 4.4.45, which is within 0.00007. */
INLINED float arc_cosine(float cosine)
{
    float x = fabsf(cosine) < 1 ? fabsf(cosine) : 1;
    float angle = sqrtf(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F + x * -0.0187293F)));
    return cosine < 0 ? GLM_PIf - angle : angle;
}

/* Gives each tangent the length of its corner's angle, both in the normal's plane. */
VECTORISED static void weigh(struct corner_block *block)
{
    const struct corner_block *given = block;
    for (int i = 0; i < BLOCK; i++) {
        vec3s normal = near_unit(given->normal, i);
        float inverse = 1 / (dot(normal, normal) + FLT_MIN);
        vec3s tangent = in_plane(near_unit(given->tangent, i), normal, inverse);
        vec3s a = in_plane(near_unit(given->next, i), normal, inverse);
        vec3s b = in_plane(near_unit(given->previous, i), normal, inverse);
        float lengths = sqrtf(dot(a, a) * dot(b, b)), length = sqrtf(dot(tangent, tangent));
        float weight = arc_cosine(dot(a, b) / lengths) / length;
        bool counts = (lengths > 0) & (length > 0);
        block->tangent[0][i] = counts ? tangent.x * weight : 0;
        block->tangent[1][i] = counts ? tangent.y * weight : 0;
        block->tangent[2][i] = counts ? tangent.z * weight : 0;
        block->winding[i] = dot(normal, (vec3s){{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}});
    }
}

static void gather_corners(const struct mesh *mesh, const struct tangent_faces *faces, const uint32_t *corners,
                           size_t count, struct corner_block *block)
{
    const struct attribute *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL);
    for (size_t i = 0; i < count; i++) {
        size_t face = corners[i] / 3, own = corners[i] % 3;
        const uint32_t *vertices = faces->corners + 3 * face;
        const float *at = mesh->points + 3 * (size_t)vertices[own],
                    *next = mesh->points + 3 * (size_t)vertices[own == 2 ? 0 : own + 1],
                    *previous = mesh->points + 3 * (size_t)vertices[own ? own - 1 : 2],
                    *normal = normals->values + (size_t)normals->size * vertices[own];
        for (int c = 0; c < 3; c++) {
            block->normal[c][i] = normal[c];
            block->tangent[c][i] = faces->items[face].tangent.raw[c];
            block->next[c][i] = next[c] - at[c];
            block->previous[c][i] = previous[c] - at[c];
        }
    }
}

/* For each group: the sum of its corners' tangents, and as w the number that do not wind against their normal. */
static float4 *sum_groups(const struct mesh *mesh, const struct tangent_faces *faces,
                          const struct tangent_groups *groups)
{
    float4 *sums = memory_zeroed(groups->count + 1, sizeof *sums);
    struct corner_block block = {0};
    for (size_t first = 0; first < groups->member_count; first += BLOCK) {
        size_t count = groups->member_count - first < BLOCK ? groups->member_count - first : BLOCK;
        gather_corners(mesh, faces, groups->members + first, count, &block);
        weigh(&block);
        for (size_t i = 0; i < count; i++)
            sums[groups->of_corner[groups->members[first + i]]] += (float4){
                block.tangent[0][i], block.tangent[1][i], block.tangent[2][i], block.winding[i] < 0 ? 0.0F : 1.0F};
    }
    return sums;
}

/* The mesh's vertices and then their copies, of which each lies in one group. */
struct split {
    uint32_t *groups, *sources, *corners;
    size_t copy_count;
};

static struct split split_vertices(const struct tangent_faces *faces, const struct tangent_groups *groups,
                                   bool keeps_vertices, struct arena *arena)
{
    size_t rows = faces->vertex_count, corner_count = 3 * faces->count;
    /* There is room for a copy at every corner, but only the pages that are used cost memory. */
    struct split split = {arena_zeroed(arena, rows + corner_count, sizeof(uint32_t)),
                          arena_zeroed(arena, corner_count, sizeof(uint32_t)),
                          arena_copy(arena, faces->corners, corner_count, sizeof(uint32_t))};
    uint32_t *latest = memory_resize(NULL, rows + 1, sizeof *latest); /* for each vertex: itself, or its last copy */
    for (uint32_t vertex = 0; vertex < rows; vertex++)
        split.groups[latest[vertex] = vertex] = NO_TANGENT_GROUP;
    for (const uint32_t *corner = groups->members; corner < groups->members + groups->member_count; corner++) {
        uint32_t vertex = faces->corners[*corner], group = groups->of_corner[*corner], *at = &latest[vertex];
        if (split.groups[*at] == NO_TANGENT_GROUP) {
            split.groups[*at] = group;
        } else if (!keeps_vertices && split.groups[*at] != group) {
            *at = (uint32_t)(rows + split.copy_count);
            split.groups[*at] = group;
            split.sources[split.copy_count++] = vertex;
        }
        split.corners[*corner] = *at;
    }
    free(latest);
    return split;
}

/* What has been found of a mesh. */
struct work {
    const struct mesh *mesh;
    struct tangent_faces faces;
    struct tangent_groups groups;
    struct split split;
    struct arena scratch;
};

static struct work analyse(const struct mesh *mesh, const struct tangent_space *space)
{
    struct work work = {mesh};
    work.faces = tangent_faces_find(mesh, space, &work.scratch);
    work.groups = tangent_groups_find(&work.faces, &work.scratch);
    work.split = split_vertices(&work.faces, &work.groups, space->keeps_vertices, &work.scratch);
    return work;
}

static void write_tangents(const struct work *work, float *out)
{
    float4 *sums = sum_groups(work->mesh, &work->faces, &work->groups);
    for (size_t i = 0; i < work->faces.vertex_count + work->split.copy_count; i++) {
        uint32_t group = work->split.groups[i];
        vec4s tangent = {{1, 0, 0, 1}};
        /* If a group's triangles all wind against the normal, they only seem to be mirrored. */
        if (group != NO_TANGENT_GROUP)
            tangent = glms_vec4(vec3_unit(vec3_at((const float *)&sums[group], 0)),
                                (work->groups.signs[group] < 0) != (sums[group][3] == 0) ? -1 : 1);
        memcpy(out + 4 * i, &tangent, sizeof tangent);
    }
    free(sums);
}

bool tangents_are_possible(const struct mesh *mesh, const struct tangent_space *space)
{
    const struct attribute *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL);
    const struct attribute *uvs = attributes_find(&mesh->vertices, mesh_texcoord_names[space->uv_set]);
    return mesh->points && mesh_triangle_count(mesh) && normals && normals->size >= 3 && uvs && uvs->size >= 2;
}

const uint32_t *tangents_make(struct mesh *mesh, const struct tangent_space *space, struct arena *arena)
{
    if (!tangents_are_possible(mesh, space))
        return NULL;
    struct work work = analyse(mesh, space);
    const struct split *split = &work.split;
    float *tangents = arena_zeroed(arena, mesh->vertices.rows + split->copy_count, 4 * sizeof *tangents);
    write_tangents(&work, tangents);
    const uint32_t *sources = arena_copy(arena, split->sources, split->copy_count, sizeof *sources);
    if (split->copy_count) {
        mesh_append_copies(mesh, sources, split->copy_count, arena);
        mesh_set_triangles(mesh, arena_copy(arena, split->corners, 3 * work.faces.count, sizeof *mesh->indices),
                           work.faces.count);
    }
    attributes_put(&mesh->vertices, ATTRIBUTE_TANGENT, 4, tangents);
    arena_finish(&work.scratch);
    return sources;
}

static float *values_of(const struct mesh *mesh, const char *name)
{
    return (float *)attributes_find(&mesh->vertices, name)->values;
}

static void copy_again(const struct work *work, const struct mesh *made, const char *name)
{
    const struct attribute *from = attributes_find(&work->mesh->vertices, name);
    float *to = values_of(made, name);
    size_t size = (size_t)from->size, rows = work->mesh->vertices.rows;
    memcpy(to, from->values, rows * size * sizeof *to);
    for (size_t i = 0; i < work->split.copy_count; i++)
        memcpy(to + (rows + i) * size, from->values + work->split.sources[i] * size, size * sizeof *to);
}

bool tangents_update(const struct mesh *made, const struct mesh *source, const struct tangent_space *space)
{
    struct work work = analyse(source, space);
    size_t copies = work.split.copy_count;
    bool alike = made->vertices.rows == source->vertices.rows + copies &&
                 (!copies || memcmp(made->indices, work.split.corners, made->index_count * sizeof *made->indices) == 0);
    if (alike)
        write_tangents(&work, values_of(made, ATTRIBUTE_TANGENT));
    if (alike && copies) {
        copy_again(&work, made, ATTRIBUTE_POSITION);
        copy_again(&work, made, ATTRIBUTE_NORMAL);
    }
    arena_finish(&work.scratch);
    return alike;
}
