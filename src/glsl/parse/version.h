/* #version lines. */
#pragma once

#include "base/memory.h"
#include "glsl/parse/outline.h"

struct version {
    long number;
    bool desktop;
};

struct version version_parse(const char *line);

/* The line for a program that has none. */
const char *version_guess(const struct outline *vertex, const struct outline *fragment);

/* The line to try when the driver refuses one that was not the shader's own choice. NULL after the last. */
const char *version_fallback(const char *line);

/* What goes after #version for a name such as `300es`, `300` or `330 core`. NULL if there is no such version. */
const char *version_from_name(struct arena *arena, const char *name);
