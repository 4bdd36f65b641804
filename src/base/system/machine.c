#include "base/system/machine.h"

#include <glob.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/files/file.h"
#include "base/files/path.h"

static const char *read_small(struct arena *arena, const char *folder, const char *name)
{
    struct buffer text = {0};
    struct error ignored;
    file_read(path_join(arena, folder, name), MEBIBYTE, &text, &ignored);
    return arena_adopt(arena, buffer_take(&text));
}

/* Version 2 keeps quota and period in one file, version 1 in two. "max" and -1 mean no quota. */
static int quota_in(struct arena *arena, const char *folder)
{
    const char *text = read_small(arena, folder, "cpu.max");
    if (!*text)
        text = text_format(arena, "%s %s", read_small(arena, folder, "cpu.cfs_quota_us"),
                           read_small(arena, folder, "cpu.cfs_period_us"));
    char *rest;
    double quota = strtod(text, &rest), period = strtod(rest, NULL);
    return quota > 0 && period > 0 ? (int)fmin(ceil(quota / period), CPU_SETSIZE) : 0;
}

int machine_cpu_quota(const char *root, const char *membership)
{
    struct arena arena = {0};
    int tightest = 0;
    char *lines = arena_strdup(&arena, membership);
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (!line || (*controllers && !strstr(text_format(&arena, ",%s,", controllers), ",cpu,")))
            continue;
        const char *mount = path_join(&arena, root, controllers);
        for (const char *group = line + strspn(line, "/");; group = path_folder(&arena, group)) {
            int quota = quota_in(&arena, path_join(&arena, mount, group));
            if (quota > 0 && (tightest == 0 || quota < tightest))
                tightest = quota;
            if (!*group)
                break;
        }
    }
    arena_finish(&arena);
    return tightest;
}

int machine_cores(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    struct arena arena = {0};
    int quota = machine_cpu_quota("/sys/fs/cgroup", read_small(&arena, "/proc/self", "cgroup"));
    arena_finish(&arena);
    return quota > 0 && quota < cores ? quota : cores;
}

bool machine_has_gpu_file(const char *devices)
{
    struct arena arena = {0};
    glob_t found;
    /* The kernel's own drivers, NVIDIA's, and WSL's. */
    bool has = glob(path_join(&arena, devices, "{dri/renderD*,nvidiactl,dxg}"), GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    arena_finish(&arena);
    return has;
}

double machine_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct digest machine_add_arithmetic(struct digest digest)
{
    enum { SAMPLES = 256 };
    for (volatile int i = 1; i <= SAMPLES; i++) { /* or the compiler would work them out */
        float x = (float)i / SAMPLES;
        const float results[] = {sinf(7 * x),      cosf(7 * x),   tanf(x), acosf(x),
                                 atan2f(x, 1 - x), powf(x, 2.4F), log2f(x)};
        digest = digest_add(digest, results, sizeof results);
    }
    return digest;
}
