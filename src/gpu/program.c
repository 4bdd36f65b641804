/* Compiling shaders, and giving them values. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"

enum { LONGEST_LOG = 16384 };

/* What takes the place of the text's first line, or NULL. Most shaders that ask for a later version than the driver's
 * use nothing that it lacks. Any that does is told what. */
static const char *lowered_version(const struct gpu_info *info, const char *text)
{
    long asked = text_starts_with(text, "#version") ? strtol(text + strlen("#version"), NULL, 10) : 0;
    const char *compatibility = strstr(text, "compatibility");
    if (asked == 460 && info->glsl_version == 450)
        return compatibility && compatibility < strchr(text, '\n') ? "#version 450 compatibility" : "#version 450";
    if (!info->softpipe || asked <= info->glsl_version)
        return NULL;
    return info->desktop ? "#version 330 compatibility\n#extension all : warn\n#line 2"
                         : "#version 310 es\n#extension all : warn\n#line 2";
}

static bool attach(struct gpu_program *program, enum shader_stage stage, const char *text, struct buffer *log)
{
    static const GLenum kinds[] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                   GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
    const struct gl *gl = &program->gpu->gl;
    GLuint shader = gl->CreateShader(kinds[stage]);
    if (!shader) {
        gpu_check(program->gpu, &(struct error){0});
        buffer_puts(log, "error: this driver has no shaders of this stage");
        return false;
    }
    const char *lowered = lowered_version(&program->gpu->info, text);
    const char *parts[] = {lowered ? lowered : "", text + (lowered ? strcspn(text, "\n") : 0)};
    gl->ShaderSource(shader, COUNT_OF(parts), parts, NULL);
    gl->CompileShader(shader);
    GLint ok = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    if (ok) {
        gl->AttachShader(program->name, shader);
    } else {
        GLsizei length = 0;
        gl->GetShaderInfoLog(shader, LONGEST_LOG, &length, buffer_extend(log, LONGEST_LOG));
        buffer_truncate(log, (size_t)length);
    }
    gl->DeleteShader(shader);
    return ok;
}

static bool build(struct gpu_program *program, const char *const texts[STAGE_COUNT], struct gpu_log *log)
{
    const struct gl *gl = &program->gpu->gl;
    /* The fragment shader first, since a vertex shader that glshot made for it fails only if it does. */
    for (int stage = STAGE_COUNT - 1; stage >= 0; stage--) {
        log->stage = (enum shader_stage)stage;
        if (texts[stage] && !attach(program, log->stage, texts[stage], &log->text))
            return false;
    }
    log->stage = STAGE_COUNT;
    program->captures = program->gpu->fetches_samples && !texts[STAGE_GEOMETRY] && !texts[STAGE_TESS_EVALUATION] &&
                        texts[STAGE_VERTEX] && !strstr(texts[STAGE_VERTEX], "xfb_");
    if (program->captures)
        gl->TransformFeedbackVaryings(program->name, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    gl->LinkProgram(program->name);
    GLint ok = 0;
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &ok);
    if (ok && texts[STAGE_COMPUTE])
        gl->GetProgramiv(program->name, GL_COMPUTE_WORK_GROUP_SIZE, program->interface.group_size);
    if (ok)
        return reflect_program(program, &log->text);
    GLsizei length = 0;
    gl->GetProgramInfoLog(program->name, LONGEST_LOG, &length, buffer_extend(&log->text, LONGEST_LOG));
    buffer_truncate(&log->text, (size_t)length);
    return false;
}

struct gpu_program *gpu_program_create(struct gpu *gpu, const char *const texts[STAGE_COUNT], struct gpu_log *log)
{
    struct gpu_program *program = memory_zeroed(1, sizeof *program);
    program->gpu = gpu;
    program->name = gpu->gl.CreateProgram();
    if (build(program, texts, log))
        return program;
    gpu_program_destroy(program);
    return NULL;
}

void gpu_program_destroy(struct gpu_program *program)
{
    if (!program)
        return;
    for (GLint i = 0; i < program->block_count; i++)
        program->gpu->gl.DeleteBuffers(1, &program->blocks[i].buffer);
    program->gpu->gl.DeleteBuffers(1, &program->cuts);
    program->gpu->gl.DeleteProgram(program->name);
    arena_finish(&program->arena);
    free(program);
}

