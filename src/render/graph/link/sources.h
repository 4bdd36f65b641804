/* Each finds where one kind of a program's variables get their values. */
#pragma once

#include "render/graph/graph.h"

bool link_uniforms(struct graph *graph, struct graph_step *step, struct graph_draw *draw, struct error *err);
bool link_attributes(struct graph *graph, struct graph_step *step, struct graph_draw *draw, struct error *err);

bool link_image(struct graph *graph, struct graph_step *step, struct graph_draw *draw, const struct gpu_variable *image,
                struct uniform_source *source, struct error *err);
bool link_storage(struct graph *graph, struct graph_step *step, struct graph_draw *draw, struct error *err);

/* Leaves a zeroed use empty if no pass feeds the image. */
bool link_find_image(struct graph *graph, struct graph_step *step, const struct graph_draw *draw,
                     const struct gpu_variable *image, struct texture_use *use, struct error *err);

/* For an attribute that the object feeds from a buffer. It leaves any other's feed empty. */
bool link_buffer_feed(struct graph *graph, struct graph_step *step, const struct graph_draw *draw,
                      const struct gpu_variable *attribute, struct gpu_feed *feed, struct error *err);

/* Before any draw is linked: uploads the scene's buffers. After all are: a step's inputs gain those that write them. */
bool link_storage_begin(struct graph *graph, struct error *err);
void link_storage_end(struct graph *graph);

/* Fails if the step needs blending that the driver lacks. It comes after the draws are linked. */
bool link_blending(struct graph *graph, struct graph_step *step, struct error *err);

/* Compiles a step's shaders, settles its target's formats, and checks that these suit each other and the driver. */
bool link_target(struct graph *graph, struct graph_step *step, struct error *err);

/* Comes first for each draw. */
void link_instrumentation(struct graph *graph, const struct graph_step *step, struct graph_draw *draw);

/* The values of GLSL_INSTRUMENTATION, and those of a uniform that nothing sets. */
const double *link_instrumentation_sites(struct graph *graph, const struct graph_draw *draw);
const double *link_unset_values(struct graph *graph, const struct graph_draw *draw, const struct gpu_variable *uniform);

/* A variable's name without its member or index. */
const char *link_first_word(struct arena *arena, const char *name);

/* Where the shader declares a variable, for messages. */
struct place link_place(const struct graph_draw *draw, const char *name, struct arena *arena);

/* The standard attributes' names, ended by NULL. */
extern const char *const link_attribute_names[];

/* What a shader gets from a target of this format, and what goes before `sampler2D`, `image2D` or `vec4` for that. */
enum gpu_texel link_texel(enum pixel_format format);
const char *link_texel_prefix(enum gpu_texel texel);
