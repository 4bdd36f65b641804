/* Choosing a back end, and setting a context up. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "gpu/internal.h"

static int get_integer(const struct gl *gl, GLenum name)
{
    GLint values[2] = {0};
    gl->GetIntegerv(name, values);
    return values[0];
}

bool context_is_software(const char *renderer)
{
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") || strstr(renderer, "SwiftShader");
}

static void read_info(struct gpu *gpu)
{
    const struct gl *gl = &gpu->gl;
    struct gpu_info *info = &gpu->info;
    info->device = gpu->context.device;
    info->desktop = gpu->context.desktop;
    snprintf(info->renderer, sizeof info->renderer, "%s", gl->GetString(GL_RENDERER));
    snprintf(info->version, sizeof info->version, "%s%s", info->desktop ? "OpenGL " : "", gl->GetString(GL_VERSION));
    info->llvmpipe = strstr(info->renderer, "llvmpipe") != NULL;
    info->softpipe = strstr(info->renderer, "softpipe") != NULL;
    info->software = gpu->context.software || context_is_software(info->renderer);
    info->own_driver = gpu->context.own_driver;
    info->gpus_hidden = gpu->context.gpus_hidden;
    snprintf(info->passed_over, sizeof info->passed_over, "%s", gpu->context.passed_over);
    const char *glsl = (const char *)gl->GetString(GL_SHADING_LANGUAGE_VERSION);
    char *point;
    info->glsl_version = 100 * (int)strtol(glsl + strcspn(glsl, "0123456789"), &point, 10);
    info->glsl_version += *point == '.' && point[1] ? 10 * (point[1] - '0') : 0;
    info->max_texture_size = get_integer(gl, GL_MAX_TEXTURE_SIZE);
    info->max_cube_size = get_integer(gl, GL_MAX_CUBE_MAP_TEXTURE_SIZE);
    int sizes[] = {get_integer(gl, GL_MAX_RENDERBUFFER_SIZE), get_integer(gl, GL_MAX_VIEWPORT_DIMS)};
    info->max_size = MIN(MIN(sizes[0], sizes[1]), info->max_texture_size);
    info->max_samples = MAX(get_integer(gl, GL_MAX_SAMPLES), 1);
    info->max_textures = get_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
}

static void on_debug_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar *message, const void *user)
{
    (void)source, (void)type, (void)id, (void)severity, (void)length;
    struct gpu *gpu = (struct gpu *)user;
    if (!*gpu->complaint)
        snprintf(gpu->complaint, sizeof gpu->complaint, "%s", message);
}

static void listen_for_errors(struct gpu *gpu)
{
    struct gl *gl = &gpu->gl;
    if (!strstr((const char *)gl->GetString(GL_EXTENSIONS), "GL_KHR_debug"))
        return;
    if (!gpu->info.desktop) { /* before ES 3.2, these have only the extension's names */
        gl->DebugMessageCallback = (PFNGLDEBUGMESSAGECALLBACKPROC)gpu->context.lookup("glDebugMessageCallbackKHR");
        gl->DebugMessageControl = (PFNGLDEBUGMESSAGECONTROLPROC)gpu->context.lookup("glDebugMessageControlKHR");
    }
    gl->DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    gl->DebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL, GL_TRUE);
    gl->DebugMessageCallback(on_debug_message, gpu);
    gl->Enable(GL_DEBUG_OUTPUT);
    gl->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
}

static void find_reset_status(struct gpu *gpu)
{
    const char *extensions = (const char *)gpu->gl.GetString(GL_EXTENSIONS);
    bool core = gpu->info.glsl_version >= (gpu->info.desktop ? 450 : 320);
    const char *name = core                                      ? "glGetGraphicsResetStatus"
                       : strstr(extensions, "GL_ARB_robustness") ? "glGetGraphicsResetStatusARB"
                       : strstr(extensions, "GL_EXT_robustness") ? "glGetGraphicsResetStatusEXT"
                       : strstr(extensions, "GL_KHR_robustness") ? "glGetGraphicsResetStatusKHR"
                                                                 : NULL;
    gpu->reset_status = name ? (PFNGLGETGRAPHICSRESETSTATUSPROC)gpu->context.lookup(name) : NULL;
}

static void set_up(struct gpu *gpu)
{
    struct gl *gl = &gpu->gl;
#define LOOK_UP(name) gl->name = (__typeof__(gl->name))gpu->context.lookup("gl" #name);
    GL_FUNCTIONS(LOOK_UP)
#undef LOOK_UP
    read_info(gpu);
    listen_for_errors(gpu);
    find_reset_status(gpu);
    gpu->fetches_samples = gpu->info.llvmpipe && gpu->info.glsl_version >= (gpu->info.desktop ? 430 : 310);
    /* Other drivers may fit a triangle's depths to its corners as they are rounded. */
    gpu->margin_slope =
        gpu->info.llvmpipe ? DEPTH_MARGIN_SLOPE : 2.0F / (float)(1 << get_integer(gl, GL_SUBPIXEL_BITS));
    features_find(gpu);
    GLuint vertex_array;
    gl->GenVertexArrays(1, &vertex_array);
    gl->BindVertexArray(vertex_array);
    gl->Disable(GL_DITHER);
    if (gpu->context.desktop) { /* ES always has these on */
        gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        gl->Enable(GL_PROGRAM_POINT_SIZE);
        gl->Enable(GL_POINT_SPRITE);
        gl->Enable(GL_FRAMEBUFFER_SRGB);
    }
}

