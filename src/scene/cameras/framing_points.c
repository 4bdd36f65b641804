#include "scene/cameras/framing_points.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A moving object is tried at as many moments as this many points allow, within these bounds. */
enum { POINT_BUDGET = 2000000, FEWEST_MOMENTS = 12, MOST_MOMENTS = 360 };

struct mesh framing_points_mesh(struct seen seen, const struct posed_part *part)
{
    if (seen.patch && part->mesh == &part->surface->mesh)
        return *seen.patch;
    struct mesh mesh = seen.mesh ? *seen.mesh : (struct mesh){0};
    mesh.points = seen.mesh ? part->mesh->points : NULL;
    return mesh;
}

bool framing_points_has_area(vec3s a, vec3s b, vec3s c)
{
    double u[3], v[3], area2 = 0, length2 = 0;
    for (int i = 0; i < 3; i++) {
        u[i] = (double)b.raw[i] - a.raw[i];
        v[i] = (double)c.raw[i] - a.raw[i];
        length2 += u[i] * u[i] + v[i] * v[i];
    }
    const double normal[] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    for (int i = 0; i < 3; i++)
        area2 += normal[i] * normal[i];
    return area2 > 1e-14 * length2 * length2;
}

struct triangle {
    uint32_t corners[3];
};

/* Files hold vertices that no face uses, and triangles that have collapsed. */
struct drawn {
    bool *vertices;
    struct triangle *collapsed; /* in every pose so far */
    size_t collapsed_count;
};

static void destroy_drawn(void *drawn)
{
    free(((struct drawn *)drawn)->vertices);
    free(((struct drawn *)drawn)->collapsed);
    free(drawn);
}

/* Marks its corners if it has an area. Returns whether they are marked. */
static inline bool mark_triangle(bool *drawn, const float *points, const uint32_t corners[3])
{
    uint32_t a = corners[0], b = corners[1], c = corners[2];
    if (drawn[a] && drawn[b] && drawn[c])
        return true;
    vec3s first = vec3_at(points, a), u = glms_vec3_sub(vec3_at(points, b), first),
          v = glms_vec3_sub(vec3_at(points, c), first);
    float along = glms_vec3_dot(u, v);
    bool plainly =
        along * along < 0.999F * glms_vec3_norm2(u) * glms_vec3_norm2(v); /* as most have, which is quicker to tell */
    if (!plainly && !framing_points_has_area(first, vec3_at(points, b), vec3_at(points, c)))
        return false;
    return drawn[a] = drawn[b] = drawn[c] = true;
}

/* A user's vertex shader may open any triangle. */
static struct drawn *find_drawn(const struct mesh *mesh, bool own_vertex_shader)
{
    struct drawn *drawn = memory_zeroed(1, sizeof *drawn);
    bool *marks = drawn->vertices = memory_zeroed(mesh->vertices.rows, sizeof *marks);
    for (const struct draw_range *range = mesh->ranges; range < mesh->ranges + mesh->range_count; range++) {
        bool all = own_vertex_shader || range->mode > DRAW_FAN;
        for (size_t i = range->first; all && i < range->first + range->count; i++)
            marks[mesh->indices ? mesh->indices[i] : i] = true;
        for (size_t i = 0, count = all ? 0 : mesh_primitive_count(range); i < count; i++) {
            struct triangle triangle = {0};
            mesh_primitive(mesh, range, i, triangle.corners);
            if (!mark_triangle(marks, mesh->points, triangle.corners))
                *ARRAY_PUSH(drawn->collapsed, drawn->collapsed_count) = triangle;
        }
    }
    return drawn;
}

static void mark_opened(struct drawn *drawn, const float *points)
{
    for (size_t i = drawn->collapsed_count; i-- > 0;)
        if (mark_triangle(drawn->vertices, points, drawn->collapsed[i].corners))
            drawn->collapsed[i] = drawn->collapsed[--drawn->collapsed_count];
}

