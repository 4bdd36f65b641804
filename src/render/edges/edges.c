#include "render/edges/edges.h"

#include <pthread.h>
#include <stdlib.h>

#include "image/colour.h"
#include "render/edges/edge_list.h"
#include "render/edges/lines.h"
#include "render/edges/placement.h"

/* What is found once for a group of instances. */
struct group_edges {
    bool found, light;
    vec3s bounds[2];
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
    struct placement placement;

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
    return group->use.view->edges && group->use.view->shading != SHADING_WIREFRAME &&
           !object_places_vertices(group->use.object) && group->use.object->state.hidden != ALL_HIDDEN;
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
    return !clear && draw->blend != BLEND_ADD && use->view->shading != SHADING_WIREFRAME &&
           !(draw->state.hidden == ALL_HIDDEN && draw->depth != DEPTH_ON);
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

static const struct group_edges *edges_of_group(struct edges *edges, const struct instance_group *group)
{
    struct group_edges *kept = &edges->cache.groups[group - edges->plan->instances->groups];
    if (kept->found)
        return kept;
    const struct mesh *rest = &group->use.surface->mesh;
    *kept = (struct group_edges){true,
                                 is_nearly_black(&group->use),
                                 {vec3_at(rest->points, 0), vec3_at(rest->points, 0)},
                                 make_list(group, rest, &edges->cache.arena)};
    mesh_widen_bounds(rest, &kept->bounds[0], &kept->bounds[1]);
    return kept;
}

/* A deformed mesh keeps the edges that it has at rest, unless vertices that were welded have come apart. */
static struct edge_list list_of(struct edges *edges, const struct posed_instance *instance, struct arena *scratch)
{
    const struct instance_group *group = instance->draw->group;
    const struct mesh *rest = &group->use.surface->mesh, *posed = instance->part->mesh;
    struct edge_list list = edges_of_group(edges, group)->at_rest;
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

/* An instance whose points are in the placement. */
struct placed {
    struct edge_list list;
    struct line_owner owner;
    bool light;
    bool distorted; /* its faces meet at other angles than at rest */
    int front;      /* the facing of a triangle's front */
    int shown;      /* and of those that are not culled, or 0 if none is */
};

static bool keeps_angles(mat4s matrix)
{
    const vec3s axes[] = {glms_vec3(matrix.col[0]), glms_vec3(matrix.col[1]), glms_vec3(matrix.col[2])};
    float square = glms_vec3_norm2(axes[0]), error = 0;
    for (int c = 0; c < 3; c++)
        error += fabsf(glms_vec3_norm2(axes[c]) - square) + fabsf(glms_vec3_dot(axes[c], axes[(c + 1) % 3]));
    return error <= 0.01F * square;
}

/* False if it has nothing to draw. */
static bool place_instance(struct edges *edges, size_t number, struct placed *out, struct arena *scratch)
{
    const struct posed_instance *instance = &edges->instances[number];
    const struct instance_group *group = instance->draw->group;
    const struct surface *surface = group->use.surface;
    mat4s to_eye =
        glms_mat4_mul(glms_mat4_mul(edges->state.viewpoint.view, edges->state.turn), instance->part->transform);
    bool hidden = true, deformed = instance->part->mesh->points != surface->mesh.points;
    for (int c = 0; c < 3; c++)
        hidden &= glms_vec3_eq(glms_vec3(to_eye.col[c]), 0);
    if (hidden || !group->seen.mesh || !surface->mesh.points || !mesh_has_surface(group->seen.mesh) ||
        object_is_fullscreen(group->use.object))
        return false;
    const struct group_edges *kept = edges_of_group(edges, group);
    if (!deformed && !placement_may_show(&edges->projection, to_eye, kept->bounds, edges->occluders.area))
        return false;
    /* A mesh whose sides were separated is culled, but shows both. */
    enum cull cull = instance->draw->mesh == &surface->mesh ? instance->cull : CULL_NONE;
    int front = matrix_determinant(to_eye) < 0 ? -1 : 1;
    *out = (struct placed){list_of(edges, instance, scratch),
                           {(uint32_t)number, surface->material ? (const void *)surface->material : group->use.object},
                           kept->light,
                           deformed || !keeps_angles(to_eye),
                           front,
                           cull == CULL_NONE   ? 0
                           : cull == CULL_BACK ? front
                                               : -front};
    placement_set(&edges->placement, &edges->projection, to_eye, out->list.mesh.points, out->list.mesh.point_count);
    return true;
}

static void add_occluders(struct edges *edges, const struct placed *placed)
{
    const struct placement *placement = &edges->placement;
    const struct welded *mesh = &placed->list.mesh;
    for (const uint32_t *at = mesh->corners; at < mesh->corners + 3 * mesh->triangle_count; at += 3) {
        if (placement_is_outside(placement, at, 3) ||
            (placed->shown && placement_facing(placement, at[0], at[1], at[2]) != placed->shown))
            continue;
        struct screen_point corners[PROJECTION_MOST_CORNERS];
        for (int c = 2, count = placement_project(placement, at, 3, corners); c < count; c++)
            occluders_add(&edges->occluders, (struct screen_point[]){corners[0], corners[c - 1], corners[c]},
                          placed->owner);
    }
}

/* Whether one of the triangles at the edge has that facing. */
static bool has_side(const struct listed_edge *edge, const int sides[2], int facing)
{
    bool has = false;
    for (int i = 0; i < 2; i++)
        has |= edge->winding[i] & (sides[i] == facing ? WINDS_FORWARD : sides[i] == -facing ? WINDS_BACKWARD : 0);
    return has;
}

static bool has_creased(const struct placement *placement, const struct listed_edge *edge)
{
    return edge_list_is_crease(edge,
                               vec3_unit(placement_normal(placement, edge->ends[0], edge->ends[1], edge->opposite[0])),
                               vec3_unit(placement_normal(placement, edge->ends[0], edge->ends[1], edge->opposite[1])));
}

static void add_lines(struct edges *edges, const struct placed *placed)
{
    const struct placement *placement = &edges->placement;
    for (size_t i = 0; i < placed->list.edge_count; i++) {
        const struct listed_edge *edge = &placed->list.edges[i];
        if (placement_is_outside(placement, edge->ends, 2))
            continue;
        const int sides[] = {placement_facing(placement, edge->ends[0], edge->ends[1], edge->opposite[0]),
                             placement_facing(placement, edge->ends[0], edge->ends[1], edge->opposite[1])};
        struct screen_point ends[PROJECTION_MOST_CORNERS];
        if ((edge->smooth && sides[0] == -sides[1] && !placed->distorted) ||
            (placed->shown && !has_side(edge, sides, placed->shown)) ||
            (edge->smooth && sides[0] == -sides[1] && !has_creased(placement, edge)) ||
            placement_project(placement, edge->ends, 2, ends) != 2)
            continue;
        bool away = !has_side(edge, sides, placed->front) && sides[0] && sides[1];
        const struct line line = {{ends[0], ends[1]},
                                  placed->owner,
                                  !edge->winding[1] ? LINE_BORDER
                                  : away            ? LINE_FACING_AWAY
                                                    : LINE_OTHER,
                                  placed->light};
        lines_add(&edges->lines, &line, &edges->occluders, &edges->projection);
    }
}

/* Instances are placed twice, so that memory does not grow with their number. The second pass begins with the one that
 * the first has left in the placement. */
static void *find_lines(void *user)
{
    struct edges *edges = user;
    struct arena scratch = {0};
    struct placed placed;
    size_t last = SIZE_MAX;
    bool shows = false;
    occluders_begin(&edges->occluders, lines_begin(&edges->lines, edges->state.size, edges->state.window));
    for (size_t step = 0; step < 2 * edges->count; step++) {
        bool for_lines = step >= edges->count;
        size_t number = for_lines ? 2 * edges->count - 1 - step : step;
        const struct draw *draw = edges->instances[number].draw;
        if (!draw->group || !(for_lines ? has_lines(draw->group) : occludes(draw)))
            continue;
        if (number != last) {
            arena_finish(&scratch);
            shows = place_instance(edges, last = number, &placed, &scratch);
        }
        if (shows)
            (for_lines ? add_lines : add_occluders)(edges, &placed);
    }
    arena_finish(&scratch);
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
    placement_finish(&edges->placement);
    free(edges);
}
