#include "scene/cameras/framing_points.h"

#include <stdlib.h>

#include "base/map.h"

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

/* `known` keeps find_drawn's answer for each surface. */
static void add_part(struct framing_points *points, const struct object *object, const struct posed_part *part,
                     struct map *known)
{
    const struct mesh *mesh = part->mesh;
    if (!mesh->points)
        return;
    void **slot = map_slot(known, &part->surface, sizeof(void *));
    bool rigid = mesh == &part->surface->mesh && !object->shader.stages[STAGE_VERTEX];
    const bool *drawn = *slot = *slot ? *slot : find_drawn(mesh, rigid);
    const mat4s transform = part->transform;
    size_t count = points->count;
    vec4s low = count ? glms_vec4(points->low, 0) : glms_vec4_broadcast(INFINITY);
    vec4s high = count ? glms_vec4(points->high, 0) : glms_vec4_broadcast(-INFINITY);
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        /* Column by column, since gathering three floats into a vector first would stall the processor. */
        vec4s point = transform.col[3];
        for (size_t c = 3; c-- > 0;)
            point = glms_vec4_muladds(transform.col[c], mesh->points[i * 3 + c], point);
        if (!drawn[i] || !isfinite(point.x + point.y + point.z))
            continue;
        low = glms_vec4_minv(low, point);
        high = glms_vec4_maxv(high, point);
        if (points->items)
            points->items[count] = glms_vec3(point);
        count++;
    }
    points->low = count ? glms_vec3(low) : points->low;
    points->high = count ? glms_vec3(high) : points->high;
    points->count = count;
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

    size_t moments = 1;
    if (throughout && object_moves(object, moment)) {
        size_t affordable = POINT_BUDGET / vertices;
        moments = 1 + (affordable < FEWEST_MOMENTS ? FEWEST_MOMENTS
                       : affordable > MOST_MOMENTS ? MOST_MOMENTS
                                                   : affordable);
    }
    if (!points->bounds_only)
        points->items = memory_resize(points->items, points->count + moments * vertices, sizeof *points->items);
    struct map known = {0};
    for (size_t m = 0; m < moments; m++) {
        struct arena arena = {0};
        struct moment tried = moments > 1 ? moment_number(object, *moment, m, moments) : *moment;
        const struct posed_part *parts = moment_pose(object, &tried, &arena).parts;
        for (size_t i = 0; i < model->part_count; i++)
            add_part(points, object, &parts[i], &known);
        arena_finish(&arena);
    }
    map_finish(&known, free);
}

void framing_points_finish(struct framing_points *points)
{
    free(points->items);
    *points = (struct framing_points){0};
}
