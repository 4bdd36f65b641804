/* What a test checks: a tolerance, from flags or a `tolerance` key. */
#pragma once

#include "compare/tolerance.h"
#include "config/field.h"

/* One layer of tolerance settings. A zeroed one gives nothing. */
struct tolerance_settings {
    field_mask given;
    bool exact;
    struct tolerance values;
};

extern const struct field tolerance_fields[];

field_reader field_tolerance; /* struct tolerance_settings */

/* Refuses settings that belong to different modes. */
bool tolerance_check(const struct tolerance_settings *settings, struct place place, struct error *err);

/* Rounding. No setting asks for that mode, which gives way to drift where two pictures' origins are not the same. */
extern const struct tolerance tolerance_default;

/* Settings that name a mode replace the mode, and ignored areas add up. */
void tolerance_overlay(struct tolerance *tolerance, const struct tolerance_settings *over, struct arena *arena);

/* Reads so many whole numbers that could be a place or a size in a picture. It fills no error. */
bool tolerance_read_pixels(const struct node *node, size_t count, int *out);
