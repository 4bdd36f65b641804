/* Corners with the same position, normal and coordinates are welded. Those at one vertex form a group where their
 * triangles share edges, and are all mirrored in the map or all not. */
#include "model/tangents/groups.h"

#include <stdlib.h>
#include <string.h>

#define NONE NO_TANGENT_GROUP

/* What welding compares. */
struct vertex {
    float position[3], normal[3], uv[2];
};

/* While corners are being grouped. */
struct work {
    size_t corner_count, vertex_count;
    uint32_t *welded; /* for each corner: the first of the vertices that are equal to its own */
    struct tangent_face *faces;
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

static struct vertex *gather_vertices(const struct mesh *mesh, const struct tangent_space *space)
{
    const struct attribute *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL);
    const struct attribute *uvs = attributes_find(&mesh->vertices, mesh_texcoord_names[space->uv_set]);
    struct vertex *vertices = memory_resize(NULL, mesh->vertices.rows + 1, sizeof *vertices);
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        const float *position = mesh->points + i * 3, *normal = normals->values + i * (size_t)normals->size,
                    *uv = uvs->values + i * (size_t)uvs->size;
        /* Adding zero makes -0 into 0. */
        for (int c = 0; c < 3; c++) {
            vertices[i].position[c] = position[c] + 0.0F;
            vertices[i].normal[c] = normal[c] + 0.0F;
        }
        for (int c = 0; c < 2; c++)
            vertices[i].uv[c] = space->transform[c][0] * uv[0] + space->transform[c][1] * uv[1] + 0.0F;
    }
    return vertices;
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

static const uint32_t *weld(const struct vertex *vertices, size_t count, struct arena *arena)
{
    enum { LOOK_AHEAD = 16 };
    struct arena scratch = {0};
    size_t slots = count * 2 + 1;
    uint32_t *table = list_of_none(&scratch, slots), *firsts = list_of_none(arena, count);
    for (uint32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            __builtin_prefetch(&table[slot_of(&vertices[i + LOOK_AHEAD], slots)]);
        size_t slot = slot_of(&vertices[i], slots);
        while (table[slot] != NONE && !have_same_bits(&vertices[table[slot]], &vertices[i]))
            slot = slot + 1 < slots ? slot + 1 : 0;
        firsts[i] = table[slot] = table[slot] == NONE ? i : table[slot];
    }
    arena_finish(&scratch);
    return firsts;
}

static struct tangent_face find_face(const struct vertex *a, const struct vertex *b, const struct vertex *c)
{
    vec3s first = edge(a->position, b->position), second = edge(a->position, c->position), along_u;
    double u1 = b->uv[0] - a->uv[0], v1 = b->uv[1] - a->uv[1], u2 = c->uv[0] - a->uv[0], v2 = c->uv[1] - a->uv[1];
    double area = u1 * v2 - u2 * v1, scale = copysign(1 / (fabs(v1) + fabs(v2)), area);
    for (int i = 0; i < 3; i++)
        along_u.raw[i] = (float)((first.raw[i] * v2 - second.raw[i] * v1) * scale);
    bool collapsed =
        glms_vec3_eq(first, 0) || glms_vec3_eq(second, 0) || glms_vec3_eq(edge(b->position, c->position), 0);
    if (area == 0 || !isfinite(area) || glms_vec3_eq(along_u, 0))
        return (struct tangent_face){.unmapped = true, .collapsed = collapsed};
    return (struct tangent_face){along_u, area > 0 ? 1 : -1, .collapsed = collapsed};
}

struct tangent_faces tangent_faces_find(const struct mesh *mesh, const struct tangent_space *space, struct arena *arena)
{
    struct tangent_faces found = {.vertex_count = mesh->vertices.rows};
    struct vertex *vertices = gather_vertices(mesh, space);
    found.count = mesh_triangles(mesh, arena, &found.corners);
    found.firsts = weld(vertices, found.vertex_count, arena);
    found.items = arena_adopt(arena, memory_resize(NULL, found.count + 1, sizeof *found.items));
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t *corners = found.corners + 3 * i;
        found.items[i] = find_face(&vertices[corners[0]], &vertices[corners[1]], &vertices[corners[2]]);
    }
    free(vertices);
    return found;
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

/* Begins a group with a corner that is in none. */
static void add_group(struct work *work, uint32_t first, struct tangent_groups *groups)
{
    int8_t sign = groups->signs[groups->count] = work->faces[first / 3].sign;
    uint32_t group = groups->of_corner[first] = (uint32_t)groups->count++;
    groups->members[groups->member_count++] = first;
    for (int way = 0; way < 2; way++) {
        for (uint32_t at = work->beside[first][way]; at != NONE && groups->of_corner[at] == NONE;
             at = work->beside[at][way]) {
            struct tangent_face *face = &work->faces[at / 3];
            if (face->sign == -sign)
                break;
            face->sign = sign;
            groups->of_corner[groups->members[groups->member_count++] = at] = group;
        }
    }
}

struct tangent_groups tangent_groups_find(struct tangent_faces *faces, struct arena *arena)
{
    struct work work = {3 * faces->count, faces->vertex_count, .faces = faces->items};
    work.welded = arena_zeroed(&work.scratch, work.corner_count, sizeof *work.welded);
    for (size_t i = 0; i < work.corner_count; i++)
        work.welded[i] = faces->firsts[faces->corners[i]];
    pair_edges(&work);
    struct tangent_groups groups = {list_of_none(arena, work.corner_count),
                                    arena_zeroed(arena, work.corner_count, sizeof *groups.members),
                                    arena_zeroed(arena, work.corner_count, sizeof *groups.signs)};
    for (uint32_t first = 0; first < work.corner_count; first++)
        if (groups.of_corner[first] == NONE && !work.faces[first / 3].unmapped && !work.faces[first / 3].collapsed)
            add_group(&work, first, &groups);
    arena_finish(&work.scratch);
    return groups;
}
