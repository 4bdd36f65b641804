/* The parts of a list of objects, in order. Those that differ only in their pose are instances of one group, and a step
 * draws each group with one draw. */
#pragma once

#include "render/cache/scene_cache.h"
#include "render/plan/seen.h"

struct instance_group {
    const struct setup_object *given; /* that of its first instance */
    struct material_use use;
    size_t part; /* of that object's model */
    size_t count;
    struct seen seen;
};

struct instance {
    uint32_t group, object, part; /* indices */
    uint32_t id;                  /* see setup_id_of; 0 in a pass */
};

struct instances {
    struct setup_objects objects;
    const struct model *const *models; /* each object's, with the surfaces that its groups have */
    const struct instance_group *groups;
    size_t group_count;
    const struct instance *items;
    size_t count;
};

/* The objects are the setup's own or those of one of its passes. The result belongs to the arena. */
const struct instances *instances_make(const struct setup *setup, struct setup_objects objects,
                                       struct scene_cache *cache, struct arena *arena);
