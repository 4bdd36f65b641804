/* What glass shows: the picture's objects in linear light, without the nearest glass or anything in front of it.
 * Further glass is blended in as thin layers. A plain background is there as a colour with alpha 0, and white stands
 * for what is transparent, so that the layers can tint it and transmission.glsl can still tell it apart. */
#include "render/material/lighting.h"
#include "render/material/shading.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"

#define STEP_OWN_SHADERS "ownShaders"

/* These are read at any point of the picture, so they cannot be tiled. Memory bounds them in a poster. */
enum { LONGEST_SIDE = 3072 };

struct census {
    size_t glass, own_shaders;
    bool two_walls; /* some glass is thin, and shows its far side */
    bool bends;     /* some shows what is behind other pixels than its own */
};

static struct step *add_step(struct plan *plan, const char *name, enum pixel_format format, int samples,
                             enum step_use use)
{
    struct step_desc desc = {
        name, true,
        .target = {SIZE_OF_PICTURE, .scale = 1, .longest_side = LONGEST_SIDE, .format = format, .samples = samples},
        .reruns = AFTER_ANY_FRAME_CHANGE, .use = use};
    return plan_add_step(plan, &desc);
}

static bool is_glass(const struct instance_group *group)
{
    return !object_has_own_shader(group->given->object) && material_is_glass(&group->use);
}

static struct census count_parts(const struct instances *instances)
{
    struct census census = {0};
    for (size_t i = 0; i < instances->count; i++) {
        const struct instance_group *group = &instances->groups[instances->items[i].group];
        const struct material *material = &group->use.material;
        census.own_shaders += object_has_own_shader(group->given->object);
        if (!is_glass(group))
            continue;
        census.glass++;
        census.two_walls |= material->double_sided && material->thickness == 0;
        census.bends |= material->thickness != 0 || material->roughness > 0 || material->specular_glossiness;
    }
    return census;
}

static bool add_nearest_glass(struct plan *plan, struct error *err)
{
    struct step *step = add_step(plan, STEP_GLASS_DEPTH, FORMAT_RGBA8, 1, USE_DEPTH);
    for (size_t i = 0; i < plan->instances->group_count; i++)
        if (is_glass(&plan->instances->groups[i]) &&
            !objects_add_group(step, plan->instances, i, (struct draw_style){OUTPUT_OPACITY, .solid = true}, err))
            return false;
    return true;
}

/* Users' shaders write colours for display, so they get a step of their own, which is turned into light afterwards. */
static bool add_own_shaders(struct plan *plan, struct error *err)
{
    struct step *step = add_step(plan, STEP_OWN_SHADERS, FORMAT_RGBA8, 0, USE_OTHER);
    for (size_t i = 0; i < plan->instances->group_count; i++)
        if (object_has_own_shader(plan->instances->groups[i].given->object) &&
            !objects_add_group(step, plan->instances, i, (struct draw_style){OUTPUT_DISPLAY}, err))
            return false;
    return true;
}

static bool add_as_light(struct plan *plan, struct step *step, struct error *err)
{
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "as_light.frag", .arena = &plan->arena};
    lighting_add_tone_map(&effect, &plan->setup->view, true);
    effect_define_if(&effect, "KEEP_VALUES", plan->outputs.colour_format == IMAGE_FLOAT);
    effect_set_texture(&effect, "u_drawn", effect_step_texture(STEP_OWN_SHADERS, false));
    effect_set_texture(&effect, "u_drawnDepth", effect_step_texture(STEP_OWN_SHADERS, true));
    effect_set_texture(&effect, "u_glassDepth", effect_step_texture(STEP_GLASS_DEPTH, true));
    return plan_add_quad(plan, step, &effect, BLEND_ALPHA, DEPTH_WRITE, err);
}

bool glass_add_steps(struct plan *plan, struct error *err)
{
    struct census census = count_parts(plan->instances);
    if (!census.glass)
        return true;
    if (!add_nearest_glass(plan, err) || (census.own_shaders && !add_own_shaders(plan, err)))
        return false;
    struct step *step =
        add_step(plan, STEP_BEHIND_GLASS, FORMAT_RGBA16F, 0, census.bends ? USE_WHOLE : USE_UNDER_DEPTH);
    vec4s background = view_linear_background(&plan->setup->view);
    step->desc.target.clear = glms_vec4(glms_vec3_adds(glms_vec3(background), 1 - background.w), 0);
    if (!environment_add_backdrop(plan, step, true, err) || !ground_shadow_add_ground(plan, step, true, err) ||
        (census.own_shaders && !add_as_light(plan, step, err)))
        return false;
    bool layers = census.glass > 1 || census.two_walls;
    for (size_t i = 0; i < plan->instances->group_count; i++) {
        const struct instance_group *group = &plan->instances->groups[i];
        bool glass = is_glass(group);
        if (object_has_own_shader(group->given->object) || (glass && !layers))
            continue;
        if ((glass && !objects_add_group(step, plan->instances, i, (struct draw_style){OUTPUT_TINT}, err)) ||
            !objects_add_group(step, plan->instances, i, (struct draw_style){OUTPUT_BEHIND_GLASS}, err))
            return false;
    }
    return true;
}
