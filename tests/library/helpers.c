#include "helpers.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

struct glshot_settings *with(const char *key, ...)
{
    static _Thread_local struct glshot_settings *settings;
    glshot_settings_destroy(settings);
    settings = key ? glshot_settings_create() : NULL;
    va_list args;
    va_start(args, key);
    for (; key; key = va_arg(args, const char *))
        glshot_settings_set(settings, key, va_arg(args, const char *));
    va_end(args);
    return settings;
}

struct glshot_renderer *software_renderer(void)
{
    return glshot_renderer_create(with("device", "software", NULL), NULL);
}

void assert_no_error(const struct glshot_error *error)
{
    if (error)
        fail_msg("%s", error->message);
}

struct glshot_scene *scene_of(const char *mesh)
{
    struct glshot_error *error = NULL;
    struct glshot_scene *scene = glshot_scene_create(NULL, &error);
    glshot_scene_add(scene, NULL, with("mesh", mesh, NULL), &error);
    assert_no_error(error);
    return scene;
}

struct glshot_frame *draw(struct glshot_renderer *renderer, struct glshot_scene *scene,
                          const struct glshot_camera *camera, const struct glshot_settings *settings)
{
    struct glshot_error *error = NULL;
    struct glshot_frame *frame = glshot_render(renderer, scene, camera, settings, &error);
    assert_no_error(error);
    return frame;
}

void assert_error(struct glshot_error **error, enum glshot_error_kind kind, const char *part)
{
    if (!*error || (*error)->kind != kind || !strstr((*error)->message, part))
        fail_msg("wanted \"%s\", got \"%s\"", part, *error ? (*error)->message : "no error");
    glshot_error_destroy(*error);
    *error = NULL;
}

static bool same_images(const struct glshot_image *a, const struct glshot_image *b)
{
    return a && b ? a->stride == b->stride && a->height == b->height &&
                        memcmp(a->data, b->data, (size_t)(a->stride * a->height)) == 0
                  : a == b;
}

bool same_frames(const struct glshot_frame *a, const struct glshot_frame *b)
{
    return a && b && same_images(a->color, b->color) && same_images(a->depth, b->depth) &&
           same_images(a->normal, b->normal) && same_images(a->albedo, b->albedo) && same_images(a->mask, b->mask) &&
           same_images(a->id, b->id);
}

void begin_own_context(void)
{
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(16, devices, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[count - 1], NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

void end_own_context(void)
{
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    eglTerminate(display);
}
