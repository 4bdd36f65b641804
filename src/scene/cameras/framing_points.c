#include "scene/cameras/framing_points.h"

#include <stdlib.h>
#include <string.h>

#include "base/system/simd.h"
#include <sys/param.h>

/* A moving object is tried at as many moments as this many points allow, within these bounds. */
enum { POINT_BUDGET = 2000000, FEWEST_MOMENTS = 12, MOST_MOMENTS = 360 };

static size_t vertex_at(const struct mesh *mesh, size_t element)
{
    return mesh->indices ? mesh->indices[element] : element;
}

/* Marks the corners of triangles that have three different ones. */
static void mark_triangles(const struct mesh *mesh, const struct draw_range *range, bool *drawn)
{
    for (size_t i = range->first; i + 3 <= range->first + range->count; i += 3) {
        size_t a = vertex_at(mesh, i), b = vertex_at(mesh, i + 1), c = vertex_at(mesh, i + 2);
        if (drawn[a] && drawn[b] && drawn[c])
            continue;
        vec3s first = vec3_at(mesh->points, a), second = vec3_at(mesh->points, b), third = vec3_at(mesh->points, c);
        if (!glms_vec3_eqv(first, second) && !glms_vec3_eqv(second, third) && !glms_vec3_eqv(third, first))
            drawn[a] = drawn[b] = drawn[c] = true;
    }
}

/* Files hold vertices that no face uses, and triangles that have collapsed. Those stay so only in a `rigid` mesh. */
static bool *find_drawn(const struct mesh *mesh, bool rigid)
{
    bool *drawn = memory_zeroed(mesh->vertices.rows, sizeof *drawn);
    for (const struct draw_range *range = mesh->ranges; range < mesh->ranges + mesh->range_count; range++) {
        if (rigid && range->mode == DRAW_TRIANGLES)
            mark_triangles(mesh, range, drawn);
        else
            for (size_t i = range->first; i < range->first + range->count; i++)
                drawn[vertex_at(mesh, i)] = true;
    }
    return drawn;
}

struct framed_part {
    mat4s transform;
    const float *points;
    const bool *drawn;
    size_t count;
};

/* Returns the end of what it wrote. */
static vec4s *place_points(const struct framed_part *part, size_t first, size_t end, vec4s *restrict out)
{
    float4 columns[4];
    memcpy(columns, &part->transform, sizeof columns);
    const float *given = part->points + 3 * first;
    for (const bool *drawn = part->drawn + first; drawn < part->drawn + end; drawn++, given += 3) {
        float4 point = columns[3] + columns[2] * given[2] + columns[1] * given[1] + columns[0] * given[0];
        if (*drawn && isfinite(point[0] + point[1] + point[2]))
            memcpy(out++, &point, sizeof point);
    }
    return out;
}

size_t framing_points_next(const struct framing_points *points, struct framing_cursor *cursor)
{
    vec4s *out = cursor->points;
    while (out == cursor->points && cursor->part < points->part_count) {
        const struct framed_part *part = &points->parts[cursor->part];
        size_t end = cursor->vertex + COUNT_OF(cursor->points);
        out = place_points(part, cursor->vertex, end < part->count ? end : part->count, out);
        cursor->vertex = end < part->count ? end : 0;
        cursor->part += end >= part->count;
    }
    return (size_t)(out - cursor->points);
}

static void add_part(struct framing_points *points, const struct object *object, const struct posed_part *part)
{
    const struct mesh *mesh = part->mesh;
    bool deformed = mesh != &part->surface->mesh, rigid = !deformed && !object->shader.stages[STAGE_VERTEX];
    void **drawn = map_slot(&points->drawn, (uintptr_t[]){(uintptr_t)part->surface, rigid}, 2 * sizeof(uintptr_t));
    *drawn = *drawn ? *drawn : find_drawn(mesh, rigid);
    size_t rows = mesh->vertices.rows;
    *ARRAY_PUSH(points->parts, points->part_count) = (struct framed_part){
        part->transform, deformed ? arena_copy(&points->arena, mesh->points, rows * 3, sizeof(float)) : mesh->points,
        *drawn, rows};
}

static void widen_bounds(struct framing_points *points, size_t first_part)
{
    vec4s low = points->any ? glms_vec4(points->low, 0) : glms_vec4_broadcast(INFINITY);
    vec4s high = points->any ? glms_vec4(points->high, 0) : glms_vec4_broadcast(-INFINITY);
    struct framing_cursor cursor = {first_part};
    for (size_t count; (count = framing_points_next(points, &cursor)); points->any = true) {
        for (size_t i = 0; i < count; i++) {
            low = glms_vec4_minv(low, cursor.points[i]);
            high = glms_vec4_maxv(high, cursor.points[i]);
        }
    }
    points->low = points->any ? glms_vec3(low) : points->low;
    points->high = points->any ? glms_vec3(high) : points->high;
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
                        bool throughout)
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
        const struct posed_part *parts = moment_pose(object, &tried, m ? &arena : &first_arena).parts;
        first = m ? first : parts;
        for (size_t i = 0; i < model->part_count; i++)
            if (parts[i].mesh->points && !(m && stays(&first[i], &parts[i])))
                add_part(points, object, &parts[i]);
        arena_finish(&arena);
    }
    arena_finish(&first_arena);
    widen_bounds(points, first_part);
}

void framing_points_finish(struct framing_points *points)
{
    free(points->parts);
    map_finish(&points->drawn, free);
    arena_finish(&points->arena);
    *points = (struct framing_points){0};
}
