/* Names for numbered frames, such as frames/%04d.png. The text never reaches printf. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct pattern {
    const char *before, *after; /* `after` is NULL if there is no number */
    int digits;                 /* the fewest, padded with zeros */
};

/* Reads %d, %0Nd and %%. A name with no number is taken as it is. */
bool pattern_parse(struct arena *arena, const char *text, struct pattern *out, struct error *err);
char *pattern_name(struct arena *arena, const struct pattern *pattern, size_t frame);
