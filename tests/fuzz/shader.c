#include "fuzz.h"
#include "scene/glsl.h"

/* The input serves as the shader, and as what a driver says about it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct assets assets = {0};
    struct glsl_program program = {0};
    struct error err;
    struct shader shader = {.stages[STAGE_FRAGMENT] = fuzz_file(&arena, data, size)};
    struct glsl_request request = {&shader, .folders = {&(struct entry){.name = "built-in:/shaders/glshot"}, 1},
                                   .mesh = &(struct mesh){0}};
    if (glsl_prepare(&program, &request, &assets, &err))
        glsl_explain(&program, size % 2 ? STAGE_FRAGMENT : STAGE_COUNT, arena_strndup(&arena, (const char *)data, size),
                     &assets, &err);
    glsl_finish(&program);
    assets_finish(&assets);
    arena_finish(&arena);
    return 0;
}
