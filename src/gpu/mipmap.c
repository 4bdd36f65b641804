/* llvmpipe compiles the blit of its glGenerateMipmap anew in each process, which costs more than most pictures. It
 * caches a shader of ours, which takes the same samples. */
#include <math.h>

#include "gpu/internal.h"

/* `name` is a 2D texture of the same size and format, and is bound. */
static void draw_levels(const struct gpu_texture *texture, GLuint name, int last)
{
    const struct gl *gl = &texture->gpu->gl;
    for (int level = 1; level <= last; level++) {
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, level - 1);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, level);
        gl->Viewport(0, 0, texture_side(texture, 0, level), texture_side(texture, 1, level));
        gl->DrawArraysInstanced(GL_TRIANGLE_FAN, 0, 4, 1);
    }
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
}

static void copy_level(const struct gpu_texture *texture, GLenum from_point, GLuint from, GLenum to, int level)
{
    const struct gl *gl = &texture->gpu->gl;
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, from_point, from, level);
    gl->CopyTexSubImage2D(to, level, 0, 0, 0, 0, texture_side(texture, 0, level), texture_side(texture, 1, level));
}

/* A shader cannot read one face alone, so each goes through a 2D texture. */
static void draw_faces(const struct gpu_texture *texture, int last)
{
    const struct gl *gl = &texture->gpu->gl;
    GLuint flat;
    gl->GenTextures(1, &flat);
    gl->BindTexture(GL_TEXTURE_2D, flat);
    gl->TexStorage2D(GL_TEXTURE_2D, last + 1, (GLenum)texture->stored.stored, texture->size[0], texture->size[1]);
    for (GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X; face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z; face++) {
        copy_level(texture, face, texture->name, GL_TEXTURE_2D, 0);
        draw_levels(texture, flat, last);
        for (int level = 1; level <= last; level++)
            copy_level(texture, GL_TEXTURE_2D, flat, face, level);
    }
    gl->DeleteTextures(1, &flat);
}

static void draw_mipmaps(struct gpu_texture *texture)
{
    struct gpu *gpu = texture->gpu;
    const struct gl *gl = &gpu->gl;
    bool cube = texture->shape == GPU_CUBE;
    int last = ilogb(fmax(texture->size[0], texture->size[1]));
    for (int level = 1; !texture->has_levels && level <= last; level++)
        for (GLenum face = 0; face < (cube ? CUBE_FACES : 1); face++)
            gl->TexImage2D(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D, level, texture->stored.stored,
                           texture_side(texture, 0, level), texture_side(texture, 1, level), 0,
                           texture->stored.channels, texture->stored.type, NULL);
    texture->has_levels = true;

    GLint program, unit, viewport[4], drawn;
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &program);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &unit);
    gl->GetIntegerv(GL_VIEWPORT, viewport);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    GLuint framebuffer;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    draw_prepare_own(gpu, &gpu->halve, "shaders/glshot/halve.vert", "shaders/glshot/halve.frag");
    gl->Uniform1iv(gl->GetUniformLocation(gpu->halve->name, "u_larger"), 1, &(GLint){unit - GL_TEXTURE0});
    gl->BindSampler((GLuint)(unit - GL_TEXTURE0),
                    texture_sampler(gpu, &(struct sampling){.wrap = {WRAP_CLAMP, WRAP_CLAMP}}, false));
    if (cube)
        draw_faces(texture, last);
    else
        draw_levels(texture, texture->name, last);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, (GLuint)drawn);
    gl->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    gl->UseProgram((GLuint)program);
}

void mipmap_generate(struct gpu_texture *texture, GLenum point)
{
    const struct gpu *gpu = texture->gpu;
    if (gpu->fetches_samples && gpu->info.has[GPU_FLOAT_TARGETS] &&
        (texture->shape == GPU_2D || texture->shape == GPU_CUBE))
        draw_mipmaps(texture);
    else
        gpu->gl.GenerateMipmap(point);
    texture->has_mipmaps = true;
}
