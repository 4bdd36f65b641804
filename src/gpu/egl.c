/* Contexts from EGL, with no surface and no window system. */
#define EGL_EGL_PROTOTYPES 0
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/context.h"
#include "gpu/cuda.h"
#include "gpu/gl.h"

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
    X(PFNEGLQUERYDEVICEATTRIBEXTPROC, QueryDeviceAttribEXT)   \
    X(PFNEGLQUERYDEVICEBINARYEXTPROC, QueryDeviceBinaryEXT)   \
    X(PFNEGLQUERYDEVICESEXTPROC, QueryDevicesEXT)             \
    X(PFNEGLQUERYDEVICESTRINGEXTPROC, QueryDeviceStringEXT)   \
    X(PFNEGLQUERYSTRINGPROC, QueryString)                     \
    X(PFNEGLTERMINATEPROC, Terminate)

/* The library, and so its displays, belong to the process. This is filled once. */
static struct {
#define EGL_MEMBER(type, name) type name;
    EGL_FUNCTIONS(EGL_MEMBER)
#undef EGL_MEMBER
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint device_count;
    bool surfaceless;
    char failure[256]; /* why it cannot be used; or empty */
    pthread_once_t once;
} egl = {.once = PTHREAD_ONCE_INIT};

static bool lists(const char *extensions, const char *name)
{
    return extensions && strstr(extensions, name);
}

static void load(void)
{
    void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    egl.GetProcAddress = library ? (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress") : NULL;
    if (!egl.GetProcAddress) {
        snprintf(egl.failure, sizeof egl.failure, "%s", dlerror());
        return;
    }
#define EGL_LOAD(type, name) egl.name = (type)egl.GetProcAddress("egl" #name);
    EGL_FUNCTIONS(EGL_LOAD)
#undef EGL_LOAD
    if (!egl.QueryString) { /* before EGL 1.5, the lookup need not know core functions */
        snprintf(egl.failure, sizeof egl.failure, "the library is older than EGL 1.5");
        return;
    }
    /* The lookup answers for any name, so only the extensions tell what may be called. */
    const char *extensions = egl.QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    egl.surfaceless = lists(extensions, "EGL_MESA_platform_surfaceless");
    if (!lists(extensions, "EGL_EXT_platform_device") ||
        !egl.QueryDevicesEXT(MOST_DEVICES, egl.devices, &egl.device_count))
        egl.device_count = 0;
}

int gpu_device_count(void)
{
    pthread_once(&egl.once, load);
    return egl.device_count;
}

static bool device_has(int device, const char *extension)
{
    return lists(egl.QueryDeviceStringEXT(egl.devices[device], EGL_EXTENSIONS), extension);
}

static bool is_software(int device)
{
    return device_has(device, "EGL_MESA_device_software");
}

static bool make_current(struct context *context, bool current)
{
    return egl.BindAPI(context->desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API) &&
           egl.MakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                           current ? context->handle : EGL_NO_CONTEXT);
}

static void destroy(struct context *context)
{
    make_current(context, false);
    egl.DestroyContext(context->display, context->handle);
}

static bool create_context(struct context *context, bool desktop)
{
    /* Without EGL_PBUFFER_BIT, the default of EGL_WINDOW_BIT would match nothing. */
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT, EGL_NONE};
    /* Each starts by asking for notice of a reset, which not every driver can give. */
    const EGLint es[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_LOSE_CONTEXT_ON_RESET_EXT,
                         EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint compatibility[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                    EGL_LOSE_CONTEXT_ON_RESET,
                                    EGL_CONTEXT_MAJOR_VERSION,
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
    for (int skipped = 0; skipped <= 2 && !context->handle; skipped += 2)
        context->handle = egl.CreateContext(context->display, count ? config : EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                            (desktop ? compatibility : es) + skipped);
    return context->handle != EGL_NO_CONTEXT;
}

/* Device -1 is Mesa's surfaceless platform, which picks its own. Mesa gives an empty list of attributes another display
 * than no list, and so a driver that is not shared with any other part of the process. */
static EGLDisplay display_of(int device, bool own)
{
    const EGLint *attributes = own ? (const EGLint[]){EGL_NONE} : NULL;
    return device < 0 ? egl.GetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, attributes)
                      : egl.GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, egl.devices[device], attributes);
}

static bool has_own_display(int device)
{
    return display_of(device, true) != display_of(device, false);
}

/* EGL passes over a display that has not been started. */
void gpu_shut_down(void)
{
    for (int device = egl.surfaceless ? -1 : 0; device < egl.device_count; device++)
        if (has_own_display(device))
            egl.Terminate(display_of(device, true));
}

static bool open_device(struct context *context, int device, bool desktop, struct error *err)
{
    *context =
        (struct context){.device = device, .lookup = egl.GetProcAddress, .bind = make_current, .destroy = destroy};
    context->software = device >= 0 && is_software(device);
    context->display = display_of(device, true);
    context->own_driver = has_own_display(device);
    const char *reason;
    if (!egl.Initialize(context->display, NULL, NULL)) {
        reason = "the driver does not start";
    } else if (!lists(egl.QueryString(context->display, EGL_EXTENSIONS), "EGL_KHR_surfaceless_context")) {
        reason = "the driver cannot draw without a surface";
    } else if (!(!desktop && create_context(context, false)) && !create_context(context, true)) {
        reason = desktop ? "no desktop OpenGL 3.3" : "neither OpenGL ES 3 nor desktop OpenGL 3.3";
    } else {
        return true;
    }
    if (device < 0)
        error_add_detail(err, "EGL: %s (error 0x%x)", reason, (unsigned)egl.GetError());
    else
        error_add_detail(err, "EGL device %d: %s (error 0x%x)", device, reason, (unsigned)egl.GetError());
    return false;
}

