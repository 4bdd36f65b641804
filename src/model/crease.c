#include "model/crease.h"

#include <stdlib.h>
#include <string.h>

#include "model/maths.h"
#include "model/topology/weld.h"

#define COS_CREASE 0.766F
#define COS_HALF_CREASE 0.9397
#define NONE UINT32_MAX
#define TAKEN (UINT32_MAX - 1)

/* Bounds the work at the hub of a great fan. */
enum { MOST_NEIGHBOURS = 64 };

/* A vertex of the result. */
struct split {
    uint32_t from; /* the vertex that it copies */
    vec3s normal;
};

struct splitter {
    const struct mesh *mesh;
    uint32_t *corners; /* for each corner: the next in the same place, and once that is read, its split */
    uint32_t *latest;  /* for each vertex: the last split made from it */
    struct split *splits;
    uint32_t split_count;
};

/* Chains the corners of each place, in rising order. Returns the head of a chain, or NONE, for each vertex. */
static uint32_t *chain_corners(const struct mesh *mesh, uint32_t *next)
{
    uint32_t *lasts = weld_find_last(mesh->points, mesh->vertices.rows);
    uint32_t *heads = memory_resize(NULL, mesh->vertices.rows, sizeof *heads);
    for (size_t row = 0; row < mesh->vertices.rows; row++)
        heads[row] = NONE;
    for (size_t corner = mesh->index_count; corner-- > 0;) {
        uint32_t *head = &heads[lasts[mesh->indices[corner]]];
        next[corner] = *head;
        *head = (uint32_t)corner;
    }
    free(lasts);
    return heads;
}

