/* File names with a frame's number, as in frames/%04d.png. None of the text reaches printf. */
#pragma once

#include "base/text.h"

struct numbered {
    const char *before, *after; /* `after` is NULL if there is no number */
    int digits;                 /* the fewest, padded with zeros */
};

/* Reads %d, %0Nd and %%. A name with no number is taken as it is. Returns NULL, or what is wrong with the text. */
const char *numbered_parse(struct arena *arena, const char *text, struct numbered *out);
char *numbered_name(struct arena *arena, const struct numbered *name, size_t frame);

/* Whether a path stands for numbered files to be read. A file or a folder that exists keeps its percent signs. */
bool numbered_is_pattern(const char *path);

struct numbered_files {
    struct numbered name;
    size_t *numbers; /* in rising order */
    size_t count;
};

/* The files that such a path matches, which belong to the arena. Any other path matches none. */
struct numbered_files numbered_find(struct arena *arena, const char *path);
