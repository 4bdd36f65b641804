/* A driver's name does not fix its pixels. A calibration picture would show the rest, but with a cold shader cache it
 * adds a fifth to a small still. So these are the things that were found to matter. */
#include <stdlib.h>
#include <sys/utsname.h>

#include "gpu/internal.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

/* Mesa's, which change how it rounds, filters or starts variables, and leave its name alone. */
static const char *const variables[] = {
    "GALLIUM_OVERRIDE_CPU_CAPS", "GALLIUM_NOSSE",  "LP_FORCE_SSE2", "GALLIVM_PERF", "LP_PERF", "DRAW_USE_LLVM",
    "MESA_EXTENSION_OVERRIDE",   "glsl_zero_init",
};

/* llvmpipe fuses multiplications, rounds, filters and makes half floats by what the CPU has. Its vector width is in its
 * name. Other drivers also take reciprocals from the CPU, whose makers approximate them differently. */
static struct digest add_cpu(struct digest digest, bool llvmpipe)
{
    struct utsname system;
    digest = digest_add_text(digest, uname(&system) == 0 ? system.machine : "");
#if defined(__x86_64__)
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid(1, &eax, &ebx, &ecx, &edx);
    const unsigned facts[] = {ecx & (bit_SSSE3 | bit_SSE4_1 | bit_AVX | bit_F16C | bit_FMA),
                              __builtin_cpu_supports("avx2") != 0, !llvmpipe && __builtin_cpu_is("amd")};
    digest = digest_add(digest, facts, sizeof facts);
#else
    (void)llvmpipe;
#endif
    return digest;
}

struct digest identity_find(const struct gpu_info *info)
{
    struct digest digest = digest_add_text(digest_add_text((struct digest){0}, info->renderer), info->version);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        digest = digest_add_text(digest, getenv(variables[i]));
    return info->software ? add_cpu(digest, info->llvmpipe) : digest;
}
