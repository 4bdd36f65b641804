#include "fuzz.h"
#include "glsl/glsl.h"

/* The input serves as the shader, at times in two stages, and as what a driver says about it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct inputs inputs = {0};
    struct glsl_program program = {0};
    struct error err;
    struct shader shader = {.stages[STAGE_FRAGMENT] = fuzz_file(&arena, data, size)};
    inputs_permit(&inputs, shader.stages[STAGE_FRAGMENT]);
    if (size % 5 < STAGE_FRAGMENT)
        shader.stages[size % 5] = shader.stages[STAGE_FRAGMENT];
    if (shader.stages[STAGE_TESS_CONTROL]) /* a scene refuses one without the other */
        shader.stages[STAGE_TESS_EVALUATION] = shader.stages[STAGE_FRAGMENT];
    struct glsl_request request = {shader, .folders = {&(struct glsl_name){.name = "built-in:/shaders/glshot"}, 1},
                                   .windowed = size % 3 == 0, .fallbacks = size % 7 == 0,
                                   .way = (enum glsl_way)(size % 11 % (WAY_FINITE + 1))};
    if (glsl_prepare(&program, &request, &inputs, &err))
        glsl_explain(&program, size % 2 ? STAGE_FRAGMENT : STAGE_COUNT, arena_strndup(&arena, (const char *)data, size),
                     &inputs, &err);
    glsl_finish(&program);
    inputs_finish(&inputs);
    arena_finish(&arena);
    return 0;
}
