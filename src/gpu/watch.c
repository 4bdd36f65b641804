/* Programs that count their runs which reach llvmpipe's cap on loops. See shaders/glshot/watch_loops.glsl. */
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"

static const char *without(struct gpu_program *program, const char *name, const char *prefix)
{
    char *copy = arena_strdup(&program->arena, name);
    for (char *at; (at = strstr(copy, prefix));)
        memmove(at, at + strlen(prefix), strlen(at + strlen(prefix)) + 1);
    return copy;
}

static void reset_count(struct gpu_program *program)
{
    const struct gl *gl = &program->gpu->gl;
    gl->BindBuffer(GL_ATOMIC_COUNTER_BUFFER, program->cuts);
    gl->BufferData(GL_ATOMIC_COUNTER_BUFFER, sizeof(GLuint), &(GLuint){0}, GL_DYNAMIC_READ);
}

void gpu_program_watch(struct gpu_program *program, const struct gpu_program *plain, const char *renamed)
{
    struct gpu_interface *interface = &program->interface;
    struct gpu_variable *uniforms = (struct gpu_variable *)interface->uniforms,
                        *attributes = (struct gpu_variable *)interface->attributes;
    size_t kept = 0;
    for (size_t i = 0; i < interface->uniform_count; i++) {
        if (text_starts_with(uniforms[i].name, "glshot_watch"))
            continue;
        program->places[kept] = program->places[i];
        uniforms[kept] = uniforms[i];
        uniforms[kept++].name = without(program, uniforms[i].name, renamed);
    }
    interface->uniform_count = kept;
    for (size_t i = 0; i < interface->attribute_count; i++)
        attributes[i].name = without(program, attributes[i].name, renamed);
    struct gpu_output *outputs = arena_zeroed(&program->arena, plain->interface.output_count, sizeof *outputs);
    for (size_t i = 0; i < plain->interface.output_count; i++) {
        outputs[i] = plain->interface.outputs[i];
        outputs[i].name = arena_strdup(&program->arena, outputs[i].name);
    }
    interface->outputs = outputs;
    interface->output_count = plain->interface.output_count;
    program->unwritten = plain->unwritten;
    program->gpu->gl.GenBuffers(1, &program->cuts);
    reset_count(program);
}

bool gpu_program_take_cut(struct gpu_program *program)
{
    const struct gl *gl = &program->gpu->gl;
    if (!program->cuts)
        return false;
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->Finish();
    gl->BindBuffer(GL_ATOMIC_COUNTER_BUFFER, program->cuts);
    const GLuint *count = gl->MapBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof *count, GL_MAP_READ_BIT);
    bool cut = count && *count;
    gl->UnmapBuffer(GL_ATOMIC_COUNTER_BUFFER);
    if (cut)
        reset_count(program);
    return cut;
}