/* Mesa draws in software on a GPU that it has no driver for. */
static bool open_gpu(struct context *context, int device, bool desktop, struct error *err)
{
    if (!open_device(context, device, desktop, err))
        return false;
    __typeof__(glGetString) *get_string = (__typeof__(get_string))egl.GetProcAddress("glGetString");
    const char *renderer = make_current(context, true) ? (const char *)get_string(GL_RENDERER) : NULL;
    if (renderer && !context_is_software(renderer)) {
        make_current(context, false);
        return true;
    }
    error_add_detail(err, "EGL device %d: %s", device,
                     renderer ? "its driver draws in software" : "its context cannot be used");
    destroy(context);
    return false;
}

/* Lists the GPUs in the order of trying, and returns how many there are. Those that CUDA may use come first. */
static int list_gpus(int order[MOST_DEVICES], bool *some_hidden)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    struct cuda_device cuda[MOST_DEVICES] = {0};
    int numbers[MOST_DEVICES], cuda_count = 0, count = 0;
    for (int i = 0; visible && i < egl.device_count; i++) {
        if (!device_has(i, "EGL_NV_device_cuda"))
            continue;
        EGLAttrib ordinal;
        EGLint size;
        struct cuda_device *device = &cuda[cuda_count];
        device->ordinal = egl.QueryDeviceAttribEXT(egl.devices[i], EGL_CUDA_DEVICE_NV, &ordinal) ? (int)ordinal : -1;
        if (device_has(i, "EGL_EXT_device_persistent_id"))
            egl.QueryDeviceBinaryEXT(egl.devices[i], EGL_DEVICE_UUID_EXT, sizeof device->uuid, device->uuid, &size);
        numbers[cuda_count++] = i;
    }
    if (visible)
        cuda_rank_devices(cuda, (size_t)cuda_count, visible);
    for (int rank = 0; rank < cuda_count; rank++)
        for (int i = 0; i < cuda_count; i++)
            if (cuda[i].rank == rank)
                order[count++] = numbers[i];
    *some_hidden = visible && !count && (cuda_count || !*visible || *visible == '-');
    for (int i = 0; i < egl.device_count; i++)
        if (!is_software(i) && !(visible && device_has(i, "EGL_NV_device_cuda")))
            order[count++] = i;
    return count;
}

/* Mesa picks a software driver as a display starts. The surfaceless display is free for it, since the first context is
 * on a device's. */
static bool open_softpipe(struct context *context, struct gpu_choice choice, bool desktop, struct error *err)
{
    return egl.surfaceless && choice.set_options && open_device(context, -1, desktop, err);
}

static bool open_software(struct context *context, bool desktop, struct error *err)
{
    bool listed = false;
    for (int i = 0; i < egl.device_count; i++) {
        listed |= is_software(i);
        if (is_software(i) && open_device(context, i, desktop, err))
            return true;
    }
    if (!listed)
        error_add_detail(err, "EGL: there is no software device");
    return false;
}

static bool open_best(struct context *context, bool only_gpu, bool desktop, struct error *err)
{
    int order[MOST_DEVICES];
    bool hidden;
    int count = list_gpus(order, &hidden);
    size_t said = strlen(err->detail);
    for (int i = 0; i < count; i++)
        if (open_gpu(context, order[i], desktop, err))
            return true;
    char reason[sizeof context->passed_over];
    const char *first = err->detail + said + strspn(err->detail + said, "\n");
    snprintf(reason, sizeof reason, "%.*s", (int)strcspn(first, "\n"), first);
    if (hidden || !count)
        error_add_detail(err, "EGL: %s", hidden ? "CUDA_VISIBLE_DEVICES leaves no GPU" : "no driver lists a GPU");
    if (only_gpu)
        return false;
    bool opened = open_software(context, desktop, err);
    if (opened)
        memcpy(context->passed_over, reason, sizeof reason);
    for (int i = 0; !opened && i < count; i++)
        opened = open_device(context, order[i], desktop, &(struct error){0});
    opened = opened || (egl.surfaceless && open_device(context, -1, desktop, err));
    context->gpus_hidden = hidden;
    return opened;
}

bool egl_open(struct context *context, struct gpu_choice choice, bool desktop, struct error *err)
{
    int device = choice.device;
    if (!gpu_device_count() && !egl.surfaceless) {
        error_add_detail(err, "EGL: %s", *egl.failure ? egl.failure : "the library found no driver");
        return false;
    }
    if (device >= egl.device_count) {
        error_add_detail(err, "EGL: there is no device %d; there are %d, counted from 0", device, egl.device_count);
        return false;
    }
    if (device >= 0)
        return open_device(context, device, desktop, err);
    if (device == GPU_DEVICE_SOFTPIPE)
        return open_softpipe(context, choice, desktop, err);
    if (device == GPU_DEVICE_SOFTWARE)
        return open_software(context, desktop, err);
    return open_best(context, device == GPU_DEVICE_HARDWARE, desktop, err);
}
