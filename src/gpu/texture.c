/* Textures, and how they are sampled. */
#include <stdlib.h>
#include <string.h>

#include "gpu/internal.h"
#include "image/colour.h"

/* The largest finite 16-bit float. */
#define HALF_MAX 65504.0F

static const GLenum bind_points[] = {
    [GPU_2D] = GL_TEXTURE_2D, [GPU_CUBE] = GL_TEXTURE_CUBE_MAP,
    [GPU_1D] = GL_TEXTURE_1D, [GPU_RECTANGLE] = GL_TEXTURE_RECTANGLE,
    [GPU_3D] = GL_TEXTURE_3D, [GPU_ARRAY] = GL_TEXTURE_2D_ARRAY,
};

static const struct texture_format depth_format = {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8};

GLenum texture_format(enum pixel_format format)
{
    static const GLenum stored[FORMAT_COUNT] = {
#define PIXEL_FORMAT(id, ...) GL_##id,
#include "base/graphics/pixel_formats.def"
#undef PIXEL_FORMAT
    };
    return stored[format];
}

/* ES wants the channels and the type to suit the format even where there are no pixels. */
static struct texture_format layout_of(enum pixel_format format)
{
    static const GLenum channels[][4] = {{GL_RED, GL_RG, GL_RGB, GL_RGBA},
                                         {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}};
    static const GLenum types[][3] = {
        [NUMBER_FLOAT] = {GL_FLOAT, GL_FLOAT, GL_FLOAT},
        [NUMBER_INT] = {GL_BYTE, GL_SHORT, GL_INT},
        [NUMBER_UINT] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT},
        [NUMBER_LEVELS] = {GL_UNSIGNED_BYTE},
        [NUMBER_SRGB] = {GL_UNSIGNED_BYTE},
    };
    const struct format_facts *facts = &format_facts[format];
    return (struct texture_format){(GLint)texture_format(format),
                                   channels[number_is_whole(facts->kind)][facts->channels - 1],
                                   types[facts->kind][facts->bits / 16]};
}

static struct gpu_texture *begin_texture(struct gpu *gpu, enum gpu_shape shape, int width, int height, int layers)
{
    struct gpu_texture *texture = memory_zeroed(1, sizeof *texture);
    *texture = (struct gpu_texture){.gpu = gpu, .shape = shape, .size = {width, height, layers}};
    gpu->gl.GenTextures(1, &texture->name);
    gpu->gl.BindTexture(bind_points[shape], texture->name);
    return texture;
}

static void upload(const struct gpu_texture *texture, int level, int layer, const void *pixels)
{
    const struct texture_format *format = &texture->stored;
    const struct gl *gl = &texture->gpu->gl;
    const int size[] = {texture_side(texture, 0, level), texture_side(texture, 1, level),
                        texture_side(texture, 2, level)};
    GLenum point = bind_points[texture->shape];
    if (texture->shape == GPU_1D) {
        gl->TexImage1D(point, level, format->stored, size[0], 0, format->channels, format->type, pixels);
    } else if (texture->shape == GPU_3D || texture->shape == GPU_ARRAY) {
        if (layer == 0)
            gl->TexImage3D(point, level, format->stored, size[0], size[1], size[2], 0, format->channels, format->type,
                           NULL);
        gl->TexSubImage3D(point, level, 0, 0, layer, size[0], size[1], 1, format->channels, format->type, pixels);
    } else {
        point = texture->shape == GPU_CUBE ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer : point;
        gl->TexImage2D(point, level, format->stored, size[0], size[1], 0, format->channels, format->type, pixels);
    }
}

static struct texture_format choose_format(const struct gpu *gpu, const struct gpu_texture_desc *desc)
{
    static const enum pixel_format of_bytes[] = {[GPU_TEXEL_FLOAT] = FORMAT_RGBA8,
                                                 [GPU_TEXEL_SRGB] = FORMAT_SRGB8_ALPHA8,
                                                 [GPU_TEXEL_INT] = FORMAT_RGBA16I,
                                                 [GPU_TEXEL_UINT] = FORMAT_RGBA8UI};
    if (desc->texel == GPU_TEXEL_RGB9_E5)
        return (struct texture_format){GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV};
    enum image_format widest = IMAGE_8_BIT;
    for (size_t i = 0; i < desc->count; i++)
        widest = desc->images[i].format > widest ? desc->images[i].format : widest;
    if (widest == IMAGE_8_BIT)
        return desc->texel == GPU_TEXEL_SHADOW ? depth_format : layout_of(of_bytes[desc->texel]);
    if (widest == IMAGE_16_BIT && (desc->texel == GPU_TEXEL_INT || desc->texel == GPU_TEXEL_UINT))
        return layout_of(desc->texel == GPU_TEXEL_INT ? FORMAT_RGBA32I : FORMAT_RGBA32UI);
    /* GLES has no 16-bit levels, and a half float has only 11 bits. */
    bool full = desc->exact || (widest == IMAGE_16_BIT && gpu->info.has[GPU_FLOAT_FILTER]);
    return layout_of(full ? FORMAT_RGBA32F : FORMAT_RGBA16F);
}

