/* Linked into the sanitised build alone. EGL unloads its driver at the end, and what the driver's globals point to
 * would then look leaked. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
