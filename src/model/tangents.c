/* After Mikkelsen, "Simulation of Wrinkled Surfaces Revisited". Corners with the same position, normal and coordinates
 * are welded. Those at one vertex form a group where their triangles share edges, and are all mirrored in the map or
 * all not. A group's tangent is the mean of its triangles', each weighted by its angle there. */
#include "model/tangents.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

/* What welding compares. */
struct vertex {
    float position[3], normal[3], uv[2];
};

struct face {
    vec3s tangent;  /* a unit vector, unless it is `unmapped` */
    int8_t sign;    /* -1 if it is mirrored in the map. An unmapped one takes that of the first group to reach it. */
    bool unmapped;  /* it has no area in the map */
    bool collapsed; /* two of its corners lie in one place, so it joins nothing */
};

struct work {
    const uint32_t *corners; /* the mesh's vertex at each */
    size_t corner_count;
    struct vertex *vertices;
    size_t vertex_count;
    uint32_t *welded; /* for each corner: the first of the vertices that are equal to its own */
    struct face *faces;
    uint32_t (*beside)[2]; /* for each corner: the one at its vertex across its next edge, and across its previous */
    struct arena scratch;
};

static uint32_t next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static uint32_t previous_corner(uint32_t corner)
{
    return corner % 3 ? corner - 1 : corner + 2;
}

static uint32_t *list_of_none(struct arena *arena, size_t count)
{
    return memset(arena_adopt(arena, memory_resize(NULL, count + 1, sizeof(uint32_t))), 0xff, count * sizeof(uint32_t));
}

static vec3s edge(const float *from, const float *to)
{
    return (vec3s){{to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
}

static void gather_vertices(struct work *work, const struct mesh *mesh, const struct tangent_space *space)
{
    const struct attribute *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL);
    const struct attribute *uvs = attributes_find(&mesh->vertices, mesh_texcoord_names[space->uv_set]);
    work->vertex_count = mesh->vertices.rows;
    work->vertices = arena_zeroed(&work->scratch, work->vertex_count, sizeof *work->vertices);
    for (size_t i = 0; i < work->vertex_count; i++) {
        const float *position = mesh->points + i * 3, *normal = normals->values + i * (size_t)normals->size,
                    *uv = uvs->values + i * (size_t)uvs->size;
        struct vertex *vertex = &work->vertices[i];
        /* Adding zero makes -0 into 0. */
        for (int c = 0; c < 3; c++) {
            vertex->position[c] = position[c] + 0.0F;
            vertex->normal[c] = normal[c] + 0.0F;
        }
        for (int c = 0; c < 2; c++)
            vertex->uv[c] = space->transform[c][0] * uv[0] + space->transform[c][1] * uv[1] + 0.0F;
    }
}

static size_t slot_of(const struct vertex *vertex, size_t slots)
{
    uint64_t words[sizeof *vertex / sizeof(uint64_t)], hash = 0;
    memcpy(words, vertex, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15U;
    return (hash >> 32) * slots >> 32;
}

/* So a NaN equals itself, and many cannot fill the table. */
static bool have_same_bits(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct vertex)) == 0;
}

static void weld(struct work *work)
{
    enum { LOOK_AHEAD = 16 };
    struct arena scratch = {0};
    size_t slots = work->vertex_count * 2 + 1;
    uint32_t *table = list_of_none(&scratch, slots), *firsts = list_of_none(&scratch, work->vertex_count);
    for (uint32_t i = 0; i < work->vertex_count; i++) {
        const struct vertex *vertex = &work->vertices[i];
        if (i + LOOK_AHEAD < work->vertex_count)
            __builtin_prefetch(&table[slot_of(vertex + LOOK_AHEAD, slots)]);
        size_t slot = slot_of(vertex, slots);
        while (table[slot] != NONE && !have_same_bits(&work->vertices[table[slot]], vertex))
            slot = slot + 1 < slots ? slot + 1 : 0;
        firsts[i] = table[slot] = table[slot] == NONE ? i : table[slot];
    }
    work->welded = arena_zeroed(&work->scratch, work->corner_count, sizeof *work->welded);
    for (size_t i = 0; i < work->corner_count; i++)
        work->welded[i] = firsts[work->corners[i]];
    arena_finish(&scratch);
}

