/* What not every driver has. */
#include <string.h>

#include "gpu/internal.h"

static const struct {
    const char *name;
    int es, desktop;       /* the GLSL version from which it is always there; 0 for none */
    const char *extension; /* one that brings it sooner */
    const char *needs;
} features[GPU_FEATURE_COUNT] = {
    [GPU_GEOMETRY] = {"geometry shaders", 320, 150, "_geometry_shader ", "OpenGL ES 3.2 or OpenGL 3.2"},
    [GPU_TESSELLATION] = {"tessellation shaders", 320, 400, "_tessellation_shader ", "OpenGL ES 3.2 or OpenGL 4.0"},
    [GPU_COMPUTE] = {"compute shaders", 310, 430, "GL_ARB_compute_shader", "OpenGL ES 3.1 or OpenGL 4.3"},
    [GPU_STORAGE] = {"storage buffers", 310, 430, "GL_ARB_shader_storage_buffer_object", "OpenGL ES 3.1 or OpenGL 4.3"},
    [GPU_FLOAT_TARGETS] = {"float targets", 320, 130, "GL_EXT_color_buffer_", "EXT_color_buffer_float"},
    [GPU_FLOAT_BLEND] = {"blending into 32-bit floats", 0, 130, "GL_EXT_float_blend", "EXT_float_blend"},
    [GPU_FLOAT_FILTER] = {"filtering of 32-bit floats", 0, 130, "GL_OES_texture_float_linear",
                          "OES_texture_float_linear"},
    [GPU_SAMPLE_MASKS] = {"sample masks", 320, 430, "GL_OES_sample_variables", "OpenGL ES 3.2 or OpenGL 4.3"},
    [GPU_BORDER_CLAMP] = {"textures with a border", 320, 110, "_texture_border_clamp", "OES_texture_border_clamp"},
};

void features_find(struct gpu *gpu)
{
    struct gl *gl = &gpu->gl;
    struct gpu_info *info = &gpu->info;
    const char *extensions = (const char *)gl->GetString(GL_EXTENSIONS);
    for (size_t i = 0; i < GPU_FEATURE_COUNT; i++) {
        int since = info->desktop ? features[i].desktop : features[i].es;
        info->has[i] = (since && info->glsl_version >= since) || strstr(extensions, features[i].extension);
    }
    info->has[GPU_SAMPLE_MASKS] &= info->glsl_version >= 310; /* for multisampled textures */
    gl->GetIntegerv(GL_MAX_DRAW_BUFFERS, &info->max_outputs);
    if (info->has[GPU_TESSELLATION])
        gl->GetIntegerv(GL_MAX_PATCH_VERTICES, &info->max_patch);
    if (info->has[GPU_TESSELLATION] && !info->desktop && info->glsl_version < features[GPU_TESSELLATION].es)
        gl->PatchParameteri = (PFNGLPATCHPARAMETERIPROC)gpu->context.lookup("glPatchParameteriEXT");
    for (GLuint axis = 0; info->has[GPU_COMPUTE] && axis < 3; axis++)
        gl->GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &info->max_groups[axis]);
    GLint64 bytes = 0;
    if (info->has[GPU_STORAGE])
        gl->GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
    info->max_storage = (size_t)bytes;
}

bool gpu_require(const struct gpu *gpu, enum gpu_feature feature, struct place place, struct error *err)
{
    if (gpu->info.has[feature])
        return true;
    error_fill(err, ERROR_MACHINE, place, "the driver lacks %s (%s)", features[feature].name, features[feature].needs);
    error_add_detail(err, "%s; %s", gpu->info.renderer, gpu->info.version);
    return error_hint(err, "`glshot info` lists the devices; Mesa's software driver has it: --device software");
}
