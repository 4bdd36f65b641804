#include "render/edges/edges.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/system/vector.h"
#include "image/colour.h"
#include "render/edges/edge_list.h"
#include "render/edges/lines.h"

/* One of a mesh's welded points, in the instance at hand. */
struct eye_point {
    vec3s eye;
    struct screen_point screen; /* if it has no outcode */
    uint8_t outcode;
};

/* What is found once for a group of instances. */
struct group_edges {
    bool found, light;
    struct edge_list at_rest;
};

struct group_cache {
    struct group_edges *groups;
    uint64_t deformations; /* by the scene's owner, when those were found */
    struct arena arena;
};

struct edges {
    const struct plan *plan;
    struct group_cache cache;
    struct occluders occluders;
    struct lines lines;
    struct eye_point *points;
    size_t point_capacity;

    /* Of one frame. */
    struct builtin_state state;
    struct projection projection;
    struct posed_instance *instances;
    size_t count;
    pthread_t thread;
    bool threaded;
};

static bool has_alpha_map(const struct material_use *use)
{
    return material_has_holes(use) && use->material.alpha != ALPHA_AUTO &&
           (use->material.maps[MAP_COLOR].texture || use->material.maps[MAP_OPACITY].texture);
}

static bool has_lines(const struct instance_group *group)
{
    return group->use.view->edges && !object_places_vertices(group->use.object);
}

/* A map's colours are not looked at. */
static bool is_nearly_black(const struct material_use *use)
{
    const struct material *material = &use->material;
    const struct mesh *mesh = &use->surface->mesh;
    const struct attribute *colours =
        material_has_colours(use) ? attributes_find(&mesh->vertices, ATTRIBUTE_COLOR) : NULL;
    float brightest = 1;
    if (colours && colours->size >= 3) {
        double sum = 0;
        for (size_t i = 0; i < mesh->vertices.rows; i++)
            sum += glms_vec3_max(vec3_at(colours->values + i * (size_t)colours->size, 0));
        brightest = (float)(sum / (double)mesh->vertices.rows);
        brightest = material->linear_vertex_colours ? brightest : colour_to_linear(brightest);
    }
    return use->view->shading == SHADING_LIT && !object_has_own_shader(use->object) &&
           brightest * glms_vec3_max(vec3_at(material->color, 0)) < 0.03F;
}

static bool occludes(const struct draw *draw)
{
    const struct material_use *use = &draw->group->use;
    bool clear = material_is_glass(use) || (material_is_translucent(use) && use->material.color[3] < 0.9F);
    return !clear && draw->blend != BLEND_ADD;
}

/* A card's outline is not that of the leaf that is cut out of it. */
static struct edge_list make_list(const struct instance_group *group, const struct mesh *vertices, struct arena *arena)
{
    struct mesh mesh = *group->seen.mesh;
    mesh.vertices = vertices->vertices;
    mesh.points = vertices->points;
    return edge_list_make(
        &(struct edge_list_request){&mesh, group->use.surface, !has_lines(group), !has_alpha_map(&group->use)}, arena);
}

static struct group_edges *edges_of_group(const struct edges *edges, const struct instance_group *group)
{
    return &edges->cache.groups[group - edges->plan->instances->groups];
}

/* A deformed mesh keeps the edges that it has at rest, unless vertices that were welded have come apart. */
static struct edge_list list_of(struct edges *edges, const struct posed_instance *instance, struct arena *scratch)
{
    const struct instance_group *group = instance->draw->group;
    const struct mesh *rest = &group->use.surface->mesh, *posed = instance->part->mesh;
    struct group_edges *kept = edges_of_group(edges, group);
    if (!kept->found)
        *kept = (struct group_edges){true, is_nearly_black(&group->use), make_list(group, rest, &edges->cache.arena)};
    struct edge_list list = kept->at_rest;
    if (posed->points == rest->points)
        return list;
    float *points = arena_zeroed(scratch, list.mesh.point_count, 3 * sizeof *points);
    for (size_t i = 0; i < posed->vertices.rows; i++)
        vec3_store(points, list.mesh.of_vertex[i], vec3_at(posed->points, i));
    for (size_t i = 0; i < posed->vertices.rows; i++)
        if (!glms_vec3_eqv(vec3_at(points, list.mesh.of_vertex[i]), vec3_at(posed->points, i)))
            return make_list(group, posed, scratch);
    list.mesh.points = points;
    return list;
}