static bool open_context(struct gpu *gpu, struct gpu_choice choice, bool desktop, struct error *err)
{
    bool hardware = choice.device == GPU_DEVICE_HARDWARE;
    error_machine(err, "cannot open %s context%s", desktop ? "a desktop OpenGL" : "an OpenGL",
                  hardware ? " on a GPU" : "");
    gpu->info.backend = GPU_BACKEND_EGL;
    if (choice.backend != GPU_BACKEND_OSMESA && egl_open(&gpu->context, choice, desktop, err))
        return true;
    if (hardware)
        return error_hint(
            err, "`glshot info` lists the devices. A GPU needs EGL and its maker's driver for that; NVIDIA's "
                 "containers need `graphics` in NVIDIA_DRIVER_CAPABILITIES. --device auto falls back to software");
    gpu->info.backend = GPU_BACKEND_OSMESA;
    if (choice.backend == GPU_BACKEND_OSMESA && choice.device >= 0)
        error_add_detail(err, "OSMesa: there is no device %d; only EGL numbers its devices", choice.device);
    else if (choice.backend != GPU_BACKEND_EGL && choice.device < 0 && choice.device != GPU_DEVICE_SOFTPIPE &&
             osmesa_open(&gpu->context, err))
        return true;
    if (choice.device >= 0)
        return error_hint(err, "`glshot info` lists the devices");
    return error_hint(err, "install Mesa's software driver; on Debian or Ubuntu: apt install %s",
                      choice.backend == GPU_BACKEND_OSMESA ? "libosmesa6" : "libegl1 libegl-mesa0 libgl1-mesa-dri");
}

static struct gpu *create(struct gpu_choice choice, bool desktop, struct error *err)
{
    struct gpu *gpu = memory_zeroed(1, sizeof *gpu);
    struct error failure;
    if (open_context(gpu, choice, desktop, &failure)) {
        if (gpu->context.bind(&gpu->context, true)) {
            set_up(gpu);
            gpu->context.bind(&gpu->context, false);
            return gpu;
        }
        gpu->context.destroy(&gpu->context);
        error_add_detail(&failure, "the driver made a context, but refuses to use it");
    }
    *err = failure;
    if (memory_is_short()) {
        error_machine(err, ERROR_OUT_OF_MEMORY " while starting the driver");
        error_add_detail(err, "%s", failure.detail);
    }
    free(gpu);
    return NULL;
}

struct gpu *gpu_create(struct gpu_choice choice, bool desktop, struct error *err)
{
    if (choice.set_options)
        choice.set_options(&choice);
    struct gpu *gpu = create(choice, desktop, err);
    if (gpu)
        gpu->info.identity = identity_find(&gpu->info);
    if (choice.set_options)
        choice.set_options(NULL);
    return gpu;
}

void gpu_activate(struct gpu *gpu)
{
    gpu->context.bind(&gpu->context, true);
}

void gpu_destroy(struct gpu *gpu)
{
    if (!gpu)
        return;
    gpu_program_destroy(gpu->fill);
    gpu_program_destroy(gpu->fill_outputs);
    gpu_program_destroy(gpu->resolve);
    gpu_program_destroy(gpu->depths);
    gpu_program_destroy(gpu->halve);
    gpu->context.destroy(&gpu->context);
    free(gpu);
}

const struct gpu_info *gpu_info(const struct gpu *gpu)
{
    return &gpu->info;
}

bool gpu_check(struct gpu *gpu, struct error *err)
{
    enum { MOST_FLAGS = 8 }; /* a lost context may report errors for ever */
    GLenum first = gpu->gl.GetError();
    for (int i = 0; first != GL_NO_ERROR && i < MOST_FLAGS; i++)
        gpu->gl.GetError();
    gpu->info.lost |= first == GL_CONTEXT_LOST || (gpu->reset_status && gpu->reset_status() != GL_NO_ERROR);
    if (gpu->info.lost) {
        error_machine(err, "the GPU was reset, so the picture is lost");
        error_add_detail(err, "%s; %s", gpu->info.renderer, gpu->info.version);
        error_hint(err, "drivers reset a GPU when one draw takes too long: lower --resolution or --samples, or use "
                        "--device software");
    } else if (first == GL_OUT_OF_MEMORY) {
        error_machine(err, "the driver ran " ERROR_OUT_OF_MEMORY);
        error_hint(err, "lower --jobs, --resolution or --samples, or use smaller models and textures");
    } else if (first != GL_NO_ERROR) {
        if (!*gpu->complaint)
            snprintf(gpu->complaint, sizeof gpu->complaint, "GL error 0x%x, with no reason given", first);
        error_at(err, NOWHERE, "the driver refuses to draw this: %s", gpu->complaint);
        error_hint(err,
                   "check that the shader's stages, samplers and attributes suit the mesh and textures that it gets");
    }
    *gpu->complaint = '\0';
    return first == GL_NO_ERROR && !gpu->info.lost;
}
