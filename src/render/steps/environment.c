/* The environment, blurred for each roughness, and as a backdrop. */
#include "render/cache/texture_images.h"
#include "render/ibl/prefilter.h"
#include "render/ibl/studio.h"
#include "render/material/lighting.h"
#include "render/steps/steps.h"

static struct gpu_texture_desc texture_of(struct image levels, struct arena *arena)
{
    return (struct gpu_texture_desc){GPU_2D, GPU_TEXEL_RGB9_E5, ARENA_CLONE(arena, levels), 1, .top_down = true};
}

static bool bake_studio(const struct bake_input *input, struct gpu_texture_desc *out, struct error *err)
{
    (void)err;
    *out = texture_of(studio_prefiltered(), input->arena);
    return true;
}

static struct gpu_texture_desc prefilter(struct panorama panorama, struct arena *arena)
{
    struct prefiltered prefiltered = prefilter_convolve(&panorama, arena);
    return texture_of(prefilter_pack(&prefiltered, arena), arena);
}

static bool bake_image(const struct bake_input *input, struct gpu_texture_desc *out, struct error *err)
{
    const struct plan *plan = input->step->plan;
    const struct texture *texture = plan->setup->view.environment.texture;
    struct panorama panorama;
    if (!texture_images_panorama(plan->cache->assets, texture, &panorama, input->arena, err))
        return false;
    *out = prefilter(panorama, input->arena);
    return true;
}

static bool bake_pass(const struct bake_input *input, struct gpu_texture_desc *out, struct error *err)
{
    (void)err;
    *out = prefilter(panorama_from_images(&input->drawn, 1, input->arena), input->arena);
    return true;
}

bool environment_add_steps(struct plan *plan, struct error *err)
{
    const struct environment *environment = &plan->setup->view.environment;
    const struct texture *texture = environment->texture;
    plan_add_builtins(plan, lighting_builtins);
    if (environment->kind == ENVIRONMENT_NONE || (texture && texture->pass))
        return true;
    if (texture && !texture_images_check_environment(plan->cache->assets, texture, err))
        return false;
    struct digest key = digest_add_text((struct digest){0}, STEP_PREFILTERED);
    for (size_t i = 0; texture && i < texture->bitmap_count; i++) {
        const struct bitmap_facts *facts = assets_facts(plan->cache->assets, &texture->bitmaps[i], texture->place, err);
        key = digest_add(key, &facts->digest, sizeof facts->digest);
    }
    plan_add_step(
        plan, &(struct step_desc){STEP_PREFILTERED, true, .bake = texture ? bake_image : bake_studio, .bake_key = key});
    return true;
}

static void set_cube_map(struct effect *effect, const struct texture *given)
{
    struct texture texture = *given;
    texture.sampling = (struct sampling){.mipmaps = true};
    texture.srgb = true;
    effect_set_texture(effect, "u_environment", texture);
}

bool environment_add_steps_for_pass(struct plan *plan, struct error *err)
{
    const struct view *view = &plan->setup->view;
    if (!view->environment.texture || !view->environment.texture->pass)
        return true;
    static const struct step_desc desc = {"panorama", true,
                                          .target = {.size = {512, 256}, .format = FORMAT_RGBA32F, .samples = 1}};
    struct step *panorama = plan_add_step(plan, &desc);
    plan_add_step(plan, &(struct step_desc){STEP_PREFILTERED, true, .bake = bake_pass, .bake_source = panorama});
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "panorama.frag", .arena = &plan->arena};
    set_cube_map(&effect, view->environment.texture);
    return plan_add_quad(plan, panorama, &effect, BLEND_REPLACE, DEPTH_OFF, err);
}

bool environment_add_backdrop(struct plan *plan, struct step *step, bool linear, struct error *err)
{
    const struct view *view = &plan->setup->view;
    if (!view->background.environment)
        return true;
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "backdrop.frag", .arena = &plan->arena};
    lighting_add_tone_map(&effect, view, linear);
    effect_define_if(&effect, "CUBE_MAP", view->environment.texture);
    if (view->environment.texture)
        set_cube_map(&effect, view->environment.texture);
    else
        lighting_add_environment(&effect, view);
    return plan_add_quad(plan, step, &effect, BLEND_REPLACE, DEPTH_OFF, err);
}
