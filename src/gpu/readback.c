/* From a target's samples to an image. */
#include <stdlib.h>
#include <string.h>

#include "gpu/internal.h"

/* llvmpipe compiles its blit anew in each process, which costs more than most pictures. It caches a shader of ours. */
static void resolve_upside_down(struct gpu_target *target)
{
    struct gpu *gpu = target->gpu;
    const struct gl *gl = &gpu->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->resolved);
    gl->Viewport(0, 0, target->desc.width, target->desc.height); /* a later step may have had another size */
    gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, target->multisampled[0]);
    draw_prepare_own(gpu, &gpu->resolve, "shaders/glshot/fill.vert", "shaders/glshot/resolve.frag");
    gl->Uniform1iv(gl->GetUniformLocation(gpu->resolve->name, "u_leastAlpha"), 1, &(GLint){target->assume_opaque});
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(target->area.x, target->area.y, target->area.width, target->area.height);
    gl->DrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
    gl->Disable(GL_SCISSOR_TEST);
    gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, 0);
}

static void flip(struct image *image)
{
    size_t size = (size_t)image->width * image_pixel_size(image);
    uint8_t *spare = memory_resize(NULL, size, 1);
    for (int top = 0, bottom = image->height - 1; top < bottom; top++, bottom--) {
        memcpy(spare, image_at(image, 0, top), size);
        memcpy(image_at(image, 0, top), image_at(image, 0, bottom), size);
        memcpy(image_at(image, 0, bottom), spare, size);
    }
    free(spare);
}

static void fill_around(struct image *image, struct rect area, const uint8_t premultiplied[4])
{
    uint8_t colour[4];
    memcpy(colour, premultiplied, sizeof colour);
    image_unpremultiply(&(struct image){1, 1, .pixels = colour}, (struct rect){0, 0, 1, 1});
    int right = area.x + area.width, bottom = area.y + area.height;
    image_fill(image, (struct rect){0, 0, image->width, area.y}, colour);
    image_fill(image, (struct rect){0, area.y, area.x, area.height}, colour);
    image_fill(image, (struct rect){right, area.y, image->width - right, area.height}, colour);
    image_fill(image, (struct rect){0, bottom, image->width, image->height - bottom}, colour);
}

static bool is_opaque(const struct image *image, struct rect area)
{
    if (image->format != IMAGE_FLOAT)
        return image_is_opaque(image, area);
    for (size_t i = 0; i < image_area(image); i++)
        if (image->floats[i * 4 + 3] != 1)
            return false;
    return true;
}

bool gpu_target_read(struct gpu_target *target, struct image *out, struct error *err)
{
    const struct gl *gl = &target->gpu->gl;
    struct rect area = target->area;
    bool bytes = target->desc.format == FORMAT_RGBA8;
    if (!image_allocate(out, target->desc.width, target->desc.height, bytes ? IMAGE_8_BIT : IMAGE_FLOAT, err))
        return false;
    if (target->fetchable)
        resolve_upside_down(target);
    else if (target->resolved)
        target_blit(target, GL_COLOR_BUFFER_BIT);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved ? target->resolved : target->drawn);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, out->width);
    gl->ReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, bytes ? GL_UNSIGNED_BYTE : GL_FLOAT,
                   image_at(out, area.x, area.y));
    if (!target->fetchable)
        flip(out);
    out->opaque = target->desc.opaque && (!target->assume_opaque || is_opaque(out, area));
    if (!target->desc.opaque && !target->straight)
        image_unpremultiply(out, area);
    target->straight = false;
    if (target->fetchable)
        fill_around(out, area, target->background);
    return gpu_check(target->gpu, err);
}

bool gpu_target_read_premultiplied(struct gpu_target *target, struct image *out, struct error *err)
{
    target->straight = true;
    return gpu_target_read(target, out, err);
}

void gpu_target_read_rows(struct gpu_target *target, int rows, float *out)
{
    const struct gl *gl = &target->gpu->gl;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->drawn);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl->ReadPixels(0, 0, target->desc.width, rows, GL_RGBA, GL_FLOAT, out);
}

void gpu_target_read_depths(const struct gpu_target *target, struct gpu_target *scratch, struct image *out)
{
    struct gpu *gpu = target->gpu;
    const struct gl *gl = &gpu->gl;
    bool several = target->desc.samples > 1;
    const GLenum point = several ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    gpu_target_resume(scratch);
    draw_prepare_own(gpu, &gpu->depths, "shaders/glshot/fill.vert", "shaders/glshot/depths.frag");
    gl->Uniform1iv(gl->GetUniformLocation(gpu->depths->name, several ? "u_one" : "u_several"), 1, &(GLint){1});
    gl->Uniform1iv(gl->GetUniformLocation(gpu->depths->name, several ? "u_several" : "u_one"), 1, &(GLint){0});
    gl->Uniform1iv(gl->GetUniformLocation(gpu->depths->name, "u_samples"), 1, &target->desc.samples);
    gl->Uniform1iv(gl->GetUniformLocation(gpu->depths->name, "u_height"), 1, &target->desc.height);
    gl->ActiveTexture(GL_TEXTURE0);
    gl->BindSampler(0, 0);
    gl->BindTexture(point, (several ? target->multisampled_depth : target->depth)->name);
    gl->DrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
    gl->BindTexture(point, 0);
    gpu_target_read_rows(scratch, out->height, out->floats);
}

/* The pixels come as the one type that ES promises for the format. */
static void read_face(const struct gpu_target *target, enum number_kind kind, union scalar *out)
{
    const struct gl *gl = &target->gpu->gl;
    const GLenum types[] = {GL_FLOAT, GL_INT, GL_UNSIGNED_INT, GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE};
    struct image face = {target->desc.width, target->desc.height, .format = IMAGE_FLOAT, .data = out};
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl->ReadPixels(0, 0, face.width, face.height, number_is_whole(kind) ? GL_RGBA_INTEGER : GL_RGBA, types[kind], out);
    for (size_t i = image_area(&face) * 4; types[kind] == GL_UNSIGNED_BYTE && i-- > 0;)
        out[i].real = (float)((const uint8_t *)out)[i] / UINT8_MAX;
    if (!target->desc.cube) /* whose faces have their top rows first already */
        flip(&face);
}

bool gpu_target_read_words(struct gpu_target *target, int output, struct words *out, struct error *err)
{
    const struct gl *gl = &target->gpu->gl;
    const struct gpu_target_desc *desc = &target->desc;
    int faces = desc->cube ? CUBE_FACES : 1;
    size_t each = (size_t)desc->width * (size_t)desc->height * 4, count = each * (size_t)faces;
    if (!image_check_size(desc->width, (int64_t)desc->height * faces, err))
        return false;
    *out = (struct words){memory_resize(out->items, count, sizeof *out->items), count, desc->width,
                          desc->height * faces, gpu_output_format(desc, output)};
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved ? target->resolved : target->drawn);
    gl->ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)output);
    for (int face = 0; face < faces; face++) {
        target->face = face;
        if (desc->cube)
            target_attach_face(target, GL_READ_FRAMEBUFFER);
        read_face(target, format_facts[out->format].kind, out->items + each * (size_t)face);
    }
    return gpu_check(target->gpu, err);
}
