#include "app/process/driver_options.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

void driver_options_set(int threads)
{
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    setenv("LP_NUM_THREADS", count, false);
    /* Shaders written for WebGL count on variables that start at zero, and a golden needs them to start alike. */
    setenv("glsl_zero_init", "true", false);
    setenv("MESA_DEBUG", "silent", false); /* or Mesa announces that, and it reads as the cause of any crash */
}

void driver_options_select_softpipe(bool selected)
{
    static struct {
        const char *name, *value, *before;
    } variables[] = {{"GALLIUM_DRIVER", "softpipe"}, {"LIBGL_ALWAYS_SOFTWARE", "true"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (selected) /* glibc never frees a variable's value */
            variables[i].before = getenv(variables[i].name);
        const char *value = selected ? variables[i].value : variables[i].before;
        if (value)
            setenv(variables[i].name, value, true);
        else
            unsetenv(variables[i].name);
    }
}
