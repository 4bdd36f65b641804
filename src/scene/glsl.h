/* Shaders as people have them, made ready for a driver. */
#pragma once

#include "scene/include.h"
#include "scene/object.h"

enum { SHADERTOY_CHANNELS = 4 };

struct glsl_request {
    const struct shader *shader;
    struct entries defines, folders, bind;
    const struct mesh *mesh;
    const char *channel_types[SHADERTOY_CHANNELS]; /* such as "samplerCube"; NULL for "sampler2D" */
};

struct glsl_program {
    const char *texts[STAGE_COUNT]; /* NULL for a stage that is not there */
    struct source sources[STAGE_COUNT];
    const char *path; /* of the fragment shader */
    bool desktop;     /* it needs desktop GL */
    bool shadertoy;   /* it has mainImage in place of main */
    bool unversioned;
    struct arena arena;
};

/* Fills a zeroed program. Whether or not it succeeds, glsl_finish is due. */
bool glsl_prepare(struct glsl_program *program, const struct glsl_request *request, struct assets *assets,
                  struct error *err);
void glsl_finish(struct glsl_program *program);

/* The first place in the user's own lines that has this word; NOWHERE if there is none. */
struct place glsl_find(const struct glsl_program *program, const char *word);

/* Whether the word stands in the text as a whole word. Returns where. */
const char *glsl_word_in(const char *text, const char *word);

/* Whether a uniform is declared with a value. */
bool glsl_has_initialiser(const struct glsl_program *program, const char *name);

/* Turns a driver's log into an error at the user's own file and line. STAGE_COUNT stands for the linker. */
bool glsl_explain(const struct glsl_program *program, enum shader_stage stage, const char *log, struct assets *assets,
                  struct error *err);

/* The built-in attribute that a name such as `aPos` or `vUv` seems to mean, or NULL. */
const char *glsl_guess_attribute(const char *name);
