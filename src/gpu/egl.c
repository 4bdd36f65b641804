/* Contexts from EGL, with no surface and no window system. */
#define EGL_EGL_PROTOTYPES 0
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

#include "gpu/context.h"

enum { MOST_DEVICES = 64 };

#define EGL_FUNCTIONS(X)                                      \
    X(PFNEGLBINDAPIPROC, BindAPI)                             \
    X(PFNEGLCHOOSECONFIGPROC, ChooseConfig)                   \
    X(PFNEGLCREATECONTEXTPROC, CreateContext)                 \
    X(PFNEGLDESTROYCONTEXTPROC, DestroyContext)               \
    X(PFNEGLGETERRORPROC, GetError)                           \
    X(PFNEGLGETPLATFORMDISPLAYEXTPROC, GetPlatformDisplayEXT) \
    X(PFNEGLINITIALIZEPROC, Initialize)                       \
    X(PFNEGLMAKECURRENTPROC, MakeCurrent)                     \
    X(PFNEGLQUERYDEVICESEXTPROC, QueryDevicesEXT)             \
    X(PFNEGLQUERYDEVICESTRINGEXTPROC, QueryDeviceStringEXT)   \
    X(PFNEGLQUERYSTRINGPROC, QueryString)                     \
    X(PFNEGLTERMINATEPROC, Terminate)

/* The library, and so its displays, belong to the process. */
static struct {
#define EGL_MEMBER(type, name) type name;
    EGL_FUNCTIONS(EGL_MEMBER)
#undef EGL_MEMBER
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint device_count;
    bool surfaceless;
    int open_contexts;
} egl;

static bool lists(const char *extensions, const char *name)
{
    return extensions && strstr(extensions, name);
}

static bool load(struct error *err)
{
    if (egl.QueryString)
        return true;
    void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    egl.GetProcAddress = library ? (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress") : NULL;
    if (!egl.GetProcAddress) {
        error_add_detail(err, "EGL: %s", dlerror());
        return false;
    }
#define EGL_LOAD(type, name) egl.name = (type)egl.GetProcAddress("egl" #name);
    EGL_FUNCTIONS(EGL_LOAD)
#undef EGL_LOAD
    if (!egl.QueryString) { /* before EGL 1.5, the lookup need not know core functions */
        error_add_detail(err, "EGL: the library is older than EGL 1.5");
        return false;
    }
    /* The lookup answers for any name, so only the extensions tell what may be called. */
    const char *extensions = egl.QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    egl.surfaceless = lists(extensions, "EGL_MESA_platform_surfaceless");
    if (!lists(extensions, "EGL_EXT_platform_device") ||
        !egl.QueryDevicesEXT(MOST_DEVICES, egl.devices, &egl.device_count))
        egl.device_count = 0;
    return true;
}

int egl_device_count(void)
{
    struct error ignored = {0};
    return load(&ignored) ? egl.device_count : 0;
}

static bool is_software(int device)
{
    return lists(egl.QueryDeviceStringEXT(egl.devices[device], EGL_EXTENSIONS), "EGL_MESA_device_software");
}

static bool make_current(struct context *context, bool current)
{
    return egl.BindAPI(context->desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API) &&
           egl.MakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                           current ? context->handle : EGL_NO_CONTEXT);
}

/* Mesa finishes writing its shader cache when the display ends. */
static void destroy(struct context *context)
{
    make_current(context, false);
    egl.DestroyContext(context->display, context->handle);
    if (--egl.open_contexts == 0)
        egl.Terminate(context->display);
}

static bool create_context(struct context *context, bool desktop)
{
    /* Without EGL_PBUFFER_BIT, the default of EGL_WINDOW_BIT would match nothing. */
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT, EGL_NONE};
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint compatibility[] = {EGL_CONTEXT_MAJOR_VERSION,
                                    3,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    3,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                    EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!egl.BindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API))
        return false;
    egl.ChooseConfig(context->display, wanted, &config, 1, &count);
    context->desktop = desktop;
    context->handle = egl.CreateContext(context->display, count ? config : EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                        desktop ? compatibility : es);
    return context->handle != EGL_NO_CONTEXT;
}

/* Device -1 is Mesa's surfaceless platform, which picks its own. */
static bool open_device(struct context *context, int device, bool desktop, struct error *err)
{
    *context =
        (struct context){.device = device, .lookup = egl.GetProcAddress, .bind = make_current, .destroy = destroy};
    context->software = device >= 0 && is_software(device);
    context->display = device < 0 ? egl.GetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL)
                                  : egl.GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, egl.devices[device], NULL);
    const char *reason;
    if (!egl.Initialize(context->display, NULL, NULL)) {
        reason = "the driver does not start";
    } else if (!lists(egl.QueryString(context->display, EGL_EXTENSIONS), "EGL_KHR_surfaceless_context")) {
        reason = "the driver cannot draw without a surface";
    } else if (!(!desktop && create_context(context, false)) && !create_context(context, true)) {
        reason = desktop ? "no desktop OpenGL 3.3" : "neither OpenGL ES 3 nor desktop OpenGL 3.3";
    } else {
        egl.open_contexts++;
        return true;
    }
    if (device < 0)
        error_add_detail(err, "EGL: %s (error 0x%x)", reason, (unsigned)egl.GetError());
    else
        error_add_detail(err, "EGL device %d: %s (error 0x%x)", device, reason, (unsigned)egl.GetError());
    return false;
}

bool egl_open(struct context *context, int device, bool desktop, struct error *err)
{
    if (!load(err))
        return false;
    if (!egl.device_count && !egl.surfaceless) {
        error_add_detail(err, "EGL: the library found no driver");
        return false;
    }
    if (device >= egl.device_count) {
        error_add_detail(err, "EGL: there is no device %d; there are %d, counted from 0", device, egl.device_count);
        return false;
    }
    if (device >= 0)
        return open_device(context, device, desktop, err);
    bool has_software = false;
    for (int software = device == GPU_DEVICE_SOFTWARE; software <= 1; software++) {
        for (int i = 0; i < egl.device_count; i++) {
            has_software |= is_software(i);
            if (is_software(i) == software && open_device(context, i, desktop, err))
                return true;
        }
    }
    if (device == GPU_DEVICE_AUTO && egl.surfaceless)
        return open_device(context, -1, desktop, err);
    if (!has_software)
        error_add_detail(err, "EGL: there is no software device");
    return false;
}
