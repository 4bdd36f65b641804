/* A shader with its macros, uniforms and textures. glshot's own are put in the same terms as a scene's. */
#pragma once

#include "glsl/request.h"
#include "scene/objects/entry.h"

#define EFFECT_SHADERS GLSL_OWN_SHADERS

/* To build one, set `arena` and the shader, zero the rest, and add to it with the calls below. Names are not copied. */
struct effect {
    struct shader shader;
    struct entries defines, uniforms, textures;
    struct arena *arena;
    size_t other_samplers; /* that its shader has, besides those of `textures` */
};

void effect_define(struct effect *effect, const char *name, const char *text);
void effect_define_if(struct effect *effect, const char *name, bool wanted);
void effect_set_floats(struct effect *effect, const char *name, const float *values, size_t count);
void effect_set_number(struct effect *effect, const char *name, double value);
void effect_set_texture(struct effect *effect, const char *name, struct texture texture);

/* The colour or depth that one of glshot's own steps draws, clamped at its edges. */
struct texture effect_step_texture(const char *step, bool depth);
