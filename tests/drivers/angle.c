/* A libEGL.so.1 that offers Chromium's ANGLE, on SwiftShader, as its one device. ANGLE is the path of that libEGL.so.
 */
#define EGL_EGL_PROTOTYPES 0
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void (*function)(void);

function eglGetProcAddress(const char *name);

static function from_angle(const char *name)
{
    return ((PFNEGLGETPROCADDRESSPROC)dlsym(dlopen(getenv("ANGLE"), RTLD_LAZY), "eglGetProcAddress"))(name);
}

static const char *query_string(EGLDisplay display, EGLint name)
{
    return display ? ((PFNEGLQUERYSTRINGPROC)from_angle("eglQueryString"))(display, name) : "EGL_EXT_platform_device";
}

static EGLBoolean query_devices(EGLint room, EGLDeviceEXT *devices, EGLint *count)
{
    (void)room;
    devices[0] = NULL;
    *count = 1;
    return EGL_TRUE;
}

static const char *query_device_string(EGLDeviceEXT device, EGLint name)
{
    (void)device, (void)name;
    return "EGL_MESA_device_software";
}

static EGLDisplay get_display(EGLenum platform, void *device, const EGLint *attributes)
{
    /* Of EGL_ANGLE_platform_angle and its kind, which Debian's headers lack. */
    enum { PLATFORM = 0x3202, TYPE = 0x3203, DEVICE = 0x3209, VULKAN = 0x3450, SWIFTSHADER = 0x3487, NATIVE = 0x348F };
    const EGLint wanted[] = {TYPE, VULKAN, DEVICE, SWIFTSHADER, NATIVE, EGL_PLATFORM_SURFACELESS_MESA, EGL_NONE};
    (void)platform, (void)device, (void)attributes;
    return ((PFNEGLGETPLATFORMDISPLAYEXTPROC)from_angle("eglGetPlatformDisplayEXT"))(PLATFORM, NULL, wanted);
}

function eglGetProcAddress(const char *name)
{
    return strcmp(name, "eglQueryString") == 0             ? (function)query_string
           : strcmp(name, "eglQueryDevicesEXT") == 0       ? (function)query_devices
           : strcmp(name, "eglQueryDeviceStringEXT") == 0  ? (function)query_device_string
           : strcmp(name, "eglGetPlatformDisplayEXT") == 0 ? (function)get_display
                                                           : from_angle(name);
}