static void convert_to_floats(const struct image *image, int y, const struct gpu_texture_desc *desc, float *row)
{
    for (int x = 0; x < image->width; x++, row += 4) {
        image_get(image, x, y, row);
        for (int c = 0; c < 4; c++) {
            if (image->format == IMAGE_FLOAT && !desc->exact)
                row[c] = row[c] > HALF_MAX ? HALF_MAX : row[c] < -HALF_MAX ? -HALF_MAX : isnan(row[c]) ? 0 : row[c];
            else if (image->format != IMAGE_FLOAT && desc->texel == GPU_TEXEL_SRGB && c < 3)
                row[c] = colour_to_linear(row[c]);
        }
        for (int c = 0; desc->premultiply && c < 3; c++)
            row[c] *= row[3];
    }
}

/* The image's rows in GL's order and in the format's type. The caller frees them. */
static void *convert(const struct image *image, GLenum type, const struct gpu_texture_desc *desc)
{
    size_t count = (size_t)image->width * 4, bytes = type == GL_UNSIGNED_BYTE ? 1 : type == GL_SHORT ? 2 : 4;
    char *rows = memory_resize(NULL, image_area(image), bytes * 4);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *from = image_at(image, 0, y);
        void *row = rows + (size_t)(desc->top_down ? y : image->height - 1 - y) * count * bytes;
        if (type == GL_UNSIGNED_BYTE)
            memcpy(row, from, count);
        else if (type == GL_FLOAT)
            convert_to_floats(image, y, desc, row);
        for (size_t i = 0; type == GL_UNSIGNED_BYTE && desc->premultiply && i < count; i++)
            ((uint8_t *)row)[i] = i % 4 == 3 ? from[i] : (uint8_t)((from[i] * from[i | 3] + 127) / 255);
        for (size_t i = 0; type == GL_SHORT && i < count; i++)
            ((int16_t *)row)[i] = from[i];
        for (size_t i = 0; (type == GL_INT || type == GL_UNSIGNED_INT) && i < count; i++)
            ((int32_t *)row)[i] = image->format == IMAGE_16_BIT ? ((const uint16_t *)from)[i] : from[i];
    }
    return rows;
}

static void upload_level(const struct gpu_texture *texture, const struct gpu_texture_desc *desc, int level)
{
    const struct texture_format *format = &texture->stored;
    const struct image *images = desc->images + (size_t)level * desc->count;
    for (int i = 0; i < texture_side(texture, 2, level); i++) {
        bool as_it_is =
            desc->top_down && !desc->premultiply && (format->type == GL_UNSIGNED_BYTE || format->stored == GL_RGB9_E5);
        void *converted = as_it_is ? NULL : convert(&images[i], format->type, desc);
        upload(texture, level, i, as_it_is ? images[i].pixels : converted);
        free(converted);
    }
}

struct gpu_texture *gpu_texture_create(struct gpu *gpu, const struct gpu_texture_desc *desc, struct error *err)
{
    const struct image *first = desc->images;
    int limit = desc->shape == GPU_CUBE ? gpu->info.max_cube_size : gpu->info.max_texture_size;
    if (first->width > limit || first->height > limit) {
        error_at(err, NOWHERE, "a texture of %dx%d is past the driver's limit of %d pixels a side", first->width,
                 first->height, limit);
        return NULL;
    }
    struct gpu_texture *texture = begin_texture(gpu, desc->shape, first->width, first->height, (int)desc->count);
    texture->stored = choose_format(gpu, desc);
    const struct texture_format *format = &texture->stored;
    texture->unfilterable =
        format->channels == GL_RGBA_INTEGER || (format->stored == GL_RGBA32F && !gpu->info.has[GPU_FLOAT_FILTER]);
    texture->own_levels = desc->levels > 1;
    for (int level = 0; level == 0 || level < desc->levels; level++)
        upload_level(texture, desc, level);
    if (texture->own_levels)
        gpu->gl.TexParameteri(bind_points[desc->shape], GL_TEXTURE_MAX_LEVEL, desc->levels - 1);
    if (gpu_check(gpu, err))
        return texture;
    gpu_texture_destroy(texture);
    return NULL;
}

