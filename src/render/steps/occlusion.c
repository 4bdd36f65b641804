/* --occlusion: a volume that says how much of the environment each surface cannot see. It is worked out in the scene's
 * own space, so it holds for every angle, window and camera, and only movement makes it run again. */
#include <stdlib.h>

#include "render/material/lighting.h"
#include "render/occlusion/volume.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"

struct baker {
    const struct setup *setup;
    struct grid grid; /* of the last volume */
};

/* It "sees" the scene in cells. */
static struct viewpoint place_grid(const void *data, const struct builtin_state *state, int face)
{
    (void)state, (void)face;
    return (struct viewpoint){grid_matrix(&((const struct baker *)data)->grid), glms_mat4_identity()};
}

static struct gpu_texture *bake(struct scene_cache *cache, const struct step *step, void *data, struct error *err)
{
    struct baker *baker = data;
    struct arena arena = {0};
    struct occluder *occluders = arena_zeroed(&arena, step->draw_count, sizeof *occluders);
    for (size_t i = 0; i < step->draw_count; i++) {
        const struct draw *draw = &step->draws[i];
        occluders[i] = (struct occluder){&draw->instance->pose.parts[draw->part],
                                         material_use_of(baker->setup, draw->instance->given, draw->part)};
    }
    baker->grid = surfels_choose_grid(occluders, step->draw_count);
    struct surfels surfels = surfels_make(occluders, step->draw_count, &baker->grid, cache->assets);
    struct gpu_texture_desc desc = {GPU_3D, .images = volume_bake(&surfels, &baker->grid, &arena),
                                    .count = (size_t)baker->grid.size[2] * VOLUME_SLABS, .top_down = true};
    free(surfels.items);
    struct gpu_texture *texture = gpu_texture_create(cache->device->gpu, &desc, err);
    arena_finish(&arena);
    return texture;
}

/* How bright the environment is in each bin. Only this changes as the scene turns under it. */
static bool add_bin_light(struct plan *plan, struct error *err)
{
    static const struct step_desc desc = {STEP_BIN_LIGHT, true,
                                          .target = {.size = {VOLUME_SLABS, 1}, .format = FORMAT_RGBA32F, .samples = 1},
                                          .reruns = AFTER_ANY_FRAME_CHANGE};
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "bin_light.frag", .arena = &plan->arena};
    lighting_add_environment(&effect, plan);
    return plan_add_quad(plan, plan_add_step(plan, &desc), &effect, BLEND_REPLACE, err);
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
    struct baker baker = {setup};
    struct step_desc desc = {STEP_OCCLUSION, true, .camera = {place_grid, .unturned = true},
                             .data = ARENA_CLONE(&plan->arena, baker), .bake = bake};
    struct step *step = plan_add_step(plan, &desc);
    for (size_t i = 0; i < setup->objects.count; i++) {
        const struct setup_object *given = &setup->objects.items[i];
        const struct object *object = given->object;
        if (object_is_fullscreen(object))
            continue;
        if (object->shader.stages[STAGE_VERTEX]) {
            warnings_note(&plan->warnings, WARNING_APPROXIMATED, object->place,
                          "give it only a fragment shader, or turn occlusion off",
                          "occlusion cannot see where a vertex shader puts this object, so it shades no other");
            continue;
        }
        step->desc.reruns |= object_moves(object, &given->moment) ? AFTER(CHANGE_TIME) : 0;
        for (size_t part = 0; part < object->model->part_count; part++)
            plan_add_draw(plan, step, given, part);
    }
    return add_bin_light(plan, err);
}
