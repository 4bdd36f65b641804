/* Asks a linked program for its uniforms and attributes. */
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"

#define ROW(...)    \
    {               \
        __VA_ARGS__ \
    }
#define VECTORS(code, single, prefix, kind)                                     \
    ROW(single, code, kind, 1, 1), ROW(prefix "vec2", code##_VEC2, kind, 2, 1), \
        ROW(prefix "vec3", code##_VEC3, kind, 3, 1), ROW(prefix "vec4", code##_VEC4, kind, 4, 1)
#define SAMPLERS(code, name, shape)                                            \
    ROW(name, GL_##code, GPU_SAMPLER, 0, 0, shape, GPU_TEXEL_FLOAT),           \
        ROW("i" name, GL_INT_##code, GPU_SAMPLER, 0, 0, shape, GPU_TEXEL_INT), \
        ROW("u" name, GL_UNSIGNED_INT_##code, GPU_SAMPLER, 0, 0, shape, GPU_TEXEL_UINT)

static const struct {
    const char *name;
    GLenum code;
    enum gpu_scalar scalar;
    int rows, columns;
    enum gpu_shape shape;
    enum gpu_texel texel;
} types[] = {
    VECTORS(GL_FLOAT, "float", "", GPU_FLOAT),
    VECTORS(GL_INT, "int", "i", GPU_INT),
    VECTORS(GL_UNSIGNED_INT, "uint", "u", GPU_UINT),
    VECTORS(GL_BOOL, "bool", "b", GPU_BOOL),
    VECTORS(GL_DOUBLE, "double", "d", GPU_DOUBLE),
    {"mat2", GL_FLOAT_MAT2, GPU_FLOAT, 2, 2},
    {"mat2x3", GL_FLOAT_MAT2x3, GPU_FLOAT, 3, 2},
    {"mat2x4", GL_FLOAT_MAT2x4, GPU_FLOAT, 4, 2},
    {"mat3x2", GL_FLOAT_MAT3x2, GPU_FLOAT, 2, 3},
    {"mat3", GL_FLOAT_MAT3, GPU_FLOAT, 3, 3},
    {"mat3x4", GL_FLOAT_MAT3x4, GPU_FLOAT, 4, 3},
    {"mat4x2", GL_FLOAT_MAT4x2, GPU_FLOAT, 2, 4},
    {"mat4x3", GL_FLOAT_MAT4x3, GPU_FLOAT, 3, 4},
    {"mat4", GL_FLOAT_MAT4, GPU_FLOAT, 4, 4},
    SAMPLERS(SAMPLER_2D, "sampler2D", GPU_2D),
    SAMPLERS(SAMPLER_CUBE, "samplerCube", GPU_CUBE),
    SAMPLERS(SAMPLER_3D, "sampler3D", GPU_3D),
    SAMPLERS(SAMPLER_2D_ARRAY, "sampler2DArray", GPU_ARRAY),
    {"sampler1D", GL_SAMPLER_1D, GPU_SAMPLER, 0, 0, GPU_1D, GPU_TEXEL_FLOAT},
    {"sampler2DRect", GL_SAMPLER_2D_RECT, GPU_SAMPLER, 0, 0, GPU_RECTANGLE, GPU_TEXEL_FLOAT},
    {"sampler2DShadow", GL_SAMPLER_2D_SHADOW, GPU_SAMPLER, 0, 0, GPU_2D, GPU_TEXEL_SHADOW},
    {"image2D", GL_IMAGE_2D, GPU_IMAGE, 0, 0, GPU_2D, GPU_TEXEL_FLOAT},
    {"iimage2D", GL_INT_IMAGE_2D, GPU_IMAGE, 0, 0, GPU_2D, GPU_TEXEL_INT},
    {"uimage2D", GL_UNSIGNED_INT_IMAGE_2D, GPU_IMAGE, 0, 0, GPU_2D, GPU_TEXEL_UINT},
};

enum { LONGEST_NAME = 2048 };

static GLint count_of(const struct gpu_program *program, GLenum what)
{
    GLint count = 0;
    program->gpu->gl.GetProgramiv(program->name, what, &count);
    return count;
}

struct gpu_variable reflect_type(GLenum code)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].code == code)
            return (struct gpu_variable){.type = types[i].name,
                                         types[i].scalar,
                                         types[i].rows,
                                         types[i].columns,
                                         .shape = types[i].shape,
                                         types[i].texel};
    bool numbers = code == GL_UNSIGNED_INT_ATOMIC_COUNTER || (code >= GL_DOUBLE_MAT2 && code <= GL_DOUBLE_MAT4x3) ||
                   code == GL_INT64_ARB || code == GL_UNSIGNED_INT64_ARB ||
                   (code >= GL_INT64_VEC2_ARB && code <= GL_UNSIGNED_INT64_VEC4_ARB);
    return (struct gpu_variable){.type = "unsupported", .scalar = GPU_UNSUPPORTED, .takes_texture = !numbers};
}

static struct gpu_variable describe(struct gpu_program *program, PFNGLGETACTIVEUNIFORMPROC get, GLuint index)
{
    char name[LONGEST_NAME] = "";
    GLint count = 1;
    GLenum code = 0;
    get(program->name, index, sizeof name, NULL, &count, &code, name);
    struct gpu_variable variable = reflect_type(code);
    variable.array = text_ends_with(name, "[0]");
    variable.name = arena_strndup(&program->arena, name, strlen(name) - (variable.array ? 3 : 0));
    variable.count = count;
    return variable;
}

static struct uniform_place locate(const struct gpu_program *program, GLuint index, const char *name)
{
    const struct gl *gl = &program->gpu->gl;
    struct uniform_place place = {.location = gl->GetUniformLocation(program->name, name)};
    gl->GetActiveUniformsiv(program->name, 1, &index, GL_UNIFORM_BLOCK_INDEX, &place.block);
    gl->GetActiveUniformsiv(program->name, 1, &index, GL_UNIFORM_OFFSET, &place.offset);
    gl->GetActiveUniformsiv(program->name, 1, &index, GL_UNIFORM_ARRAY_STRIDE, &place.array_stride);
    gl->GetActiveUniformsiv(program->name, 1, &index, GL_UNIFORM_MATRIX_STRIDE, &place.matrix_stride);
    gl->GetActiveUniformsiv(program->name, 1, &index, GL_UNIFORM_IS_ROW_MAJOR, &place.row_major);
    return place;
}

/* Zeros, unless desktop GLSL gave the uniform an initialiser. */
static const double *initial_values(struct gpu_program *program, const struct gpu_variable *uniform)
{
    const struct gl *gl = &program->gpu->gl;
    size_t size = (size_t)uniform->rows * (size_t)uniform->columns;
    double *values = arena_zeroed(&program->arena, size * (size_t)uniform->count, sizeof *values);
    for (int i = 0; size && program->gpu->info.desktop && !uniform->in_block && i < uniform->count; i++) {
        const char *name = uniform->array ? text_format(&program->arena, "%s[%d]", uniform->name, i) : uniform->name;
        GLint location = gl->GetUniformLocation(program->name, name);
        GLfloat element[16] = {0};
        if (location >= 0)
            gl->GetUniformfv(program->name, location, element);
        for (size_t c = 0; c < size; c++)
            values[(size_t)i * size + c] = element[c];
    }
    return values;
}

static void assign_units(struct gpu_program *program, GLint location, GLint first, int count)
{
    GLint *units = arena_zeroed(&program->arena, (size_t)count, sizeof *units);
    for (int i = 0; i < count; i++)
        units[i] = first + i;
    program->gpu->gl.Uniform1iv(location, count, units);
}

static bool reflect_uniforms(struct gpu_program *program, struct buffer *log)
{
    struct gpu_interface *interface = &program->interface;
    GLint total = count_of(program, GL_ACTIVE_UNIFORMS);
    /* Unit 0 is left for making textures, which would otherwise unbind one in use. */
    GLint unit = 1, images = 0;
    struct gpu_variable *uniforms = arena_zeroed(&program->arena, (size_t)total, sizeof *uniforms);
    interface->uniforms = uniforms;
    program->places = arena_zeroed(&program->arena, (size_t)total, sizeof *program->places);
    for (GLuint i = 0; i < (GLuint)total; i++) {
        struct gpu_variable uniform = describe(program, program->gpu->gl.GetActiveUniform, i);
        if (text_starts_with(uniform.name, "gl_")) {
            interface->fixed_matrices |= program->gpu->info.desktop && strstr(uniform.name, "Matrix");
            continue;
        }
        if (text_starts_with(uniform.name, LAYERS_PREFIX)) {
            peel_reflect(program);
            continue;
        }
        struct uniform_place place = locate(program, i, uniform.name);
        uniform.in_block = place.block >= 0;
        uniform.initial = initial_values(program, &uniform);
        if (uniform.scalar == GPU_IMAGE) {
            if (program->gpu->info.desktop)
                assign_units(program, place.location, images++, 1);
            program->gpu->gl.GetUniformiv(program->name, place.location, &uniform.binding);
            program->stores = true;
        }
        if (uniform.scalar == GPU_SAMPLER) {
            place.unit = unit;
            unit += uniform.count;
            if (unit > program->gpu->info.max_textures) {
                buffer_printf(log, "error: more samplers than the limit of %d", program->gpu->info.max_textures - 1);
                return false;
            }
            assign_units(program, place.location, place.unit, uniform.count);
        }
        program->places[interface->uniform_count] = place;
        uniforms[interface->uniform_count++] = uniform;
    }
    return true;
}

static void reflect_blocks(struct gpu_program *program)
{
    const struct gl *gl = &program->gpu->gl;
    program->block_count = count_of(program, GL_ACTIVE_UNIFORM_BLOCKS);
    program->blocks = arena_zeroed(&program->arena, (size_t)program->block_count, sizeof *program->blocks);
    for (GLuint i = 0; i < (GLuint)program->block_count; i++) {
        struct uniform_block *block = &program->blocks[i];
        gl->GetActiveUniformBlockiv(program->name, i, GL_UNIFORM_BLOCK_DATA_SIZE, &block->size);
        gl->UniformBlockBinding(program->name, i, i);
        gl->GenBuffers(1, &block->buffer);
        block->data = arena_zeroed(&program->arena, (size_t)block->size, 1);
    }
}

static void reflect_attributes(struct gpu_program *program)
{
    const struct gl *gl = &program->gpu->gl;
    struct gpu_interface *interface = &program->interface;
    GLint total = count_of(program, GL_ACTIVE_ATTRIBUTES);
    struct gpu_variable *attributes = arena_zeroed(&program->arena, (size_t)total, sizeof *attributes);
    interface->attributes = attributes;
    program->attribute_locations = arena_zeroed(&program->arena, (size_t)total, sizeof(GLint));
    for (GLuint i = 0; i < (GLuint)total; i++) {
        struct gpu_variable attribute = describe(program, gl->GetActiveAttrib, i);
        if (text_starts_with(attribute.name, "gl_") && attribute.scalar != GPU_FLOAT)
            continue; /* gl_VertexID and its kind */
        program->attribute_locations[interface->attribute_count] = gl->GetAttribLocation(program->name, attribute.name);
        attributes[interface->attribute_count++] = attribute;
    }
}

bool reflect_program(struct gpu_program *program, struct buffer *log)
{
    gpu_program_use(program);
    reflect_blocks(program);
    reflect_attributes(program);
    if (program->gpu->info.has[GPU_STORAGE]) {
        reflect_outputs(program);
        reflect_storage(program);
    }
    return reflect_uniforms(program, log);
}
