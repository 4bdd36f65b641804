/* Uniforms whose values change from one frame of an item to the next. */
#pragma once

#include "scene/settings/view.h"

enum { VARY_MAX_UNIFORMS = 4, VARY_MAX_COMPONENTS = 4, VARY_MAX_STEPS = 1000 };

struct variation {
    const char *name;
    double from[VARY_MAX_COMPONENTS], to[VARY_MAX_COMPONENTS];
    size_t components;
    size_t steps; /* 0 if it runs over all the frames */
};

/* Those with steps make every combination, and the first changes fastest. Both ends are always drawn. */
struct variations {
    struct variation items[VARY_MAX_UNIFORMS];
    size_t count;
};

/* Reads into a struct variations: NAME=FROM:TO:STEPS if the field's `max` allows any steps, or else NAME=FROM:TO. */
field_reader vary_read;

size_t vary_combinations(const struct variations *variations);

/* Gives the settings the uniforms of one frame of so many. They belong to the arena. */
void vary_apply(const struct variations *variations, size_t frame, size_t frames, struct view *settings,
                struct arena *arena);

/* Such as `gain=0.5`, a line for each uniform. */
char *vary_label(const struct variations *variations, size_t frame, bool with_names, struct arena *arena);
