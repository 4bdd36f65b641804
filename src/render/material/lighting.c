#include "render/material/lighting.h"

static mat4s to_environment(const struct builtin_state *state)
{
    return state->lighting->to_environment;
}

/* Its w is 1 for a position, and 0 for the direction towards the light. */
static mat4s light_position(const struct builtin_state *state)
{
    const struct light *light = &state->lighting->lights[state->element];
    return (mat4s){.col = {light->kind == LIGHT_DIRECTIONAL ? glms_vec4(glms_vec3_negate(light->direction), 0)
                                                            : glms_vec4(light->position, 1)}};
}

static mat4s light_direction(const struct builtin_state *state)
{
    return (mat4s){.col = {glms_vec4(state->lighting->lights[state->element].direction, 0)}};
}

static mat4s light_colour(const struct builtin_state *state)
{
    const struct light *light = &state->lighting->lights[state->element];
    return (mat4s){.col = {glms_vec4(glms_vec3_scale(vec3_at(light->color, 0), (float)light->intensity), 0)}};
}

static mat4s scene_radius(const struct builtin_state *state)
{
    return builtin_vector(state->extent->radius, 0, 0, 0);
}

const struct builtin lighting_builtins[] = {
    {"glshot_environmentMatrix", to_environment, true, true},
    {"glshot_lightPositions", light_position, false, true},
    {"glshot_lightDirections", light_direction, false, true},
    {"glshot_lightColors", light_colour, false, true},
    {"glshot_sceneRadius", scene_radius},
    {0},
};

void lighting_add_tone_map(struct effect *effect, const struct view *view, bool linear)
{
    static const char *const macros[] = {"TONE_MAP_NEUTRAL", "TONE_MAP_ACES", "TONE_MAP_AGX", "TONE_MAP_NONE"};
    effect_define_if(effect, macros[view->tone_map], true);
    effect_define_if(effect, "LINEAR_OUTPUT", linear);
    effect_set_number(effect, "u_exposure", exp2(view->exposure));
}

void lighting_add_environment(struct effect *effect, const struct view *view)
{
    if (view->environment.kind == ENVIRONMENT_NONE)
        return;
    effect_define_if(effect, "ENVIRONMENT", true);
    effect_define_if(effect, "GREY_ENVIRONMENT", view->environment.kind == ENVIRONMENT_STUDIO);
    effect_set_texture(effect, "u_prefiltered", effect_step_texture(STEP_PREFILTERED, false));
}

void lighting_add_occlusion(struct effect *effect, const struct step *step)
{
    if (!plan_find_earlier(step, STEP_OCCLUSION))
        return;
    effect_define_if(effect, "OCCLUSION", true);
    effect_set_texture(effect, "u_binLight", effect_step_texture(STEP_BIN_LIGHT, false));
    effect_set_texture(effect, "u_occlusionVolume", effect_step_texture(STEP_OCCLUSION, false));
}

int lighting_shadow_tiles(const struct light *light)
{
    return !light->shadows ? 0 : light->kind == LIGHT_DIRECTIONAL ? 1 : CUBE_FACES;
}

static void add_shadows(struct effect *effect, const struct setup *setup, const struct step *maps)
{
    float first_tiles[SETUP_MAX_LIGHTS];
    size_t count = 0;
    int tiles = 0;
    for (size_t i = 0; i < setup->light_count; i++) {
        first_tiles[i] = setup->lights[i].light.shadows ? (float)tiles : -1;
        tiles += lighting_shadow_tiles(&setup->lights[i].light);
        count = setup->lights[i].light.shadows ? i + 1 : count;
    }
    effect_define(effect, "SHADOWS", text_format(effect->arena, "%zu", count));
    effect_set_floats(effect, "u_shadowTiles", first_tiles, count);
    effect_set_number(effect, "u_shadowColumns", maps->desc.target.atlas_columns);
    effect_set_texture(effect, "u_shadowMaps", effect_step_texture(STEP_SHADOW_MAPS, true));
}

void lighting_add_lights(struct effect *effect, const struct step *step)
{
    const struct setup *setup = step->plan->setup;
    vec4s falloffs[SETUP_MAX_LIGHTS];
    bool limited = false;
    if (!setup->light_count)
        return;
    for (size_t i = 0; i < setup->light_count; i++) {
        struct light_falloff falloff = lighting_falloff(&setup->lights[i].light);
        falloffs[i] = (vec4s){{falloff.slope, falloff.offset, falloff.per_range}};
        limited |= falloff.slope > 0 || falloff.per_range > 0;
    }
    effect_define(effect, "LIGHTS", text_format(effect->arena, "%zu", setup->light_count));
    effect_define_if(effect, "LIGHT_FALLOFF", limited);
    effect_set_floats(effect, "u_lightFalloffs", (const float *)falloffs, setup->light_count * 4);
    const struct step *maps = plan_find_earlier(step, STEP_SHADOW_MAPS);
    if (maps)
        add_shadows(effect, setup, maps);
}
