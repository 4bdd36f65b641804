/* glshot's own shading, put in the terms in which a scene describes a user's: shader files, defines, uniforms and
 * textures. The shaders are in shaders/glshot. */
#pragma once

#include "scene/scene.h"

struct look {
    struct shader shader;
    struct entries defines, uniforms, textures;
};

/* The passes that the looks below read. A texture means one of them only if it has that very name pointer. */
extern const struct pass look_environment_pass, look_underside_pass, look_topside_pass, look_occlusion_pass;

struct look_context {
    const struct scene *scene;
    const struct view *view;
    struct arena *arena;
};

/* The material that a surface is drawn with, after the object's settings and the view's shading. */
struct material look_resolve_material(const struct view *view, const struct object *object,
                                      const struct surface *surface);

/* Whether the material can let anything show through. */
bool look_is_translucent(const struct material *material, const struct object *object, const struct mesh *mesh);

struct look look_material(const struct look_context *context, const struct object *object,
                          const struct surface *surface, const struct material *material);

/* Each of these covers its target. */
struct look look_environment(const struct look_context *context);
struct look look_backdrop(const struct look_context *context);
struct look look_occlusion(const struct look_context *context);
struct look look_ground(const struct look_context *context);