/* Whether a scale of zero leaves nothing to draw. A point has a size of its own. */
static bool is_scaled_away(const struct mesh *mesh, mat4s transform)
{
    vec3s x = glms_vec3(transform.col[0]), y = glms_vec3(transform.col[1]), z = glms_vec3(transform.col[2]);
    if (fabsf(glms_vec3_dot(glms_vec3_cross(x, y), z)) >
        1e-6F * glms_vec3_norm(x) * glms_vec3_norm(y) * glms_vec3_norm(z))
        return false;
    for (const struct draw_range *range = mesh->ranges; range < mesh->ranges + mesh->range_count; range++) {
        for (size_t i = 0, count = mesh_primitive_count(range); i < count; i++) {
            uint32_t corners[3] = {0};
            vec3s at[3];
            int size = mesh_primitive(mesh, range, i, corners);
            for (int c = 0; c < 3; c++)
                at[c] = glms_mat4_mulv3(transform, vec3_at(mesh->points, corners[c]), 0);
            if (size == 3 ? framing_points_has_area(at[0], at[1], at[2]) : size == 1 || !glms_vec3_eqv(at[0], at[1]))
                return false;
        }
    }
    return true;
}

struct framed_part {
    mat4s transform;
    const float *points;
    const bool *drawn;
    size_t count;
    bool may_be_speck; /* it is a surface, and has the built-in material */
    float size;        /* the longest side of its bounds */
};

INLINED float4 transformed_row(const mat4s *matrix, int row, struct point4 point)
{
    return matrix->raw[3][row] + matrix->raw[2][row] * point.z + matrix->raw[1][row] * point.y +
           matrix->raw[0][row] * point.x;
}

/* The last vertex stands for those past the end. */
INLINED struct point4 place_four(const struct framed_part *part, size_t first)
{
    size_t last = part->count - 1, at[] = {first, MIN(first + 1, last), MIN(first + 2, last), MIN(first + 3, last)};
    const float *a = part->points + 3 * at[0], *b = part->points + 3 * at[1], *c = part->points + 3 * at[2],
                *d = part->points + 3 * at[3];
    struct point4 given = {{a[0], b[0], c[0], d[0]}, {a[1], b[1], c[1], d[1]}, {a[2], b[2], c[2], d[2]}};
    int4 drawn = -(int4){part->drawn[at[0]], part->drawn[at[1]], part->drawn[at[2]], part->drawn[at[3]]};
    const mat4s *matrix = &part->transform;
    struct point4 point = {transformed_row(matrix, 0, given), transformed_row(matrix, 1, given),
                           transformed_row(matrix, 2, given)};
    int4 absent = ~(drawn & (float4_abs(point.x + point.y + point.z) < INFINITY)); /* all bits set are a NaN */
    return (struct point4){(float4)((int4)point.x | absent), (float4)((int4)point.y | absent),
                           (float4)((int4)point.z | absent)};
}

size_t framing_points_next(const struct framing_points *points, struct framing_cursor *cursor)
{
    size_t count = 0;
    while (count < COUNT_OF(cursor->points) && cursor->part < points->part_count) {
        const struct framed_part part = points->parts[cursor->part];
        size_t vertex = cursor->vertex;
        for (; count < COUNT_OF(cursor->points) && vertex < part.count; vertex += 4)
            cursor->points[count++] = place_four(&part, vertex);
        cursor->vertex = vertex < part.count ? vertex : 0;
        cursor->part += vertex >= part.count;
    }
    return count;
}

/* A deformed part has its own marks, which hold for all its moments. `serial` tells it from every other. */
static void add_part(struct framing_points *points, const struct object *object, const struct posed_part *part,
                     struct seen seen, size_t serial)
{
    struct mesh mesh = framing_points_mesh(seen, part);
    bool deformed = part->mesh != &part->surface->mesh, own = object->shader.stages[STAGE_VERTEX];
    if (!mesh.points || (!own && is_scaled_away(&mesh, part->transform)))
        return;
    const uintptr_t key[] = {(uintptr_t)seen.mesh, (uintptr_t)seen.patch, own, deformed ? 1 + serial : 0};
    void **slot = map_slot(&points->drawn, key, sizeof key);
    if (*slot && deformed)
        mark_opened(*slot, mesh.points);
    const struct drawn *drawn = *slot = *slot ? *slot : find_drawn(&mesh, own);
    size_t rows = mesh.vertices.rows;
    *ARRAY_PUSH(points->parts, points->part_count) = (struct framed_part){
        part->transform, deformed ? arena_copy(&points->arena, mesh.points, rows * 3, sizeof(float)) : mesh.points,
        drawn->vertices, rows, mesh_has_surface(&mesh) && !object_has_own_shader(object)};
}

static vec3s largest_of(struct point4 points)
{
    return (vec3s){{float4_max_lanes(points.x), float4_max_lanes(points.y), float4_max_lanes(points.z)}};
}