static const struct vertex *vertex_at(const struct work *work, uint32_t corner)
{
    return &work->vertices[work->welded[corner]];
}

static struct face find_face(const struct vertex *a, const struct vertex *b, const struct vertex *c)
{
    vec3s first = edge(a->position, b->position), second = edge(a->position, c->position), along_u;
    double u1 = b->uv[0] - a->uv[0], v1 = b->uv[1] - a->uv[1], u2 = c->uv[0] - a->uv[0], v2 = c->uv[1] - a->uv[1];
    double area = u1 * v2 - u2 * v1, scale = copysign(1 / (fabs(v1) + fabs(v2)), area);
    for (int i = 0; i < 3; i++)
        along_u.raw[i] = (float)((first.raw[i] * v2 - second.raw[i] * v1) * scale);
    bool collapsed =
        glms_vec3_eq(first, 0) || glms_vec3_eq(second, 0) || glms_vec3_eq(edge(b->position, c->position), 0);
    if (area == 0 || !isfinite(area) || glms_vec3_eq(along_u, 0))
        return (struct face){.unmapped = true, .collapsed = collapsed};
    return (struct face){vec3_unit(along_u), area > 0 ? 1 : -1, .collapsed = collapsed};
}

/* Each edge is paired with the first free one that runs the other way. */
static void pair_edges(struct work *work)
{
    struct arena scratch = {0};
    uint32_t *heads = list_of_none(&scratch, work->vertex_count), *later = list_of_none(&scratch, work->corner_count);
    for (uint32_t corner = (uint32_t)work->corner_count; corner-- > 0;) {
        if (work->faces[corner / 3].collapsed)
            continue;
        later[corner] = heads[work->welded[corner]];
        heads[work->welded[corner]] = corner;
    }
    /* The corners of the vertex in hand wait in a ring for each vertex that their previous edges come from. */
    uint32_t *lasts = list_of_none(&scratch, work->vertex_count), *ring = list_of_none(&scratch, work->corner_count);
    work->beside = (uint32_t(*)[2])list_of_none(&work->scratch, work->corner_count * 2);
    for (size_t vertex = 0; vertex < work->vertex_count; vertex++) {
        for (uint32_t corner = heads[vertex]; corner != NONE; corner = later[corner]) {
            uint32_t *last = &lasts[work->welded[previous_corner(corner)]];
            ring[corner] = *last == NONE ? corner : ring[*last];
            if (*last != NONE)
                ring[*last] = corner;
            *last = corner;
        }
        for (uint32_t corner = heads[vertex]; corner != NONE; corner = later[corner]) {
            uint32_t *last = &lasts[work->welded[next_corner(corner)]];
            if (*last == NONE)
                continue;
            uint32_t other = work->beside[corner][0] = ring[*last];
            work->beside[other][1] = corner;
            ring[*last] = ring[other];
            *last = other == *last ? NONE : *last;
        }
        for (uint32_t corner = heads[vertex]; corner != NONE; corner = later[corner])
            lasts[work->welded[previous_corner(corner)]] = NONE;
    }
    arena_finish(&scratch);
}

/* Lists the group of a corner, and marks its members in `taken`. Returns their number. */
static size_t take_group(struct work *work, uint32_t first, bool *taken, uint32_t *members)
{
    int8_t sign = work->faces[first / 3].sign;
    size_t count = 0;
    taken[members[count++] = first] = true;
    for (int way = 0; way < 2; way++) {
        for (uint32_t at = work->beside[first][way]; at != NONE && !taken[at]; at = work->beside[at][way]) {
            struct face *face = &work->faces[at / 3];
            if (face->sign == -sign)
                break;
            face->sign = sign;
            taken[members[count++] = at] = true;
        }
    }
    return count;
}

static vec3s in_plane(vec3s v, vec3s normal)
{
    return glms_vec3_sub(v, glms_vec3_scale(normal, glms_vec3_dot(normal, v)));
}