const struct gpu_interface *gpu_program_interface(const struct gpu_program *program)
{
    return &program->interface;
}

void gpu_program_use(struct gpu_program *program)
{
    program->gpu->gl.UseProgram(program->name);
}

/* Writes one value as the scalar type that GL takes, and returns its size. */
static size_t put_scalar(void *to, enum gpu_scalar scalar, double value)
{
    if (scalar == GPU_DOUBLE) {
        memcpy(to, &value, sizeof value);
        return sizeof value;
    }
    union scalar word = {.real = (float)value};
    if (scalar != GPU_FLOAT)
        word.natural = scalar == GPU_BOOL ? value != 0 : (uint32_t)(int64_t)value;
    memcpy(to, &word, sizeof word);
    return sizeof word;
}

static void set_in_block(const struct gpu_variable *uniform, const struct uniform_place *place, char *block,
                         const double *values)
{
    ptrdiff_t step = uniform->scalar == GPU_DOUBLE ? sizeof(double) : sizeof(GLfloat);
    ptrdiff_t row_step = place->row_major ? place->matrix_stride : step;
    ptrdiff_t column_step = place->row_major ? step : place->matrix_stride;
    for (ptrdiff_t i = 0; i < uniform->count; i++)
        for (ptrdiff_t column = 0; column < uniform->columns; column++)
            for (ptrdiff_t row = 0; row < uniform->rows; row++)
                put_scalar(block + place->offset + i * place->array_stride + column * column_step + row * row_step,
                           uniform->scalar, *values++);
}

static void send(const struct gl *gl, const struct gpu_variable *uniform, GLint location, const void *data)
{
    const PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {
        {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
        {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
        {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv},
    };
    const PFNGLUNIFORM1FVPROC floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv, gl->Uniform4iv};
    const PFNGLUNIFORM1UIVPROC uints[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv, gl->Uniform4uiv};
    const PFNGLUNIFORM1DVPROC doubles[] = {gl->Uniform1dv, gl->Uniform2dv, gl->Uniform3dv, gl->Uniform4dv};
    if (uniform->columns > 1)
        matrices[uniform->columns - 2][uniform->rows - 2](location, uniform->count, GL_FALSE, data);
    else if (uniform->scalar == GPU_FLOAT)
        floats[uniform->rows - 1](location, uniform->count, data);
    else if (uniform->scalar == GPU_UINT)
        uints[uniform->rows - 1](location, uniform->count, data);
    else if (uniform->scalar == GPU_DOUBLE)
        doubles[uniform->rows - 1](location, uniform->count, data);
    else
        ints[uniform->rows - 1](location, uniform->count, data);
}

void gpu_program_set(struct gpu_program *program, size_t uniform, const double *values)
{
    const struct gpu_variable *variable = &program->interface.uniforms[uniform];
    const struct uniform_place *place = &program->places[uniform];
    if (variable->in_block) {
        set_in_block(variable, place, program->blocks[place->block].data, values);
        return;
    }
    size_t count = (size_t)variable->rows * (size_t)variable->columns * (size_t)variable->count;
    char *data = memory_resize(NULL, count, sizeof(double));
    for (size_t i = 0, used = 0; i < count; i++)
        used += put_scalar(data + used, variable->scalar, values[i]);
    send(&program->gpu->gl, variable, place->location, data);
    free(data);
}

void gpu_program_set_texture(struct gpu_program *program, size_t uniform, int element, struct gpu_texture *texture,
                             const struct sampling *sampling)
{
    texture_bind(program->gpu, program->places[uniform].unit + element, &program->interface.uniforms[uniform], texture,
                 sampling);
    program->gpu->gl.ActiveTexture(GL_TEXTURE0);
}

void program_flush(struct gpu_program *program)
{
    const struct gl *gl = &program->gpu->gl;
    if (program->cuts)
        gl->BindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, program->cuts);
    for (GLint i = 0; i < program->block_count; i++) {
        gl->BindBufferBase(GL_UNIFORM_BUFFER, (GLuint)i, program->blocks[i].buffer);
        gl->BufferData(GL_UNIFORM_BUFFER, program->blocks[i].size, program->blocks[i].data, GL_STREAM_DRAW);
    }
}
