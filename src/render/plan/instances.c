#include "render/plan/instances.h"

#include <string.h>

#include "base/map.h"
#include "render/material/maps.h"

/* All but its pose and its model that says how an object is drawn, and where that is written, for warnings. */
static struct digest digest_appearance(const struct setup_object *given)
{
    const struct object *object = given->object;
    if (!object_is_plain(object))
        return digest_of(&given, sizeof(void *));
    const int culling[] = {object_gives(object, OBJECT_CULL), object->cull};
    struct digest digest = digest_add(view_digest(&given->view, true), culling, sizeof culling);
    return digest_add(digest, &object->material, sizeof object->material);
}

/* Whether a user's shader reads tangents is known only once it is linked, which is too late for joints and morphs. So
 * it gets them in any case, on the vertices that it has. */
static struct material_use use_of(const struct setup_object *given, size_t part, struct scene_cache *cache,
                                  struct arena *arena)
{
    struct material_use use = material_use_of(given, part);
    if (!object_has_own_shader(use.object))
        maps_heed_files(&use.material, cache->assets, arena);
    const struct surface *surface = use.surface;
    bool needed = material_needs_tangents(&use);
    bool deforms = object_has_own_shader(use.object) && (surface->influence_count || surface->target_count);
    if (!(needed || deforms) || material_has_attribute(&use, ATTRIBUTE_TANGENT))
        return use;
    struct tangent_space space = needed ? material_tangent_space(&use) : tangents_plain_space(true);
    if (tangents_are_possible(&surface->mesh, &space))
        use.surface = scene_cache_surface_with_tangents(cache, surface, &space);
    return use;
}

static const struct model *with_surfaces(const struct model *model, const struct instance *instances,
                                         const struct instance_group *groups, struct arena *arena)
{
    struct part *parts = NULL;
    for (size_t i = 0; groups && i < model->part_count; i++) {
        const struct surface *surface = groups[instances[i].group].use.surface;
        if (surface == model->parts[i].surface)
            continue;
        parts = parts ? parts : arena_copy(arena, model->parts, model->part_count, sizeof *parts);
        parts[i].surface = surface;
    }
    if (!parts)
        return model;
    struct model *copy = ARENA_CLONE(arena, *model);
    copy->parts = parts;
    return copy;
}

const struct instances *instances_make(const struct setup *setup, struct setup_objects objects,
                                       struct scene_cache *cache, struct arena *arena)
{
    struct instances made = {objects};
    for (size_t i = 0; i < objects.count; i++)
        made.count += objects.items[i].object->model->part_count;
    struct instance *next = arena_zeroed(arena, made.count, sizeof *next);
    const struct model **models = arena_zeroed(arena, objects.count, sizeof(void *));
    made.items = next;
    made.models = models;

    struct instance_group *groups = NULL;
    struct map firsts = {0}; /* of each group, by its key */
    for (uint32_t i = 0; i < objects.count; i++) {
        const struct setup_object *given = &objects.items[i];
        const struct model *model = given->object->model;
        struct {
            struct digest appearance;
            const struct surface *surface;
        } key = {digest_appearance(given)};
        for (uint32_t part = 0; part < model->part_count; part++, next++) {
            key.surface = model->parts[part].surface;
            void **slot = map_slot(&firsts, &key, sizeof key);
            if (!*slot) {
                next->group = (uint32_t)made.group_count;
                *ARRAY_PUSH(groups, made.group_count) =
                    (struct instance_group){given, use_of(given, part, cache, arena), part};
                *slot = next;
            }
            size_t id = objects.items == setup->objects.items ? setup_id_of(setup, given, part) : 0;
            *next = (struct instance){((const struct instance *)*slot)->group, i, part, (uint32_t)id};
        }
        models[i] = with_surfaces(model, next - model->part_count, groups, arena);
    }
    map_finish(&firsts, NULL);
    for (size_t i = 0; groups && i < made.count; i++)
        groups[made.items[i].group].count++;
    struct seen_search search = {cache->assets, arena};
    for (size_t i = 0; i < made.group_count; i++)
        groups[i].seen = seen_find(&search, &groups[i].use);
    made.groups = arena_adopt(arena, groups);
    return ARENA_CLONE(arena, made);
}
