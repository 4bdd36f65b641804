/* Contexts from OSMesa. Its few names are declared here, since Mesa 25.1 and later ship no header for it. */
#include <dlfcn.h>

#include "base/system/library.h"
#include "gpu/context.h"
#include "gpu/gl.h"

enum {
    OSMESA_PROFILE = 0x33,
    OSMESA_COMPAT_PROFILE = 0x35,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37,
};

static struct {
    void *(*create)(const int *attributes, void *shared);
    GLboolean (*make_current)(void *context, void *pixels, GLenum type, GLsizei width, GLsizei height);
    void (*destroy)(void *context);
    context_function (*lookup)(const char *name);
} osmesa;

static bool make_current(struct context *context, bool current)
{
    return current ? osmesa.make_current(context->handle, context->window, GL_UNSIGNED_BYTE, 1, 1)
                   : osmesa.make_current(NULL, NULL, 0, 0, 0);
}

static void destroy(struct context *context)
{
    make_current(context, false);
    osmesa.destroy(context->handle);
}

bool osmesa_open(struct context *context, struct error *err)
{
    static const int attributes[] = {
        OSMESA_PROFILE, OSMESA_COMPAT_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    static const char *const names[] = {"OSMesaCreateContextAttribs", "OSMesaMakeCurrent", "OSMesaDestroyContext",
                                        "OSMesaGetProcAddress", NULL};
    if (!library_load(&(struct library){"libOSMesa.so.8", .names = names, .pointers = &osmesa})) {
        error_add_detail(err, "OSMesa: %s", dlerror());
        return false;
    }
    *context = (struct context){
        .handle = osmesa.create(attributes, NULL),
        .device = -1,
        .software = true,
        .desktop = true,
        .lookup = osmesa.lookup,
        .bind = make_current,
        .destroy = destroy,
    };
    if (!context->handle)
        error_add_detail(err, "OSMesa: no desktop OpenGL 3.3");
    return context->handle != NULL;
}
