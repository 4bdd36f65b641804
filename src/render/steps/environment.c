/* The environment, blurred for each roughness, and as a backdrop. */
#include "render/ibl/lobe_table.h"
#include "render/ibl/prefilter.h"
#include "render/material/lighting.h"
#include "render/steps/steps.h"

static struct gpu_texture_desc texture_of(struct image image, struct arena *arena)
{
    return (struct gpu_texture_desc){.images = ARENA_CLONE(arena, image), .count = 1, .top_down = true};
}

static struct gpu_texture_desc bake_lobe_table(const struct step *step, const struct posed_instance *instances,
                                               size_t count, struct arena *arena)
{
    (void)step, (void)instances, (void)count;
    return texture_of(lobe_table_make(arena), arena);
}

static struct gpu_texture_desc bake_bands(const struct step *step, const struct posed_instance *instances, size_t count,
                                          struct arena *arena)
{
    (void)instances, (void)count;
    return texture_of(prefilter_convolve(step->desc.data, arena), arena);
}

/* Goldens of version 1 were lit the classic way, which loses some of a small sun. So `auto` leaves it only where no
 * golden can be at stake, or where the sun is nearly all the light and the picture would be plainly wrong. */
static bool is_accurate(const struct view *view, const struct power_map *power)
{
    bool other_settings = view->light_frame != LIGHT_FRAME_VIEW || view->environment_rotation != 0 || view->occlusion;
    if (view->lighting != LIGHTING_AUTO)
        return view->lighting == LIGHTING_ACCURATE;
    return view->tone_map != TONE_MAP_NEUTRAL || (power && prefilter_sun_share(power) > (other_settings ? 0.2 : 0.75));
}

bool environment_add_steps(struct plan *plan, struct error *err)
{
    const struct view *view = &plan->setup->view;
    bool has_image = view->environment.kind == ENVIRONMENT_IMAGE;
    bool on_cpu = has_image && !view->environment.texture->pass && view->lighting != LIGHTING_CLASSIC;
    struct power_map *power = on_cpu ? arena_zeroed(&plan->arena, 1, sizeof *power) : NULL;
    if (power && (!assets_check_texture(plan->cache->assets, view->environment.texture, err) ||
                  !prefilter_gather(power, view->environment.texture, plan->cache->assets, err)))
        return false;
    plan_add_builtins(plan, lighting_builtins);
    bool accurate = is_accurate(view, power);
    if (accurate)
        plan_add_step(plan, &(struct step_desc){STEP_LOBE_TABLE, true, .bake = bake_lobe_table});
    if (accurate && power)
        plan_add_step(plan, &(struct step_desc){STEP_PREFILTERED, true, .bake = bake_bands, .data = power});
    if (!has_image || (accurate && power))
        return true;
    static const struct step_desc classic = {STEP_PREFILTERED, true,
                                             .target = {.size = {PREFILTER_COLUMNS, PREFILTER_ROWS * PREFILTER_BANDS},
                                                        .format = FORMAT_RGBA16F,
                                                        .samples = 1}};
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "prefilter.frag", .arena = &plan->arena};
    effect_set_texture(&effect, "u_environment", lighting_environment_map(view));
    return plan_add_quad(plan, plan_add_step(plan, &classic), &effect, BLEND_REPLACE, DEPTH_OFF, err);
}

bool environment_add_backdrop(struct plan *plan, struct step *step, bool linear, struct error *err)
{
    if (!plan->setup->view.background.environment)
        return true;
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "backdrop.frag", .arena = &plan->arena};
    lighting_add_tone_map(&effect, &plan->setup->view, linear);
    lighting_add_environment(&effect, &plan->setup->view);
    return plan_add_quad(plan, step, &effect, BLEND_REPLACE, DEPTH_OFF, err);
}
