/* What glass shows: the picture's objects in linear light, without the nearest glass or anything in front of it.
 * Further glass is blended in as thin layers. A plain background is there as a colour with alpha 0, and white stands
 * for what is transparent, so that the layers can tint it and transmission.glsl can still tell it apart. */
#include "render/material/lighting.h"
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
                             enum deferred_kind deferred)
{
    struct step_desc desc = {
        name, true,
        .target = {SIZE_OF_PICTURE, .scale = 1, .longest_side = LONGEST_SIDE, .format = format, .samples = samples},
        .reruns = AFTER_ANY_FRAME_CHANGE, .deferred = deferred};
    return plan_add_step(plan, &desc);
}

static bool is_glass(const struct plan *plan, const struct setup_object *given, size_t part)
{
    struct material_use use = material_use_of(plan->setup, given, part);
    return !object_has_own_shader(given->object) && material_is_glass(&use);
}

static struct census count_parts(const struct plan *plan)
{
    struct census census = {0};
    for (size_t i = 0; i < plan->setup->objects.count; i++) {
        const struct setup_object *given = &plan->setup->objects.items[i];
        census.own_shaders += object_has_own_shader(given->object);
        for (size_t part = 0; part < given->object->model->part_count; part++) {
            if (!is_glass(plan, given, part))
                continue;
            struct material material = material_use_of(plan->setup, given, part).material;
            census.glass++;
            census.two_walls |= material.double_sided && material.thickness == 0;
            census.bends |= material.thickness != 0 || material.roughness > 0 || material.specular_glossiness;
        }
    }
    return census;
}

static bool add_nearest_glass(struct plan *plan, struct error *err)
{
    struct step *step = add_step(plan, STEP_GLASS_DEPTH, FORMAT_RGBA8, 1, DEFERRED_FRONT);
    for (size_t i = 0; i < plan->setup->objects.count; i++) {
        const struct setup_object *given = &plan->setup->objects.items[i];
        for (size_t part = 0; part < given->object->model->part_count; part++) {
            if (!is_glass(plan, given, part))
                continue;
            struct draw *draw = objects_add_material(plan, step, given, part, OUTPUT_OPACITY, err);
            if (!draw)
                return false;
            objects_make_solid(draw);
        }
    }
    return true;
}

/* Users' shaders write colours for display, so they get a step of their own, which is turned into light afterwards. */
static bool add_own_shaders(struct plan *plan, struct error *err)
{
    struct step *step = add_step(plan, STEP_OWN_SHADERS, FORMAT_RGBA8, 0, DEFERRED_NEVER);
    for (size_t i = 0; i < plan->setup->objects.count; i++) {
        const struct setup_object *given = &plan->setup->objects.items[i];
        if (object_has_own_shader(given->object) &&
            !objects_add_draws(plan, step, (struct setup_objects){given, 1}, OUTPUT_DISPLAY, err))
            return false;
    }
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
    if (!plan_add_quad(plan, step, &effect, BLEND_ALPHA, err))
        return false;
    step->draws[step->draw_count - 1].depth = DEPTH_WRITE;
    return true;
}

bool glass_add_steps(struct plan *plan, struct error *err)
{
    struct census census = count_parts(plan);
    if (!census.glass)
        return true;
    if (!add_nearest_glass(plan, err) || (census.own_shaders && !add_own_shaders(plan, err)))
        return false;
    struct step *step = add_step(plan, STEP_BEHIND_GLASS, plan->deferred ? FORMAT_RGBA32F : FORMAT_RGBA16F, 0,
                                 census.bends ? DEFERRED_WHOLE : DEFERRED_UNDER_FRONT);
    vec4s background = view_linear_background(&plan->setup->view);
    step->desc.target.clear = glms_vec4(glms_vec3_adds(glms_vec3(background), 1 - background.w), 0);
    if (!environment_add_backdrop(plan, step, true, err) || !ground_shadow_add_ground(plan, step, true, err) ||
        (census.own_shaders && !add_as_light(plan, step, err)))
        return false;
    bool layers = census.glass > 1 || census.two_walls;
    for (size_t i = 0; i < plan->setup->objects.count; i++) {
        const struct setup_object *given = &plan->setup->objects.items[i];
        for (size_t part = 0; !object_has_own_shader(given->object) && part < given->object->model->part_count;
             part++) {
            bool glass = is_glass(plan, given, part);
            if ((glass && layers && !objects_add_material(plan, step, given, part, OUTPUT_TINT, err)) ||
                ((layers || !glass) && !objects_add_material(plan, step, given, part, OUTPUT_BEHIND_GLASS, err)))
                return false;
        }
    }
    return true;
}
