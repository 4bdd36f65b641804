/* A libEGL.so.1 that lists GPUs before Mesa's software device, and draws for them on that. MESA is the path of the real
 * library.
 *
 * MOCK_GPUS has a character for each GPU: a digit for NVIDIA's with that CUDA ordinal, `h` for one that CUDA hides, `g`
 * for another maker's, `x` for one whose driver does not start, and `s` for one that Mesa draws for in software. Each
 * byte of GPU n's UUID is 0xa0 + n.
 * MOCK_SIZE is the longest side that they can draw.
 * MOCK_RESET is the read of pixels, from 1, in which the GPU is reset. Only a context that asked is told.
 * MOCK_NO_NOTICE refuses a context that asks. */
#define EGL_EGL_PROTOTYPES 0
#define EGL_NO_X11
#define GL_GLES_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*function)(void);

function eglGetProcAddress(const char *name);

static char kinds[16]; /* a device is a pointer into this; the NUL after the GPUs is the software one */
static const char *opened = "";
static bool asked, reset;
static long reads;

static function from_mesa(const char *name)
{
    return ((PFNEGLGETPROCADDRESSPROC)dlsym(dlopen(getenv("MESA"), RTLD_LAZY), "eglGetProcAddress"))(name);
}

static long number(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static EGLBoolean query_devices(EGLint room, EGLDeviceEXT *devices, EGLint *count)
{
    snprintf(kinds, sizeof kinds, "%s", getenv("MOCK_GPUS"));
    for (*count = 0; *count < room && *count <= (EGLint)strlen(kinds); ++*count)
        devices[*count] = kinds + *count;
    return EGL_TRUE;
}

static const char *query_device_string(EGLDeviceEXT device, EGLint name)
{
    char kind = *(char *)device;
    (void)name;
    return !kind                 ? "EGL_MESA_device_software"
           : strchr("gxs", kind) ? ""
                                 : "EGL_NV_device_cuda EGL_EXT_device_persistent_id";
}

static EGLBoolean query_device_attribute(EGLDeviceEXT device, EGLint name, EGLAttrib *value)
{
    *value = *(char *)device - '0';
    return name == EGL_CUDA_DEVICE_NV && *value >= 0 && *value <= 9;
}

static EGLBoolean query_device_binary(EGLDeviceEXT device, EGLint name, EGLint room, void *value, EGLint *size)
{
    memset(value, 0xa0 + (int)((char *)device - kinds), (size_t)room);
    *size = room;
    return name == EGL_DEVICE_UUID_EXT;
}

static EGLDisplay get_display(EGLenum platform, void *device, const EGLint *attributes)
{
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)from_mesa("eglQueryDevicesEXT"))(16, devices, &count);
    opened = device ? device : "";
    if (*opened == 'x')
        return EGL_NO_DISPLAY;
    return ((PFNEGLGETPLATFORMDISPLAYEXTPROC)from_mesa("eglGetPlatformDisplayEXT"))(
        platform, device ? devices[count - 1] : NULL, attributes);
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext shared, const EGLint *attributes)
{
    asked = reset = false;
    for (const EGLint *pair = attributes; *pair != EGL_NONE; pair += 2)
        asked |= pair[1] == EGL_LOSE_CONTEXT_ON_RESET;
    if (asked && number("MOCK_NO_NOTICE"))
        return EGL_NO_CONTEXT;
    return ((PFNEGLCREATECONTEXTPROC)from_mesa("eglCreateContext"))(display, config, shared, attributes);
}

static const GLubyte *get_string(GLenum name)
{
    static char renderer[32];
    if (name != GL_RENDERER || !*opened || *opened == 's')
        return ((PFNGLGETSTRINGPROC)from_mesa("glGetString"))(name);
    snprintf(renderer, sizeof renderer, "Mock GPU %d", (int)(opened - kinds));
    return (const GLubyte *)renderer;
}

static void get_integers(GLenum name, GLint *values)
{
    ((PFNGLGETINTEGERVPROC)from_mesa("glGetIntegerv"))(name, values);
    if (name == GL_MAX_RENDERBUFFER_SIZE && number("MOCK_SIZE"))
        *values = (GLint)number("MOCK_SIZE");
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void *pixels)
{
    reset |= ++reads == number("MOCK_RESET");
    if (!reset)
        ((PFNGLREADPIXELSPROC)from_mesa("glReadPixels"))(x, y, width, height, format, type, pixels);
}

static GLenum reset_status(void)
{
    bool tells = asked && reset;
    asked &= !tells; /* it is told only until the reset is over */
    return tells ? GL_GUILTY_CONTEXT_RESET : GL_NO_ERROR;
}

function eglGetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        function own;
    } functions[] = {
        {"eglQueryDevicesEXT", (function)query_devices},
        {"eglQueryDeviceStringEXT", (function)query_device_string},
        {"eglQueryDeviceAttribEXT", (function)query_device_attribute},
        {"eglQueryDeviceBinaryEXT", (function)query_device_binary},
        {"eglGetPlatformDisplayEXT", (function)get_display},
        {"eglCreateContext", (function)create_context},
        {"glGetString", (function)get_string},
        {"glGetIntegerv", (function)get_integers},
        {"glReadPixels", (function)read_pixels},
        {"glGetGraphicsResetStatus", (function)reset_status},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].own;
    return from_mesa(name);
}
