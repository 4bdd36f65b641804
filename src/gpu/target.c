/* Framebuffers. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "gpu/internal.h"
#include "image/colour.h"

void target_attach_face(const struct gpu_target *target, GLenum point)
{
    GLenum face = target->desc.cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)target->face : GL_TEXTURE_2D;
    for (int i = 0; i <= target->desc.more.count; i++)
        target->gpu->gl.FramebufferTexture2D(point, GL_COLOR_ATTACHMENT0 + (GLenum)i, face, target->colours[i]->name,
                                             0);
}

struct gpu_texture *target_attach_depth(const struct gpu_target *target, int samples)
{
    const struct gl *gl = &target->gpu->gl;
    struct gpu_texture *depth = samples > 1 ? memory_zeroed(1, sizeof *depth)
                                            : texture_create_blank(target->gpu, &target->desc, GPU_DEPTH_OUTPUT);
    GLenum point = samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    if (samples > 1) {
        depth->gpu = target->gpu;
        gl->GenTextures(1, &depth->name);
        gl->BindTexture(point, depth->name);
        gl->TexStorage2DMultisample(point, samples, GL_DEPTH24_STENCIL8, target->desc.width, target->desc.height,
                                    GL_TRUE);
        gl->BindTexture(point, 0);
    }
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, point, depth->name, 0);
    return depth;
}

static void attach_multisampled(struct gpu_target *target)
{
    const struct gl *gl = &target->gpu->gl;
    const struct gpu_target_desc *desc = &target->desc;
    target->fetchable =
        desc->read && desc->format == FORMAT_RGBA8 && target->gpu->fetches_samples && desc->samples <= FETCHED_SAMPLES;
    if (target->fetchable) {
        gl->GenTextures(1, target->multisampled);
        gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, target->multisampled[0]);
        gl->TexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, FETCHED_SAMPLES, GL_RGBA8, desc->width, desc->height,
                                    GL_TRUE);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE,
                                 target->multisampled[0], 0);
    }
    if (desc->layered)
        target->multisampled_depth = target_attach_depth(target, desc->samples);
    for (int depth = target->fetchable; depth < 2 - desc->layered; depth++) {
        gl->GenRenderbuffers(1, &target->multisampled[depth]);
        gl->BindRenderbuffer(GL_RENDERBUFFER, target->multisampled[depth]);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, desc->samples,
                                           depth ? GL_DEPTH24_STENCIL8 : texture_format(desc->format), desc->width,
                                           desc->height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                    GL_RENDERBUFFER, target->multisampled[depth]);
    }
}

static void make_flat(struct gpu_target *target)
{
    const struct gl *gl = &target->gpu->gl;
    gl->GenRenderbuffers(1, &target->flat_colour);
    gl->BindRenderbuffer(GL_RENDERBUFFER, target->flat_colour);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, texture_format(target->desc.format), target->desc.width,
                                       target->desc.height);
    gl->GenFramebuffers(1, &target->flat);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->flat);
    gl->FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target->flat_colour);
}

static bool build(struct gpu_target *target, struct error *err)
{
    const struct gl *gl = &target->gpu->gl;
    for (int i = 0; i <= target->desc.more.count; i++)
        target->colours[i] = texture_create_blank(target->gpu, &target->desc, i);
    if (target->desc.layered)
        peel_build(target);
    gl->GenFramebuffers(1, &target->drawn);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    if (target->desc.samples > 1) {
        attach_multisampled(target);
        if (target->desc.cube)
            make_flat(target);
        gl->GenFramebuffers(1, &target->resolved);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved);
        target_attach_face(target, GL_READ_FRAMEBUFFER);
    } else {
        target_attach_face(target, GL_FRAMEBUFFER);
        target->depth = target_attach_depth(target, 1);
    }
    bool complete = gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    if (gpu_check(target->gpu, err) && complete)
        return true;
    if (target->gpu->info.lost)
        return false;
    error_machine(err, "%sthe driver cannot provide %dx%d pixels with %d sample%s, as %s",
                  memory_is_short() ? ERROR_OUT_OF_MEMORY ": " : "", target->desc.width, target->desc.height,
                  target->desc.samples, target->desc.samples > 1 ? "s" : "", format_facts[target->desc.format].name);
    return error_hint(
        err, "memory may be short: lower --jobs, --resolution or --samples, or use smaller models and textures");
}

int gpu_max_samples(struct gpu *gpu, enum pixel_format format)
{
    /* ES may offer fewer for floating point. The counts come highest first. */
    GLint most = gpu->info.desktop ? gpu->info.max_samples : 1;
    if (!gpu->info.desktop)
        gpu->gl.GetInternalformativ(GL_RENDERBUFFER, texture_format(format), GL_SAMPLES, 1, &most);
    return most > 1 ? most : 1;
}

