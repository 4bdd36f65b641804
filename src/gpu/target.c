/* Framebuffers, and reading pixels back from them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/internal.h"

static void attach_face(const struct gpu_target *target, GLenum point)
{
    GLenum face = target->desc.cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)target->face : GL_TEXTURE_2D;
    target->gpu->gl.FramebufferTexture2D(point, GL_COLOR_ATTACHMENT0, face, target->colour->name, 0);
}

static void attach_depth(struct gpu_target *target)
{
    target->depth = texture_create_blank(target->gpu, &target->desc, true);
    target->gpu->gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, target->depth->name, 0);
}

static void attach_multisampled(struct gpu_target *target)
{
    static const GLenum colour_formats[] = {GL_RGBA8, GL_RGBA16F, GL_RGBA32F};
    const struct gl *gl = &target->gpu->gl;
    const struct gpu_target_desc *desc = &target->desc;
    gl->GenRenderbuffers(2, target->renderbuffers);
    for (int depth = 0; depth < 2; depth++) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, target->renderbuffers[depth]);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, desc->samples,
                                           depth ? GL_DEPTH24_STENCIL8 : colour_formats[desc->format], desc->width,
                                           desc->height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                    GL_RENDERBUFFER, target->renderbuffers[depth]);
    }
}

static bool build(struct gpu_target *target, struct error *err)
{
    const struct gl *gl = &target->gpu->gl;
    target->colour = texture_create_blank(target->gpu, &target->desc, false);
    gl->GenFramebuffers(1, &target->drawn);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    if (target->desc.samples > 1) {
        attach_multisampled(target);
        gl->GenFramebuffers(1, &target->resolved);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved);
        attach_face(target, GL_READ_FRAMEBUFFER);
    } else {
        attach_face(target, GL_FRAMEBUFFER);
        attach_depth(target);
    }
    bool complete = gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    if (gpu_check(target->gpu, err) && complete)
        return true;
    error_machine(err, "the driver cannot provide %dx%d pixels with %d sample%s%s", target->desc.width,
                  target->desc.height, target->desc.samples, target->desc.samples > 1 ? "s" : "",
                  target->desc.format == FORMAT_RGBA8 ? "" : " in floating point");
    return error_hint(err, "memory may be short: lower --jobs, --resolution or --samples");
}

struct gpu_target *gpu_target_create(struct gpu *gpu, const struct gpu_target_desc *desc, struct error *err)
{
    int limit = desc->cube && gpu->info.max_cube_size < gpu->info.max_size ? gpu->info.max_cube_size : gpu->info.max_size;
    if (desc->width > limit || desc->height > limit) {
        error_at(err, NOWHERE, "%dx%d is past the driver's limit of %d pixels a side", desc->width, desc->height, limit);
        error_hint(err, "lower the resolution; `glshot info` shows each device's limits");
        return NULL;
    }
    struct gpu_target *target = memory_zeroed(1, sizeof *target);
    *target = (struct gpu_target){.gpu = gpu, .desc = *desc};
    if (build(target, err))
        return target;
    gpu_target_destroy(target);
    return NULL;
}

void gpu_target_destroy(struct gpu_target *target)
{
    if (!target)
        return;
    const struct gl *gl = &target->gpu->gl;
    gl->DeleteFramebuffers(2, (GLuint[]){target->drawn, target->resolved});
    gl->DeleteRenderbuffers(2, target->renderbuffers);
    gpu_texture_destroy(target->colour);
    gpu_texture_destroy(target->depth);
    free(target);
}

const struct gpu_target_desc *gpu_target_desc(const struct gpu_target *target)
{
    return &target->desc;
}

void gpu_target_begin(struct gpu_target *target, int face, const float colour[4])
{
    const struct gl *gl = &target->gpu->gl;
    target->gpu->target = target;
    target->face = face;
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    if (target->desc.cube && !target->resolved)
        attach_face(target, GL_FRAMEBUFFER);
    gl->Viewport(0, 0, target->desc.width, target->desc.height);
    /* Drivers round a value between two levels as they please. */
    float exact[4];
    for (int c = 0; c < 4; c++)
        exact[c] = target->desc.format == FORMAT_RGBA8 ? roundf(colour[c] * 255) / 255 : colour[c];
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(exact[0], exact[1], exact[2], exact[3]);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void resolve(const struct gpu_target *target, GLbitfield buffers)
{
    const struct gl *gl = &target->gpu->gl;
    int width = target->desc.width, height = target->desc.height;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->drawn);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolved);
    if (target->desc.cube)
        attach_face(target, GL_DRAW_FRAMEBUFFER);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, GL_NEAREST);
}

void gpu_target_end(struct gpu_target *target)
{
    target->colour->has_mipmaps = false;
    if (!target->resolved)
        return;
    if (!target->depth) {
        target->gpu->gl.BindFramebuffer(GL_FRAMEBUFFER, target->resolved);
        attach_depth(target);
    }
    resolve(target, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

struct gpu_texture *gpu_target_texture(struct gpu_target *target, bool depth)
{
    return depth ? target->depth : target->colour;
}

static void flip(struct image *image, struct rect area)
{
    size_t size = (size_t)area.width * 4;
    uint8_t *spare = memory_resize(NULL, size + 1, 1);
    for (int top = area.y, bottom = area.y + area.height - 1; top < bottom; top++, bottom--) {
        memcpy(spare, image_at(image, area.x, top), size);
        memcpy(image_at(image, area.x, top), image_at(image, area.x, bottom), size);
        memcpy(image_at(image, area.x, bottom), spare, size);
    }
    free(spare);
}

bool gpu_target_read(struct gpu_target *target, struct image *out, struct error *err)
{
    const struct gl *gl = &target->gpu->gl;
    struct rect area = {0, 0, target->desc.width, target->desc.height};
    if (!image_resize(out, area.width, area.height, err))
        return false;
    if (target->resolved)
        resolve(target, GL_COLOR_BUFFER_BIT);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved ? target->resolved : target->drawn);
    gl->ReadPixels(0, 0, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE, out->pixels);
    flip(out, area);
    out->opaque = target->desc.opaque;
    if (!out->opaque)
        image_unpremultiply(out, area);
    return gpu_check(target->gpu, err);
}
