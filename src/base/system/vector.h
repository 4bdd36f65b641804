/* Marks a function whose plain loops the compiler should vectorise. On x86-64 it is built twice, and the loader picks
 * the one that the CPU can run. On arm64, NEON is always there. */
#pragma once

#if defined(__x86_64__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