static double dot(vec3s a, vec3s b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static vec4s group_tangent(const struct work *work, const uint32_t *members, size_t count)
{
    const struct vertex *vertex = vertex_at(work, *members);
    vec3s normal = vec3_unit(vec3_at(vertex->normal, 0)), sum = {0};
    bool backward = true; /* its triangles all wind against the normal, and so only seem to be mirrored */
    for (const uint32_t *corner = members; corner < members + count; corner++) {
        vec3s tangent = in_plane(work->faces[*corner / 3].tangent, normal);
        vec3s a = in_plane(edge(vertex->position, vertex_at(work, next_corner(*corner))->position), normal);
        vec3s b = in_plane(edge(vertex->position, vertex_at(work, previous_corner(*corner))->position), normal);
        double lengths = sqrt(dot(a, a) * dot(b, b));
        float length = glms_vec3_norm(tangent);
        if (lengths > 0 && length > 0)
            sum = glms_vec3_muladds(tangent, acosf(glm_clamp((float)(dot(a, b) / lengths), -1, 1)) / length, sum);
        backward = backward && dot(glms_vec3_cross(normal, a), b) < 0;
    }
    return glms_vec4(vec3_unit(sum), (work->faces[*members / 3].sign < 0) != backward ? -1 : 1);
}

/* The tangents of the mesh's vertices and then of their copies. */
struct result {
    vec4s *tangents;
    uint32_t *sources, *corners;
    size_t copy_count;
};

static struct result assign_groups(struct work *work, size_t rows, bool keeps_vertices)
{
    /* There is room for a copy at every corner, but only the pages that are used cost memory. */
    struct result result = {arena_zeroed(&work->scratch, rows + work->corner_count, sizeof(vec4s)),
                            arena_zeroed(&work->scratch, work->corner_count, sizeof(uint32_t)),
                            arena_copy(&work->scratch, work->corners, work->corner_count, sizeof(uint32_t))};
    bool *taken = arena_zeroed(&work->scratch, work->corner_count, sizeof *taken);
    uint32_t *members = arena_zeroed(&work->scratch, work->corner_count, sizeof *members);
    uint32_t *latest = list_of_none(&work->scratch, rows); /* for each vertex: itself, or its last copy */
    for (uint32_t first = 0; first < work->corner_count; first++) {
        if (taken[first] || work->faces[first / 3].unmapped || work->faces[first / 3].collapsed)
            continue;
        size_t count = take_group(work, first, taken, members);
        vec4s tangent = group_tangent(work, members, count);
        for (size_t i = 0; i < count; i++) {
            uint32_t vertex = work->corners[members[i]], *at = &latest[vertex];
            if (*at == NONE) {
                result.tangents[ *at = vertex] = tangent;
            } else if (!keeps_vertices && !glms_vec4_eqv(result.tangents[*at], tangent)) {
                *at = (uint32_t)(rows + result.copy_count);
                result.tangents[*at] = tangent;
                result.sources[result.copy_count++] = vertex;
            }
            result.corners[members[i]] = *at;
        }
    }
    for (size_t i = 0; i < rows; i++)
        if (latest[i] == NONE)
            result.tangents[i] = (vec4s){{1, 0, 0, 1}};
    return result;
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
    struct work work = {0};
    work.corner_count = 3 * mesh_triangles(mesh, &work.scratch, &work.corners);
    gather_vertices(&work, mesh, space);
    weld(&work);
    work.faces = arena_zeroed(&work.scratch, work.corner_count / 3, sizeof *work.faces);
    for (uint32_t i = 0; i < work.corner_count; i += 3)
        work.faces[i / 3] = find_face(vertex_at(&work, i), vertex_at(&work, i + 1), vertex_at(&work, i + 2));
    pair_edges(&work);
    struct result result = assign_groups(&work, mesh->vertices.rows, space->keeps_vertices);
    const uint32_t *sources = arena_copy(arena, result.sources, result.copy_count, sizeof *sources);
    if (result.copy_count) {
        mesh_append_copies(mesh, sources, result.copy_count, arena);
        mesh_set_triangles(mesh, arena_copy(arena, result.corners, work.corner_count, sizeof *mesh->indices),
                           work.corner_count / 3);
    }
    attributes_put(&mesh->vertices, ATTRIBUTE_TANGENT, 4,
                   arena_copy(arena, result.tangents, mesh->vertices.rows, sizeof *result.tangents));
    arena_finish(&work.scratch);
    return sources;
}
