/* The light that falls on the built-in material, as an effect's macros and uniforms. */
#pragma once

#include "render/plan/plan.h"

/* glshot's own steps that light may come from. It does if they run earlier. */
#define STEP_PREFILTERED "prefiltered"
#define STEP_OCCLUSION "occlusion"
#define STEP_BIN_LIGHT "binLight"
#define STEP_SHADOW_MAPS "shadowMaps"

/* What the effects below need of each frame. */
extern const struct builtin lighting_builtins[];

/* For tone_map.glsl. With `linear`, it leaves light as it is. */
void lighting_add_tone_map(struct effect *effect, const struct view *view, bool linear);

/* For environment.glsl, incoming.glsl and lights.glsl. */
void lighting_add_environment(struct effect *effect, const struct view *view);
void lighting_add_occlusion(struct effect *effect, const struct step *step);
void lighting_add_lights(struct effect *effect, const struct step *step);

/* The tiles of the shadow atlas that a light takes. */
int lighting_shadow_tiles(const struct light *light);
