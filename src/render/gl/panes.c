#include "render/gl/panes.h"

#include <stdlib.h>

enum { FEWEST_LAYERED = 16, MOST_TRIANGLES = 1000 };

/* A zero `normal` becomes that of the first triangle. */
static bool is_parallel(const struct posed_part *part, vec3s *normal, struct arena *arena)
{
    const uint32_t *corners = NULL;
    bool parallel = mesh_has_surface(part->mesh) && part->mesh->points;
    for (size_t i = parallel ? mesh_triangles(part->mesh, arena, &corners) : 0; parallel && i-- > 0;) {
        vec3s at[3];
        for (size_t c = 0; c < 3; c++)
            at[c] = glms_mat4_mulv3(part->transform, vec3_at(part->mesh->points, corners[3 * i + c]), 0);
        vec3s own = vec3_unit(glms_vec3_cross(glms_vec3_sub(at[1], at[0]), glms_vec3_sub(at[2], at[0])));
        *normal = glms_vec3_eq(*normal, 0) ? own : *normal;
        parallel = glms_vec3_norm(glms_vec3_cross(*normal, own)) < 1e-6F;
    }
    return parallel;
}

/* `layered` has a flag for each group. */
static bool are_stacked(const struct instances *instances, const bool *layered)
{
    struct arena arena = {0};
    struct pose pose = {0};
    vec3s normal = {0};
    size_t count = 0;
    bool stacked = true;
    for (size_t i = 0, posed = 0; stacked && i < instances->count; i++) {
        const struct instance *each = &instances->items[i];
        const struct setup_object *given = &instances->objects.items[each->object];
        if (!layered[each->group])
            continue;
        pose = pose.parts && posed == each->object ? pose : moment_points(given->object, &given->moment, &arena);
        posed = each->object;
        count += mesh_triangle_count(pose.parts[each->part].mesh);
        stacked = object_is_plain(given->object) && !given->object->matrix &&
                  !object_moves(given->object, &given->moment) && is_parallel(&pose.parts[each->part], &normal, &arena);
    }
    arena_finish(&arena);
    return stacked && count >= FEWEST_LAYERED;
}

bool panes_are_stacked(const struct plan *plan)
{
    const struct instances *instances = plan->instances;
    size_t triangles = 0;
    for (size_t i = 0; i < instances->group_count; i++)
        triangles += instances->groups[i].count * mesh_triangle_count(&instances->groups[i].use.surface->mesh);
    if (triangles > MOST_TRIANGLES)
        return false;
    bool *layered = memory_zeroed(instances->group_count, sizeof *layered);
    for (struct step **step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (size_t i = 0; (*step)->list.instances == instances && i < (*step)->list.count; i++)
            if ((*step)->list.draws[i].layered)
                layered[(*step)->list.draws[i].group - instances->groups] = true;
    bool stacked = are_stacked(instances, layered);
    free(layered);
    return stacked;
}