struct gpu_target *gpu_target_create(struct gpu *gpu, const struct gpu_target_desc *desc, struct error *err)
{
    int limit = desc->cube ? MIN(gpu->info.max_cube_size, gpu->info.max_size) : gpu->info.max_size;
    if (desc->width > limit || desc->height > limit) {
        error_at(err, NOWHERE, "%dx%d is past the driver's limit of %d pixels a side", desc->width, desc->height,
                 limit);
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
    gl->DeleteFramebuffers(3, (GLuint[]){target->drawn, target->resolved, target->flat});
    (target->fetchable ? gl->DeleteTextures : gl->DeleteRenderbuffers)(1, &target->multisampled[0]);
    gl->DeleteRenderbuffers(2, (GLuint[]){target->multisampled[1], target->flat_colour});
    for (size_t i = 0; i < MAX_OUTPUTS; i++)
        gpu_texture_destroy(target->colours[i]);
    gpu_texture_destroy(target->depth);
    gl->DeleteFramebuffers(2, target->layer_framebuffers);
    gpu_texture_destroy(target->multisampled_depth);
    gpu_texture_destroy(target->layer_depths[0]);
    gpu_texture_destroy(target->layer_depths[1]);
    free(target);
}

const struct gpu_target_desc *gpu_target_desc(const struct gpu_target *target)
{
    return &target->desc;
}

struct rect gpu_target_area(const struct gpu_target *target)
{
    return target->area;
}

bool gpu_target_assume_opaque(struct gpu_target *target, bool assume)
{
    bool cannot_blend = target->desc.format == FORMAT_RGBA32F && !target->gpu->info.has[GPU_FLOAT_BLEND];
    return target->assume_opaque = assume && (target->fetchable || cannot_blend) && target->desc.opaque;
}

void target_select(const struct gpu_target *target, unsigned outputs)
{
    GLenum buffers[MAX_OUTPUTS];
    for (unsigned i = 0; i < MAX_OUTPUTS; i++)
        buffers[i] = outputs >> i & 1 ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    if (target->desc.more.count)
        target->gpu->gl.DrawBuffers(target->desc.more.count + 1, buffers);
}

/* glClear has one colour for all outputs, and none for integers. */
static void clear_each(const struct gpu_target *target, const float colour[4])
{
    const struct gl *gl = &target->gpu->gl;
    target_select(target, ~0U);
    for (int i = 0; i <= target->desc.more.count; i++) {
        enum number_kind kind = format_facts[gpu_output_format(&target->desc, i)].kind;
        if (kind == NUMBER_INT)
            gl->ClearBufferiv(GL_COLOR, i, (GLint[4]){0});
        else if (kind == NUMBER_UINT)
            gl->ClearBufferuiv(GL_COLOR, i, (GLuint[4]){0});
        else
            gl->ClearBufferfv(GL_COLOR, i, i ? (float[4]){0} : colour);
    }
    gl->Clear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void gpu_target_clear_depth(struct gpu_target *target, float depth)
{
    target->gpu->gl.ClearBufferfi(GL_DEPTH_STENCIL, 0, depth, 0);
}

void gpu_target_resume(struct gpu_target *target)
{
    target->gpu->target = target;
    target->gpu->gl.BindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    target->gpu->gl.Viewport(0, 0, target->desc.width, target->desc.height);
}

void gpu_target_begin(struct gpu_target *target, int face, const float colour[4])
{
    const struct gl *gl = &target->gpu->gl;
    target->face = face;
    target->area = bounds_take(target);
    gpu_target_resume(target);
    if (target->desc.cube && !target->resolved)
        target_attach_face(target, GL_FRAMEBUFFER);
    /* Drivers round a value between two levels as they please. */
    float exact[4];
    enum number_kind kind = format_facts[target->desc.format].kind;
    for (int c = 0; c < 4; c++) {
        target->background[c] = (uint8_t)lroundf(colour[c] * 255);
        exact[c] = kind == NUMBER_FLOAT ? colour[c] : (float)target->background[c] / 255;
        exact[c] = kind == NUMBER_SRGB && c < 3 ? colour_to_linear(exact[c]) : exact[c];
    }
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DepthMask(GL_TRUE);
    gl->StencilMask(~0U);
    gl->ClearColor(exact[0], exact[1], exact[2], exact[3]);
    if (target->desc.more.count || number_is_whole(kind))
        clear_each(target, exact);
    else
        gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void gpu_target_viewport(struct gpu_target *target, struct rect area)
{
    target->gpu->gl.Viewport(area.x, area.y, area.width, area.height);
}

void target_blit(const struct gpu_target *target, GLbitfield buffers)
{
    const struct gl *gl = &target->gpu->gl;
    int width = target->desc.width, height = target->desc.height;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->drawn);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolved);
    if (target->desc.cube) {
        target_attach_face(target, GL_DRAW_FRAMEBUFFER);
        gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers & GL_DEPTH_BUFFER_BIT, GL_NEAREST);
        buffers = GL_COLOR_BUFFER_BIT;
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->flat);
        gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, GL_NEAREST);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->flat);
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolved);
    }
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, GL_NEAREST);
}

void gpu_target_end(struct gpu_target *target)
{
    for (int i = 0; i <= target->desc.more.count; i++)
        target->colours[i]->has_mipmaps = false;
    if (!target->resolved)
        return;
    if (!target->depth) {
        target->gpu->gl.BindFramebuffer(GL_FRAMEBUFFER, target->resolved);
        target->depth = target_attach_depth(target, 1);
    }
    target_blit(target, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

struct gpu_texture *gpu_target_texture(struct gpu_target *target, int output)
{
    return output == GPU_DEPTH_OUTPUT ? target->depth : target->colours[output];
}
