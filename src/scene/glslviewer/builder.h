/* The passes of one shader for glslViewer, while they are being made. */
#pragma once

#include "scene/glslviewer/context.h"
#include "scene/glslviewer/shader.h"

#define VIEWER_SHADERS GLSL_OWN_SHADERS "glslviewer/"

struct viewer_objects {
    struct setup_object *items;
    size_t count;
};

struct viewer_builder {
    const struct glslviewer_setup *setup;
    struct arena *arena;
    const struct viewer_shader *shader;
    const struct setup_object *first; /* new objects take its shader and its settings */
    const struct model *quad;
    struct {
        struct pass *items;
        size_t count;
    } passes;
    struct {
        struct viewer_objects *items;
        size_t count;
    } lists;                                  /* for each of those */
    struct entries inputs, defines, uniforms; /* that every object gets, unless it has others of those names */
};

/* Adds to a list, unless it has that name. */
void viewer_put(struct viewer_builder *builder, struct entries *list, struct entry entry);
void viewer_define(struct viewer_builder *builder, struct setup_object *given, const char *macro, const char *text);
void viewer_set(struct viewer_builder *builder, struct setup_object *given, const char *uniform, double value);

/* Gives the object a copy of its `struct object`, to change. */
struct object *viewer_edit(struct viewer_builder *builder, struct setup_object *given);

/* A new object with the shader and this model, which has the default pose and state. */
struct setup_object viewer_object(struct viewer_builder *builder, const struct model *model);

/* One that covers its target, and writes all four channels as they are. It has the shader with a macro defined. */
struct setup_object viewer_cover(struct viewer_builder *builder, const char *macro);

/* Puts one of glshot's fragment shaders in place of the object's. */
void viewer_replace_fragment(struct viewer_builder *builder, struct setup_object *given, const char *path);

/* Adds a pass of floats at the picture's size. The pointer lasts until the next is added. */
struct pass *viewer_add_pass(struct viewer_builder *builder, const char *name, struct viewer_objects objects);
struct pass *viewer_add_cover(struct viewer_builder *builder, const char *name, struct setup_object cover,
                              struct viewer_size size);

struct entry viewer_input(struct viewer_builder *builder, const char *sampler, struct texture texture);

/* Lets every object read a pass through the sampler of the same name. */
void viewer_share(struct viewer_builder *builder, const char *name, struct sampling sampling);

/* Defines a macro for every object, unless the shader's own files do. */
void viewer_offer_macro(struct viewer_builder *builder, const char *macro, const char *text);
