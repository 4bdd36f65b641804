/* Asks a linked program for its outputs and storage blocks. */
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"

enum { LONGEST_NAME = 2048 };

static GLuint count_of(const struct gpu_program *program, GLenum kind)
{
    GLint count = 0;
    program->gpu->gl.GetProgramInterfaceiv(program->name, kind, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

static char *name_of(struct gpu_program *program, GLenum kind, GLuint index)
{
    char name[LONGEST_NAME] = "";
    program->gpu->gl.GetProgramResourceName(program->name, kind, index, sizeof name, NULL, name);
    return arena_strdup(&program->arena, name);
}

static GLint property(const struct gpu_program *program, GLenum kind, GLuint index, GLenum wanted)
{
    GLint value = 0;
    program->gpu->gl.GetProgramResourceiv(program->name, kind, index, 1, &wanted, 1, NULL, &value);
    return value;
}

void reflect_outputs(struct gpu_program *program)
{
    struct gpu_interface *interface = &program->interface;
    struct gpu_output *outputs = NULL;
    program->unwritten = ~0U;
    for (GLuint i = 0, count = count_of(program, GL_PROGRAM_OUTPUT); i < count; i++) {
        char *name = name_of(program, GL_PROGRAM_OUTPUT, i);
        name[strcspn(name, "[")] = '\0';
        if (text_starts_with(name, "gl_")) {
            program->unwritten = strstr(name, "FragColor") || strstr(name, "FragData") ? 0 : program->unwritten;
            continue;
        }
        struct gpu_variable type = reflect_type((GLenum)property(program, GL_PROGRAM_OUTPUT, i, GL_TYPE));
        GLint first = property(program, GL_PROGRAM_OUTPUT, i, GL_LOCATION);
        first = first < 0 ? 0 : first;
        for (GLint e = 0; e == 0 || e < property(program, GL_PROGRAM_OUTPUT, i, GL_ARRAY_SIZE); e++) {
            unsigned location = (unsigned)(first + e), bit = location < MAX_OUTPUTS ? 1U << location : 0;
            program->unwritten &= ~bit;
            program->narrow |= type.scalar == GPU_FLOAT && type.rows < 4 ? bit : 0;
            *ARRAY_PUSH(outputs, interface->output_count) =
                (struct gpu_output){e ? text_format(&program->arena, "%s[%d]", name, e) : name, first + e, type.scalar};
        }
    }
    interface->outputs = arena_adopt(&program->arena, outputs);
    interface->lacks_alpha = program->narrow & 1;
}

static size_t before_last(const struct gpu_program *program, GLuint member, GLenum length, GLenum stride)
{
    GLint count = property(program, GL_BUFFER_VARIABLE, member, length);
    return count > 1 ? (size_t)(count - 1) * (size_t)property(program, GL_BUFFER_VARIABLE, member, stride) : 0;
}

/* A block's own size is rounded up to 16 bytes, which would refuse a buffer of one number. */
static size_t end_of_member(struct gpu_program *program, GLuint member)
{
    struct gpu_variable type = reflect_type((GLenum)property(program, GL_BUFFER_VARIABLE, member, GL_TYPE));
    bool row_major = type.columns > 1 && property(program, GL_BUFFER_VARIABLE, member, GL_IS_ROW_MAJOR);
    size_t vectors = (size_t)(row_major ? type.rows : type.columns);
    size_t end = (size_t)property(program, GL_BUFFER_VARIABLE, member, GL_OFFSET) +
                 before_last(program, member, GL_ARRAY_SIZE, GL_ARRAY_STRIDE) +
                 (size_t)(row_major ? type.columns : type.rows) * (type.scalar == GPU_DOUBLE ? 8 : 4);
    if (vectors > 1)
        end += (vectors - 1) * (size_t)property(program, GL_BUFFER_VARIABLE, member, GL_MATRIX_STRIDE);
    const char *bracket = strchr(name_of(program, GL_BUFFER_VARIABLE, member), ']');
    bool nested = bracket && bracket[1];
    return end + (nested ? before_last(program, member, GL_TOP_LEVEL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE) : 0);
}

void reflect_storage(struct gpu_program *program)
{
    GLuint count = count_of(program, GL_SHADER_STORAGE_BLOCK);
    struct gpu_block *blocks = arena_zeroed(&program->arena, count, sizeof *blocks);
    for (GLuint i = 0, members = count_of(program, GL_BUFFER_VARIABLE); i < members; i++) {
        GLuint block = (GLuint)property(program, GL_BUFFER_VARIABLE, i, GL_BLOCK_INDEX);
        size_t end = end_of_member(program, i);
        if (block < count && end > blocks[block].size)
            blocks[block].size = end;
    }
    for (GLuint i = 0; i < count; i++) {
        if (program->gpu->info.desktop)
            program->gpu->gl.ShaderStorageBlockBinding(program->name, i, i);
        size_t padded = (size_t)property(program, GL_SHADER_STORAGE_BLOCK, i, GL_BUFFER_DATA_SIZE);
        blocks[i].name = name_of(program, GL_SHADER_STORAGE_BLOCK, i);
        blocks[i].binding = property(program, GL_SHADER_STORAGE_BLOCK, i, GL_BUFFER_BINDING);
        blocks[i].size = blocks[i].size && blocks[i].size < padded ? blocks[i].size : padded;
    }
    program->interface.storage_blocks = blocks;
    program->interface.storage_block_count = count;
    program->stores |= count > 0;
}
