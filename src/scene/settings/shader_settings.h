/* The view's settings for shaders: how each is read, and what it does to an object. */
#pragma once

#include "glsl/dialect.h"
#include "scene/scene.h"

/* Gives the object as the view's mesh, bind, glsl, host and prelude change it; NULL on failure. A mesh is loaded into
 * the scene, once. With `in_picture`, the object is not a pass's. */
const struct object *shader_settings_apply(struct scene *scene, const struct object *object, bool in_picture,
                                           const struct view *view, struct arena *arena, struct error *err);

/* Leaves in the view the textures that the object's shader gets: its own over the package's inputs, sampled as it says.
 * The dialect is optional. */
void shader_settings_choose_textures(const struct scene *scene, const struct object *object,
                                     const struct dialect *dialect, struct view *view, struct arena *arena);

/* Of the picture that the scene's chain filters. */
bool shader_settings_source_size(struct scene *scene, const struct view *request, struct size *out, struct error *err);

/* If the resolution is `source`, gives the request that of the first texture. A chain that has none gets its own. */
bool shader_settings_find_size(struct scene *scene, struct view *request, struct error *err);