/* An instance, with its points in `edges->points`. */
struct placed {
    struct edge_list list;
    uint32_t number;
    float front; /* the sign of `facing` for a triangle's front */
    float shown; /* and for those that are not culled, or 0 if none is */
};

VECTORISED static void place_points(struct edges *edges, const struct welded *mesh, const mat4s *to_eye)
{
    const mat4s rows = glms_mat4_transpose(*to_eye);
    const struct projection projection = edges->projection;
    for (size_t i = 0; i < mesh->point_count; i++) {
        vec3s own = vec3_at(mesh->points, i),
              eye = {{projection_row(rows.col[0], own), projection_row(rows.col[1], own),
                      projection_row(rows.col[2], own)}};
        edges->points[i] =
            (struct eye_point){eye, projection_apply(&projection, eye), projection_outcode(&projection, eye)};
    }
}

/* False if it has nothing to draw. */
static bool place_instance(struct edges *edges, size_t number, struct placed *out, struct arena *scratch)
{
    const struct posed_instance *instance = &edges->instances[number];
    const struct instance_group *group = instance->draw->group;
    mat4s to_eye =
        glms_mat4_mul(glms_mat4_mul(edges->state.viewpoint.view, edges->state.turn), instance->part->transform);
    bool hidden = true;
    for (int c = 0; c < 3; c++)
        hidden &= glms_vec3_eq(glms_vec3(to_eye.col[c]), 0);
    if (hidden || !group->seen.mesh || !instance->part->mesh->points || object_is_fullscreen(group->use.object))
        return false;
    /* A mesh whose sides were separated is culled, but shows both. */
    enum cull cull = instance->draw->mesh == &group->use.surface->mesh ? instance->cull : CULL_NONE;
    float front = matrix_determinant(to_eye) < 0 ? -1 : 1;
    *out = (struct placed){list_of(edges, instance, scratch), (uint32_t)number, front,
                           cull == CULL_NONE   ? 0
                           : cull == CULL_BACK ? front
                                               : -front};
    size_t count = out->list.mesh.point_count;
    if (count > edges->point_capacity)
        edges->points = memory_resize(edges->points, edges->point_capacity = count, sizeof *edges->points);
    place_points(edges, &out->list.mesh, &to_eye);
    return true;
}

/* Positive if the three run counter-clockwise, as the camera sees them. */
static inline float facing(const struct edges *edges, uint32_t a, uint32_t b, uint32_t c)
{
    vec3s from = edges->points[a].eye;
    vec3s normal =
        glms_vec3_cross(glms_vec3_sub(edges->points[b].eye, from), glms_vec3_sub(edges->points[c].eye, from));
    double value = edges->projection.orthographic
                       ? normal.z
                       : -((double)normal.x * from.x + (double)normal.y * from.y + (double)normal.z * from.z);
    return (float)((value > 0) - (value < 0));
}

/* Of a triangle or a line. Returns how many corners are in view. */
static inline int project(const struct edges *edges, const uint32_t *corners, int count, struct screen_point *out)
{
    unsigned any = 0, all = UINT8_MAX;
    for (int c = 0; c < count; c++) {
        out[c] = edges->points[corners[c]].screen;
        any |= edges->points[corners[c]].outcode;
        all &= edges->points[corners[c]].outcode;
    }
    if (!any || all)
        return all ? 0 : count;
    vec3s eyes[3];
    for (int c = 0; c < count; c++)
        eyes[c] = edges->points[corners[c]].eye;
    return projection_clip(&edges->projection, eyes, count, out);
}

