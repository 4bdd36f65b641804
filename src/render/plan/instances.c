#include "render/plan/instances.h"

#include <string.h>

#include "base/map.h"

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

const struct instances *instances_make(const struct setup *setup, struct setup_objects objects, struct arena *arena)
{
    struct instances made = {objects};
    for (size_t i = 0; i < objects.count; i++)
        made.count += objects.items[i].object->model->part_count;
    struct instance *next = arena_zeroed(arena, made.count, sizeof *next);
    made.items = next;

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
                *ARRAY_PUSH(groups, made.group_count) = (struct instance_group){given, material_use_of(given, part)};
                *slot = next;
            }
            size_t id = objects.items == setup->objects.items ? setup_id_of(setup, given, part) : 0;
            *next = (struct instance){((const struct instance *)*slot)->group, i, part, (uint32_t)id};
        }
    }
    map_finish(&firsts, NULL);
    for (size_t i = 0; groups && i < made.count; i++)
        groups[made.items[i].group].count++;
    made.groups = arena_adopt(arena, groups);
    return ARENA_CLONE(arena, made);
}