static void widen_bounds(struct framing_points *points, size_t first_part)
{
    for (size_t i = first_part; i < points->part_count; i++) {
        struct framed_part *part = &points->parts[i];
        const float4 none = float4_splat(-INFINITY);
        struct point4 most = {none, none, none}, most_negated = most;
        for (size_t first = 0; first < part->count; first += 4) {
            struct point4 at = place_four(part, first);
            most = (struct point4){float4_max(at.x, most.x), float4_max(at.y, most.y), float4_max(at.z, most.z)};
            most_negated = (struct point4){float4_max(-at.x, most_negated.x), float4_max(-at.y, most_negated.y),
                                           float4_max(-at.z, most_negated.z)};
        }
        vec3s low = glms_vec3_negate(largest_of(most_negated)), high = largest_of(most);
        if (low.x > high.x)
            continue;
        part->size = glms_vec3_max(glms_vec3_sub(high, low));
        points->low = points->any ? glms_vec3_minv(points->low, low) : low;
        points->high = points->any ? glms_vec3_maxv(points->high, high) : high;
        points->any = true;
    }
}

void framing_points_drop_specks(struct framing_points *points)
{
    float largest = 0;
    for (size_t i = 0; i < points->part_count; i++)
        largest = glm_max(largest, points->parts[i].size);
    size_t kept = 0;
    for (size_t i = 0; i < points->part_count; i++)
        if (!points->parts[i].may_be_speck || !(points->parts[i].size < largest * FRAMING_SPECK))
            points->parts[kept++] = points->parts[i];
    if (kept == points->part_count)
        return;
    points->part_count = kept;
    points->partial = true;
    points->any = false;
    widen_bounds(points, 0);
}

static bool stays(const struct posed_part *first, const struct posed_part *later)
{
    bool same = later->mesh == &later->surface->mesh;
    for (int c = 0; c < 4; c++)
        same &= glms_vec4_eqv(first->transform.col[c], later->transform.col[c]);
    return same;
}

bool object_moves(const struct object *object, const struct moment *moment)
{
    for (size_t i = 0; i < object->rotate.count; i++)
        if (object->rotate.items[i].speed != 0)
            return true;
    return moment->clip != NULL;
}

/* The first movement is stepped evenly. Others step by irrational shares, which spreads their combinations. */
static struct moment moment_number(const struct object *object, struct moment moment, size_t index, size_t count)
{
    const double shares[] = {1.0 / (double)(count - 1), 0.6180339887, 0.4142135624, 0.7320508076, 0.2360679775};
    const double *share = shares;
    if (moment.clip)
        moment.clip_time = moment.clip->duration * (double)index * *share++;
    for (size_t i = 0; i < object->rotate.count; i++)
        if (object->rotate.items[i].speed != 0)
            moment.rotation_times[i] = 360 / object->rotate.items[i].speed * (double)index * *share++;
    return moment;
}

void framing_points_add(struct framing_points *points, const struct object *object, const struct moment *moment,
                        bool throughout, const struct seen *seen)
{
    const struct model *model = object->model;
    size_t vertices = 0;
    for (size_t i = 0; i < model->part_count; i++)
        vertices += model->parts[i].surface->mesh.points ? model->parts[i].surface->mesh.vertices.rows : 0;
    points->uncertain |= object->shader.stages[STAGE_VERTEX] && !object_is_fullscreen(object);
    if (!vertices)
        return;

    size_t affordable = MIN(MAX(POINT_BUDGET / vertices, FEWEST_MOMENTS), MOST_MOMENTS);
    size_t moments = throughout && object_moves(object, moment) ? 1 + affordable : 1;
    size_t first_part = points->part_count;
    struct arena first_arena = {0}, arena = {0};
    const struct posed_part *first = NULL;
    for (size_t m = 0; m < moments; m++) {
        struct moment tried = moments > 1 ? moment_number(object, *moment, m, moments) : *moment;
        const struct posed_part *parts = moment_points(object, &tried, m ? &arena : &first_arena).parts;
        first = m ? first : parts;
        for (size_t i = 0; i < model->part_count; i++)
            if (parts[i].mesh->points && !(m && stays(&first[i], &parts[i])))
                add_part(points, object, &parts[i], seen ? seen[i] : (struct seen){&parts[i].surface->mesh},
                         points->serial + i);
        arena_finish(&arena);
    }
    arena_finish(&first_arena);
    points->serial += model->part_count;
    widen_bounds(points, first_part);
}

void framing_points_finish(struct framing_points *points)
{
    free(points->parts);
    map_finish(&points->drawn, destroy_drawn);
    arena_finish(&points->arena);
    *points = (struct framing_points){0};
}