struct gpu_texture *texture_create_blank(struct gpu *gpu, const struct gpu_target_desc *desc, int output)
{
    bool depth = output == GPU_DEPTH_OUTPUT, cube = desc->cube && !depth;
    struct gpu_texture *texture = begin_texture(gpu, cube ? GPU_CUBE : GPU_2D, desc->width, desc->height, 1);
    texture->format = gpu_output_format(desc, depth ? 0 : output);
    const struct format_facts *facts = &format_facts[texture->format];
    texture->unfilterable =
        depth || number_is_whole(facts->kind) || (facts->bits == 32 && !gpu->info.has[GPU_FLOAT_FILTER]);
    texture->stored = depth ? depth_format : layout_of(texture->format);
    GLenum point = bind_points[texture->shape];
    texture->has_levels = desc->image;
    /* ES takes as an image only a texture whose levels are fixed. */
    if (desc->image && !depth)
        gpu->gl.TexStorage2D(point, ilogb(fmax(desc->width, desc->height)) + 1, (GLenum)texture->stored.stored,
                             desc->width, desc->height);
    else
        for (int face = 0; face < (cube ? CUBE_FACES : 1); face++)
            upload(texture, 0, face, NULL);
    /* Otherwise the driver expects mipmaps, and a format that it can filter. */
    gpu->gl.TexParameteri(point, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gpu->gl.TexParameteri(point, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

void gpu_texture_write(struct gpu_texture *texture, struct rect area, const float *pixels)
{
    const struct gl *gl = &texture->gpu->gl;
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height, GL_RGBA, GL_FLOAT, pixels);
}

void gpu_texture_destroy(struct gpu_texture *texture)
{
    if (texture)
        texture->gpu->gl.DeleteTextures(1, &texture->name);
    free(texture);
}

GLuint texture_sampler(struct gpu *gpu, const struct sampling *sampling, bool compare)
{
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER};
    static const GLint filters[2][2] = {{GL_LINEAR, GL_NEAREST}, {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST}};
    size_t kind = ((sampling->minify * 2 + sampling->magnify) * 2 + sampling->mipmaps) * 2 + compare;
    kind = (kind * WRAP_COUNT + sampling->wrap[0]) * WRAP_COUNT + sampling->wrap[1];
    GLuint *sampler = &gpu->samplers[kind];
    if (*sampler)
        return *sampler;
    const struct gl *gl = &gpu->gl;
    gl->GenSamplers(1, sampler);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, filters[sampling->mipmaps][sampling->minify]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, filters[0][sampling->magnify]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[sampling->wrap[0]]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[sampling->wrap[1]]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_R, wraps[sampling->wrap[1]]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_COMPARE_MODE, compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    return *sampler;
}

void texture_bind(struct gpu *gpu, GLint unit, const struct gpu_variable *sampler, struct gpu_texture *texture,
                  const struct sampling *sampling)
{
    const struct gl *gl = &gpu->gl;
    gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl->BindTexture(bind_points[sampler->shape], texture ? texture->name : 0);
    if (!texture)
        return;
    /* With sampling that its kind does not allow, a texture would read as black. */
    struct sampling allowed = *sampling;
    bool compare = sampler->texel == GPU_TEXEL_SHADOW;
    if (texture->unfilterable && !compare)
        allowed.minify = allowed.magnify = FILTER_NEAREST;
    if (texture->shape == GPU_RECTANGLE || texture->shape == GPU_CUBE)
        allowed.wrap[0] = allowed.wrap[1] = WRAP_CLAMP;
    allowed.mipmaps &= (!texture->unfilterable || texture->own_levels) && texture->shape != GPU_RECTANGLE;
    if (allowed.mipmaps && !texture->has_mipmaps && !texture->own_levels)
        mipmap_generate(texture, bind_points[texture->shape]);
    gl->BindSampler((GLuint)unit, texture_sampler(gpu, &allowed, compare));
}
