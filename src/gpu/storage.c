/* Storage buffers, images, and compute shaders. */
#include <string.h>

#include "gpu/internal.h"

void gpu_buffer_write(struct gpu_buffer *buffer, const void *data, size_t size)
{
    buffer->gpu->gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    buffer->gpu->gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_COPY);
}

void gpu_buffer_copy(struct gpu_buffer *to, const struct gpu_buffer *from, size_t size)
{
    const struct gl *gl = &to->gpu->gl;
    gl->BindBuffer(GL_COPY_READ_BUFFER, from->name);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, to->name);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
}

bool gpu_buffer_read(const struct gpu_buffer *buffer, size_t size, struct words *out, struct error *err)
{
    const struct gl *gl = &buffer->gpu->gl;
    out->count = size / sizeof *out->items;
    out->items = memory_resize(out->items, out->count, sizeof *out->items);
    gl->BindBuffer(GL_COPY_READ_BUFFER, buffer->name);
    const void *mapped = gl->MapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(out->items, mapped, out->count * sizeof *out->items);
        gl->UnmapBuffer(GL_COPY_READ_BUFFER);
    }
    return gpu_check(buffer->gpu, err);
}

void gpu_program_set_storage(struct gpu_program *program, size_t block, const struct gpu_buffer *buffer)
{
    program->gpu->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, (GLuint)program->interface.storage_blocks[block].binding,
                                    buffer ? buffer->name : 0);
}

void gpu_program_set_image(struct gpu_program *program, size_t uniform, struct gpu_texture *texture)
{
    program->gpu->gl.BindImageTexture((GLuint)program->interface.uniforms[uniform].binding, texture ? texture->name : 0,
                                      0, GL_FALSE, 0, GL_READ_WRITE,
                                      texture_format(texture ? texture->format : FORMAT_RGBA8));
}

void gpu_dispatch(struct gpu_program *program, const int groups[3])
{
    const struct gl *gl = &program->gpu->gl;
    program_flush(program);
    if (program->gpu->info.softpipe) /* it would clear the image after the shader has written it */
        gl->Finish();
    gl->DispatchCompute((GLuint)groups[0], (GLuint)groups[1], (GLuint)groups[2]);
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
}
