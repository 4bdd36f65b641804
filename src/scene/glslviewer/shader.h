/* Whether a shader is for glslViewer, and what its text asks of it. */
#pragma once

#include "glsl/parse/outline.h"
#include "glsl/parse/source.h"
#include "model/assets.h"
#include "scene/objects/setup_object.h"

enum viewer_match {
    VIEWER_NONE,
    VIEWER_UNIFORMS, /* it has names that others use too, so it gets only their values */
    VIEWER_LIKELY,   /* it has glslViewer's usual names, which glshot shares */
    VIEWER_CERTAIN,
};

/* A pass that a sampler and a macro of the same number ask for, such as u_buffer0 and BUFFER_0. */
struct viewer_numbered {
    enum { VIEWER_BUFFER, VIEWER_DOUBLE_BUFFER, VIEWER_PYRAMID, VIEWER_FLOOD, VIEWER_SCENE_BUFFER } kind;
    const char *sampler, *macro;
};

struct viewer_shader {
    enum viewer_match match;
    const char *text;                 /* of the fragment shader's file, with its comments */
    struct source source;             /* of the fragment and the vertex shader, with their includes */
    struct outline whole;             /* of that */
    struct outline own;               /* without the includes */
    struct viewer_numbered *numbered; /* in the order of drawing */
    size_t numbered_count;
    struct arena arena;
};

/* Fills a zeroed shader from an object that has a fragment shader. A file that cannot be read is left for the compiler
 * to report. The names of its passes belong to `names`. */
void viewer_shader_read(struct viewer_shader *shader, const struct setup_object *given, struct inputs *inputs,
                        struct arena *names);
void viewer_shader_finish(struct viewer_shader *shader);

bool viewer_shader_declares(const struct viewer_shader *shader, const char *uniform);

/* The line that tests for a macro as glslViewer expects. NULL if there is none, or if the shader defines it itself. */
const struct source_line *viewer_shader_tests(const struct viewer_shader *shader, const char *macro);

/* Of a pass. A comment after its sampler's declaration may give a size, as in 256x256, or else a scale. */
struct viewer_size {
    struct size fixed; /* zero for none */
    double scale;
};

struct viewer_size viewer_shader_size(const struct viewer_shader *shader, const char *sampler);
