/* Shaders as people have them, made ready for a driver. */
#pragma once

#include "glsl/analyse/loops.h"
#include "glsl/dialect.h"
#include "glsl/parse/include.h"
#include "glsl/portable/facts.h"

struct glsl_program {
    const char *texts[STAGE_COUNT]; /* NULL for a stage that is not there */
    struct source sources[STAGE_COUNT];
    const char *path; /* of the fragment shader */
    bool desktop;     /* it needs desktop GL */
    const struct dialect *dialect;
    struct quad quad;
    const char *guessed_version; /* the #version line, if neither the shader nor its dialect gives one */
    bool has_fallback;           /* if the driver refuses it, a request with one more fallback gives another version */
    unsigned long_stages;        /* a bit for each stage whose loops may pass llvmpipe's cap */
    struct place long_loop;      /* the likeliest to do so */
    struct place spare_data;     /* where it certainly writes an element of gl_FragData after the first; or NOWHERE */
    struct place code;           /* where a library's starts */
    struct portable_facts portable;
    struct arena arena;
};

/* Fills a zeroed program. Whether or not it succeeds, glsl_finish is due. */
bool glsl_prepare(struct glsl_program *program, const struct glsl_request *request, struct inputs *inputs,
                  struct error *err);
void glsl_finish(struct glsl_program *program);

/* The first place in the user's own lines that has this word; NOWHERE if there is none. */
struct place glsl_find(const struct glsl_program *program, const char *word);

/* Whether a sampler is plainly read by texelFetch alone. */
bool glsl_only_fetches(const struct glsl_program *program, const char *name);

/* False if `main` plainly cannot reach a use of the uniform, or of that element if it is not -1. A driver lists an
 * array up to the last element in use, and some list whatever any function names. */
bool glsl_may_read(const struct glsl_program *program, const char *name, int element);

/* The same for a storage block. */
bool glsl_may_use_block(const struct glsl_program *program, const char *block);

/* Whether a uniform is declared with a value. */
bool glsl_has_initialiser(const struct glsl_program *program, const char *name);

/* Turns a driver's log into an error at the user's own file and line. STAGE_COUNT stands for the linker. */
bool glsl_explain(const struct glsl_program *program, enum shader_stage stage, const char *log, struct inputs *inputs,
                  struct error *err);
