#include "render/steps/translucency.h"

/* The default material is blended in case its vertices or its map have alpha. Mostly they have none. */
static bool is_opaque_after_all(struct assets *assets, const struct material_use *use)
{
    const struct material *material = &use->material;
    const struct texture *map = material->maps[MAP_COLOR].texture;
    struct error found_again_when_checked;
    if (material->alpha != ALPHA_AUTO || material_is_glass(use) || material->color[3] != 1 ||
        material->maps[MAP_OPACITY].texture || (map && map->pass))
        return false;
    const struct bitmap_facts *facts =
        map ? assets_facts(assets, map->bitmaps, map->place, &found_again_when_checked) : NULL;
    bool opaque = !map || (facts && facts->shape.opaque);
    const struct attribute *colours = attributes_find(&use->surface->mesh.vertices, ATTRIBUTE_COLOR);
    for (size_t i = 0; opaque && colours && colours->size == 4 && i < use->surface->mesh.vertices.rows; i++)
        opaque = colours->values[i * 4 + 3] >= 1;
    return opaque;
}

/* Whether the scene says how it meets what has been drawn. */
static bool has_own_state(const struct draw *draw)
{
    const struct object *object = draw->given->object;
    return object_is_fullscreen(object) || object_gives(object, OBJECT_DEPTH) || object_gives(object, OBJECT_BLEND) ||
           object_gives(object, OBJECT_POLYGON_OFFSET) || draw_state_is_selective(&object->state);
}

/* Then no two of its triangles differ in depth at any sample. */
static bool is_flat(const struct instance_group *group)
{
    const struct surface *surface = group->use.surface;
    const struct mesh *mesh = &surface->mesh;
    if (group->count > 1 || surface->influence_count || surface->target_count || !mesh->points ||
        !object_is_plain(group->use.object))
        return false;
    vec3s origin = vec3_at(mesh->points, 0), along = {0}, normal = {0};
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        vec3s offset = glms_vec3_sub(vec3_at(mesh->points, i), origin);
        along = glms_vec3_norm2(offset) > glms_vec3_norm2(along) ? offset : along;
    }
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        vec3s across = glms_vec3_cross(vec3_unit(along), glms_vec3_sub(vec3_at(mesh->points, i), origin));
        normal = glms_vec3_norm2(across) > glms_vec3_norm2(normal) ? across : normal;
    }
    normal = vec3_unit(normal);
    bool flat = mesh_has_surface(mesh);
    for (size_t i = 0; flat && i < mesh->vertices.rows; i++)
        flat = fabsf(glms_vec3_dot(normal, glms_vec3_sub(vec3_at(mesh->points, i), origin))) <=
               5e-7F * glms_vec3_norm(along);
    return flat;
}

static vec3s centre_of(const struct mesh *mesh)
{
    vec3s low = mesh->points ? vec3_at(mesh->points, 0) : glms_vec3_zero(), high = low;
    mesh_widen_bounds(mesh, &low, &high);
    return glms_vec3_center(low, high);
}

/* `awaited` is whether a later draw has state of its own, and so may count on this one's being there. */
static void settle_draw(const struct plan *plan, struct draw *draw, bool awaited)
{
    const struct material_use *use = &draw->group->use;
    if (draw->shader || !output_is_lit(draw->output) || draw->blend == BLEND_REPLACE || has_own_state(draw))
        return;
    bool mesh_colours = !entries_find(&use->object->attributes, ATTRIBUTE_COLOR) &&
                        !attributes_find(&use->object->instances, ATTRIBUTE_COLOR);
    if (mesh_colours && is_opaque_after_all(plan->cache->assets, use)) {
        draw->blend = BLEND_REPLACE;
    } else if (draw->sorted || !awaited) {
        draw->sorted = draw->layered = true;
        draw->depth = DEPTH_TEST;
        draw->state.decal = true; /* so that it shows where it lies on something opaque */
    }
}

void translucency_settle(struct step *step)
{
    struct draw *draws = step->list.draws;
    const struct instance_group *first = NULL, *last = NULL;
    bool awaited = false, blends_follow = false;
    for (size_t i = 0; i < step->list.count; i++) /* what is sorted comes late, wherever it is listed */
        blends_follow |= draws[i].sorted && has_own_state(&draws[i]);
    for (size_t i = step->desc.bake ? 0 : step->list.count; i-- > 0 && draws[i].group;) {
        /* A cut-out has to be there before what may blend over it, so it is then only tested. */
        if (draws[i].by_coverage && output_is_lit(draws[i].output) && (awaited || blends_follow)) {
            draws[i].by_coverage = false;
            draws[i].blend = BLEND_REPLACE;
        }
        blends_follow |= draws[i].shader && draws[i].translucent;
        settle_draw(step->plan, &draws[i], awaited);
        draws[i].phase = awaited ? PHASE_FIRST : draws[i].phase;
        awaited |= has_own_state(&draws[i]);
        first = draws[i].layered ? draws[i].group : first;
        last = last ? last : first;
    }
    bool one_pane = step->desc.built_in && first && first == last && is_flat(first);
    for (size_t i = 0; i < step->list.count; i++) {
        draws[i].layered &= !one_pane;
        draws[i].centre = draws[i].sorted ? centre_of(draws[i].mesh) : glms_vec3_zero();
    }
}
