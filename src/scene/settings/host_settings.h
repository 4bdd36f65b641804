/* What a shader's host decides before anything is drawn. */
#pragma once

#include "glsl/recognise.h"
#include "scene/scene.h"

/* Shaders that were recognised, so that each is read once for a setup. A zeroed one is ready. */
struct known_shaders {
    struct map by_request;
};

void known_shaders_finish(struct known_shaders *known);

/* A zeroed result stands for a built-in shader, or for one whose fault is left to be found when it is compiled. */
struct glsl_recognition host_settings_recognise(struct scene *scene, const struct object *object,
                                                const struct view *view, struct known_shaders *known);

/* Gives an image or a pass the host's orientation, alpha and default sampling. */
void host_settings_adapt_texture(const struct dialect *dialect, struct texture *texture);