/* It is as long as twice the triangle's area. */
static inline vec3s face_normal(const struct mesh *mesh, size_t triangle)
{
    const float *at[3];
    for (size_t c = 0; c < 3; c++)
        at[c] = mesh->points + (mesh->indices ? mesh->indices[triangle * 3 + c] : triangle * 3 + c) * 3;
    float a[3], b[3];
    for (int c = 0; c < 3; c++) {
        a[c] = at[1][c] - at[0][c];
        b[c] = at[2][c] - at[0][c];
    }
    return (vec3s){{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

static inline double dot(const vec3s *a, const vec3s *b)
{
    return (double)a->x * b->x + (double)a->y * b->y + (double)a->z * b->z;
}

/* Corners that lie in one place. */
struct hub {
    const float *groups; /* optional: of the mesh's vertices */
    size_t count;
    uint32_t corners[MOST_NEIGHBOURS];
    vec3s normals[MOST_NEIGHBOURS];
};

static float group_of(const struct mesh *mesh, const struct hub *hub, size_t i)
{
    return hub->groups ? hub->groups[mesh->indices ? mesh->indices[hub->corners[i]] : hub->corners[i]] : 1;
}

static void smooth_in_pairs(const struct mesh *mesh, struct hub *hub, const vec3s *faces)
{
    vec3s units[MOST_NEIGHBOURS];
    float groups[MOST_NEIGHBOURS];
    for (size_t i = 0; i < hub->count; i++) {
        units[i] = vec3_unit(faces[i]);
        groups[i] = group_of(mesh, hub, i);
    }
    for (size_t i = 0; i < hub->count; i++) {
        vec3s sum = glms_vec3_zero();
        for (size_t other = 0; other < hub->count; other++)
            if (groups[i] == groups[other] && (groups[i] != 0 || i == other) &&
                glms_vec3_dot(units[i], units[other]) > COS_CREASE)
                sum = glms_vec3_add(sum, faces[other]);
        hub->normals[i] = vec3_unit(sum);
    }
}

/* Takes corners from the head of a chain, and finds their normals. Returns the rest of the chain. */
static uint32_t take_hub(const struct mesh *mesh, const uint32_t *next, uint32_t head, struct hub *hub)
{
    vec3s faces[MOST_NEIGHBOURS], sum = {0};
    size_t count = 0;
    for (; head != NONE && count < MOST_NEIGHBOURS; head = next[head], count++) {
        hub->corners[count] = head;
        faces[count] = face_normal(mesh, head / 3);
        for (int c = 0; c < 3; c++)
            sum.raw[c] += faces[count].raw[c];
    }
    hub->count = count;
    /* Faces that are all within half a crease of their mean have no crease between them. */
    vec3s mean = vec3_unit(sum);
    bool smooth = true;
    for (size_t i = 0; i < count; i++) {
        double along = dot(&faces[i], &mean);
        smooth &= along * fabs(along) > COS_HALF_CREASE * COS_HALF_CREASE * dot(&faces[i], &faces[i]);
        hub->normals[i] = mean;
    }
    for (size_t i = 0; hub->groups && i < count; i++)
        smooth &= group_of(mesh, hub, i) != 0 && group_of(mesh, hub, i) == group_of(mesh, hub, 0);
    if (!smooth)
        smooth_in_pairs(mesh, hub, faces);
    return head;
}

static void split_hub(struct splitter *splitter, const struct hub *hub)
{
    for (size_t i = 0; i < hub->count; i++) {
        uint32_t from = splitter->mesh->indices[hub->corners[i]], *latest = &splitter->latest[from];
        if (*latest == NONE || !glms_vec3_eqv(splitter->splits[*latest].normal, hub->normals[i])) {
            *latest = splitter->split_count++;
            splitter->splits[*latest] = (struct split){from, hub->normals[i]};
        }
        splitter->corners[hub->corners[i]] = *latest;
    }
}

/* With no indices, each corner has its own vertex already. */
static void smooth_unshared(struct mesh *mesh, const float *groups, struct arena *arena)
{
    uint32_t *next = weld_find_next(mesh->points, mesh->vertices.rows);
    float *normals = arena_zeroed(arena, mesh->vertices.rows, 3 * sizeof *normals);
    memory_prefer_huge_pages(normals, mesh->vertices.rows * 3 * sizeof *normals);
    struct hub hub = {groups};
    for (uint32_t row = 0; row < mesh->vertices.rows; row++) {
        if (next[row] == TAKEN)
            continue;
        take_hub(mesh, next, row, &hub);
        for (size_t i = 0; i < hub.count; i++) {
            vec3_store(normals, hub.corners[i], hub.normals[i]);
            next[hub.corners[i]] = TAKEN;
        }
    }
    attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3, normals);
    free(next);
}

/* Numbers the splits in the order that the triangles use them. Returns the split of each new vertex. */
static uint32_t *renumber(struct splitter *splitter)
{
    uint32_t *numbers = memory_zeroed(splitter->split_count, sizeof *numbers), rows = 0;
    uint32_t *order = memory_zeroed(splitter->split_count, sizeof *order);
    for (size_t i = 0; i < splitter->mesh->index_count; i++) {
        uint32_t split = splitter->corners[i];
        if (!numbers[split]) {
            order[rows] = split;
            numbers[split] = ++rows;
        }
        splitter->corners[i] = numbers[split] - 1;
    }
    free(numbers);
    return order;
}

static void split_shared(struct mesh *mesh, const float *groups, struct arena *arena)
{
    /* There is room for a split at every corner, but only the pages that are used cost memory. */
    struct splitter splitter = {mesh, arena_zeroed(arena, mesh->index_count, sizeof *splitter.corners),
                                .splits = memory_zeroed(mesh->index_count, sizeof *splitter.splits)};
    uint32_t *heads = chain_corners(mesh, splitter.corners);
    splitter.latest = memory_resize(NULL, mesh->vertices.rows, sizeof *splitter.latest);
    memset(splitter.latest, 0xff, mesh->vertices.rows * sizeof *splitter.latest);
    struct hub hub = {groups};
    for (size_t row = 0; row < mesh->vertices.rows; row++) {
        for (uint32_t head = heads[row]; head != NONE;) {
            head = take_hub(mesh, splitter.corners, head, &hub);
            split_hub(&splitter, &hub);
        }
    }
    free(heads);
    free(splitter.latest);
    uint32_t *order = renumber(&splitter);
    size_t rows = splitter.split_count;
    for (size_t a = 0; a < mesh->vertices.count; a++) {
        struct attribute *attribute = &mesh->vertices.items[a];
        size_t size = (size_t)attribute->size;
        float *values = arena_zeroed(arena, rows * size, sizeof *values);
        for (size_t i = 0; i < rows; i++)
            memcpy(values + i * size, attribute->values + splitter.splits[order[i]].from * size, size * sizeof *values);
        mesh->points = attribute->values == mesh->points ? values : mesh->points;
        attribute->values = values;
    }
    float *normals = arena_zeroed(arena, rows, 3 * sizeof *normals);
    for (size_t i = 0; i < rows; i++)
        vec3_store(normals, i, splitter.splits[order[i]].normal);
    attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3, normals);
    mesh->vertices.rows = rows;
    mesh->indices = splitter.corners;
    free(order);
    free(splitter.splits);
}

void crease_make_normals(struct mesh *mesh, const float *groups, struct arena *arena)
{
    (mesh->indices ? split_shared : smooth_unshared)(mesh, groups, arena);
}

void crease_complete_normals(struct mesh *mesh, const float *given, const float *groups, struct arena *arena)
{
    if (given)
        attributes_put(&mesh->vertices, "given", 3, given);
    crease_make_normals(mesh, groups, arena);
    if (!given)
        return;
    const struct attribute *made = &mesh->vertices.items[--mesh->vertices.count];
    struct attribute *kept = &mesh->vertices.items[mesh->vertices.count - 1];
    float *normals = (float *)kept->values;
    for (size_t i = 0; i < mesh->vertices.rows; i++)
        if (glms_vec3_eq(vec3_at(normals, i), 0))
            vec3_store(normals, i, vec3_at(made->values, i));
    kept->name = ATTRIBUTE_NORMAL;
}
