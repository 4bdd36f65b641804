/* Reads a pair's files again, to visit every picture in them: each frame, and then each image of each mip level. */
#pragma once

#include "compare/pair.h"

struct walk_step {
    int level;
    size_t frame;
    bool has[2];            /* false for a side that has ended, or is damaged from here on */
    struct image images[2]; /* one that has ended keeps its last of this level, if any */
};

/* How many steps there are at most. */
size_t walk_count(const struct pair *pair);

/* The step is lent for the call. Stops, and returns false, when `visit` does. */
bool walk_pair(const struct pair *pair, bool (*visit)(void *user, const struct walk_step *step), void *user);