static void add_occluders(struct edges *edges, const struct placed *placed)
{
    const struct welded *mesh = &placed->list.mesh;
    for (const uint32_t *at = mesh->corners; at < mesh->corners + 3 * mesh->triangle_count; at += 3) {
        if (placed->shown != 0 && facing(edges, at[0], at[1], at[2]) != placed->shown)
            continue;
        struct screen_point corners[PROJECTION_MOST_CORNERS];
        for (int c = 2, count = project(edges, at, 3, corners); c < count; c++)
            occluders_add(&edges->occluders,
                          &(struct occluder){{corners[0], corners[c - 1], corners[c]}, placed->number});
    }
}

/* Whether one of the triangles at the edge has that sign of `facing`. */
static bool has_side(const struct listed_edge *edge, const float sides[2], float sign)
{
    bool has = false;
    for (int i = 0; i < 2; i++)
        has |= edge->winding[i] & (sides[i] == sign ? WINDS_FORWARD : sides[i] == -sign ? WINDS_BACKWARD : 0);
    return has;
}

static void add_lines(struct edges *edges, const struct placed *placed)
{
    bool light = edges_of_group(edges, edges->instances[placed->number].draw->group)->light;
    for (size_t i = 0; i < placed->list.edge_count; i++) {
        const struct listed_edge *edge = &placed->list.edges[i];
        const float sides[] = {facing(edges, edge->ends[0], edge->ends[1], edge->opposite[0]),
                               facing(edges, edge->ends[0], edge->ends[1], edge->opposite[1])};
        struct screen_point ends[PROJECTION_MOST_CORNERS];
        if ((edge->smooth && sides[0] == -sides[1]) || (placed->shown != 0 && !has_side(edge, sides, placed->shown)) ||
            project(edges, edge->ends, 2, ends) != 2)
            continue;
        bool away = !has_side(edge, sides, placed->front) && sides[0] != 0 && sides[1] != 0;
        const struct line line = {{ends[0], ends[1]},
                                  placed->number,
                                  !edge->winding[1] ? LINE_BORDER
                                  : away            ? LINE_FACING_AWAY
                                                    : LINE_OTHER,
                                  light};
        lines_add(&edges->lines, &line, &edges->occluders, &edges->projection);
    }
}

/* Each instance is placed twice, so that memory does not grow with their number. */
static void *find_lines(void *user)
{
    struct edges *edges = user;
    occluders_begin(&edges->occluders, lines_begin(&edges->lines, edges->state.size, edges->state.window));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < edges->count; i++) {
            const struct draw *draw = edges->instances[i].draw;
            struct arena scratch = {0};
            struct placed placed;
            if (draw->group && (pass ? has_lines(draw->group) : occludes(draw)) &&
                place_instance(edges, i, &placed, &scratch))
                (pass ? add_lines : add_occluders)(edges, &placed);
            arena_finish(&scratch);
        }
    }
    return NULL;
}

void edges_start(struct edges **kept, struct posing *posing, bool threaded)
{
    struct edges *edges = *kept = *kept ? *kept : memory_zeroed(1, sizeof *edges);
    const struct plan *plan = edges->plan = posing->plan;
    struct group_cache *cache = &edges->cache;
    if (!cache->groups || cache->deformations != posing->edits.deformations) {
        arena_finish(&cache->arena);
        cache->groups = arena_zeroed(&cache->arena, plan->instances->group_count, sizeof *cache->groups);
        cache->deformations = posing->edits.deformations;
    }
    edges->state = posing_state(posing, plan->edges_step, posing->view.resolution);
    edges->projection = projection_make(&edges->state);
    edges->instances = posing_list(posing, plan->edges_step, &edges->state, &edges->count);
    edges->threaded = threaded && pthread_create(&edges->thread, NULL, find_lines, edges) == 0;
}

void edges_draw(struct edges *edges, struct image *colour)
{
    if (edges->threaded)
        pthread_join(edges->thread, NULL);
    else if (colour)
        find_lines(edges);
    if (colour)
        lines_blend(&edges->lines, colour, edges->plan->outputs.colour_format == IMAGE_FLOAT);
    free(edges->instances);
}

void edges_destroy(struct edges *edges)
{
    if (!edges)
        return;
    arena_finish(&edges->cache.arena);
    occluders_finish(&edges->occluders);
    lines_finish(&edges->lines);
    free(edges->points);
    free(edges);
}
