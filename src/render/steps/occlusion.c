/* --occlusion: a volume that says how much of the environment each surface cannot see. It is worked out in the scene's
 * own space, so it holds for every angle, window and camera, and only movement makes it run again. */
#include <stdlib.h>

#include "render/material/lighting.h"
#include "render/occlusion/volume.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"

/* It "sees" the scene in the cells of the last volume's grid. */
static struct viewpoint place_grid(const void *data, const struct builtin_state *state, int face)
{
    (void)state, (void)face;
    return (struct viewpoint){grid_matrix(data), glms_mat4_identity()};
}

static bool bake(const struct bake_input *input, struct gpu_texture_desc *out, struct error *err)
{
    (void)err;
    const struct step *step = input->step;
    size_t count = input->count;
    const struct posed_instance *instances = input->instances;
    struct grid *grid = step->desc.data;
    struct occluder *occluders = arena_zeroed(input->arena, count, sizeof *occluders);
    for (size_t i = 0; i < count; i++)
        occluders[i] =
            (struct occluder){instances[i].part, &instances[i].draw->group->use, instances[i].draw->group->seen};
    *grid = surfels_choose_grid(occluders, count);
    struct surfels surfels = surfels_make(occluders, count, grid, step->plan->cache->assets);
    *out = (struct gpu_texture_desc){GPU_3D, .images = volume_bake(&surfels, grid, input->arena),
                                     .count = (size_t)grid->size[2] * VOLUME_SLABS, .top_down = true};
    free(surfels.items);
    return true;
}

/* How bright the environment is in each bin. Only this changes as the scene turns under it. */
static bool add_bin_light(struct plan *plan, struct error *err)
{
    static const struct step_desc desc = {STEP_BIN_LIGHT, true,
                                          .target = {.size = {VOLUME_SLABS, 1}, .format = FORMAT_RGBA32F, .samples = 1},
                                          .reruns = AFTER_ANY_FRAME_CHANGE};
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "bin_light.frag", .arena = &plan->arena};
    lighting_add_environment(&effect, &plan->setup->view);
    return plan_add_quad(plan, plan_add_step(plan, &desc), &effect, BLEND_REPLACE, DEPTH_OFF, err);
}

bool occlusion_add_steps(struct plan *plan, struct error *err)
{
    const struct setup *setup = plan->setup;
    if (!setup->view.occlusion || setup->view.environment.kind == ENVIRONMENT_NONE)
        return true;
    bool received = false;
    for (size_t i = 0; i < setup->objects.count; i++)
        received |= !object_has_own_shader(setup->objects.items[i].object);
    if (!received)
        return true;
    struct step_desc desc = {STEP_OCCLUSION,
                             true,
                             .camera = {place_grid, .unturned = true},
                             .reruns = AFTER(CHANGE_EDIT),
                             .data = arena_zeroed(&plan->arena, 1, sizeof(struct grid)),
                             .bake = bake};
    struct step *step = plan_add_step(plan, &desc);
    for (size_t i = 0; i < setup->objects.count; i++) {
        const struct setup_object *given = &setup->objects.items[i];
        if (!given->object->shader.stages[STAGE_VERTEX] && !object_is_fullscreen(given->object) &&
            object_moves(given->object, &given->moment))
            step->desc.reruns |= AFTER(CHANGE_TIME);
    }
    for (size_t i = 0; i < plan->instances->group_count; i++) {
        const struct object *object = plan->instances->groups[i].given->object;
        if (object_is_fullscreen(object))
            continue;
        if (object->shader.stages[STAGE_VERTEX]) {
            warnings_note(&plan->warnings, WARNING_APPROXIMATED, object->place,
                          "give it only a fragment shader, or turn occlusion off",
                          "occlusion cannot see where a vertex shader puts this object, so it shades no other");
            continue;
        }
        objects_add_group(step, plan->instances, i, (struct draw_style){.material_only = true, .solid = true}, err);
    }
    return add_bin_light(plan, err);
}
