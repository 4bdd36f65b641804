#include "api/driver_options.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/map.h"
#include "base/system/machine.h"

bool field_device(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    int *device = out;
    if (text_equal(node->text, "auto"))
        *device = GPU_DEVICE_AUTO;
    else if (text_equal(node->text, "software"))
        *device = GPU_DEVICE_SOFTWARE;
    else if (text_equal(node->text, "gpu"))
        *device = GPU_DEVICE_HARDWARE;
    else if (!field_whole(reader, &(struct field){.max = 1000000}, node, out))
        return reader_expected(reader, node, "auto, gpu, software, or a number from `glshot info`");
    return true;
}

bool driver_options_may_get_gpu(struct gpu_choice choice)
{
    return choice.device != GPU_DEVICE_SOFTWARE && choice.backend != GPU_BACKEND_OSMESA && machine_has_gpu_file("/dev");
}

/* setenv may free the list that another thread's getenv is reading. So `environ` is pointed at a longer copy instead,
 * and no copy is ever freed. */
static struct {
    pthread_mutex_t lock; /* held while the options are set */
    char **original, **wanted, **lent;
    size_t count, first_own, end_own; /* of `wanted`, and where the original's lie in it */
    struct map texts;
    struct arena arena;
} environment = {PTHREAD_MUTEX_INITIALIZER};

static char *thread_option(int threads)
{
    void **slot = map_slot(&environment.texts, &threads, sizeof threads);
    return *slot = *slot ? *slot : text_format(&environment.arena, "LP_NUM_THREADS=%d", threads);
}

/* getenv takes the first of a name. */
static void lend(const struct gpu_choice *choice)
{
    char **list = NULL;
    size_t count = 0;
    if (choice->device == GPU_DEVICE_SOFTPIPE) {
        POINTER_PUSH(list, count) = "GALLIUM_DRIVER=softpipe";
        POINTER_PUSH(list, count) = "LIBGL_ALWAYS_SOFTWARE=true";
    }
    environment.first_own = count;
    for (char **variable = environment.original = environ; variable && *variable; variable++)
        POINTER_PUSH(list, count) = *variable;
    environment.end_own = count;
    POINTER_PUSH(list, count) = thread_option(choice->threads);
    /* Shaders written for WebGL count on variables that start at zero, and a golden needs them to start alike. */
    POINTER_PUSH(list, count) = "glsl_zero_init=true";
    POINTER_PUSH(list, count) =
        "MESA_DEBUG=silent"; /* or Mesa announces that, and it reads as the cause of any crash */
    POINTER_PUSH(list, count) = NULL;
    if (count != environment.count || memcmp(list, environment.lent, count * sizeof *list) != 0)
        environment.lent = arena_copy(&environment.arena, list, count, sizeof *list);
    free(environment.wanted);
    environment.wanted = list;
    environment.count = count;
    environ = environment.lent;
}

static bool is_option(const char *variable)
{
    for (size_t i = 0; i < environment.count; i++)
        if (environment.wanted[i] == variable)
            return i < environment.first_own || i >= environment.end_own;
    return false;
}

/* What another thread has set meanwhile is kept. */
static void take_back(void)
{
    if (environ == environment.lent && memcmp(environ, environment.wanted, environment.count * sizeof *environ) == 0) {
        environ = environment.original;
        return;
    }
    char **kept = environ;
    for (char **variable = environ; variable && *variable; variable++)
        if (!is_option(*variable))
            *kept++ = *variable;
    if (kept)
        *kept = NULL;
}

void driver_options_set(const struct gpu_choice *choice)
{
    if (choice) {
        pthread_mutex_lock(&environment.lock);
        lend(choice);
    } else {
        take_back();
        pthread_mutex_unlock(&environment.lock);
    }
}
