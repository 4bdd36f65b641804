/* How far two images may differ and still match, and the flags and keys that say so. */
#pragma once

#include "config/field.h"
#include "image/image.h"

enum tolerance_mode {
    TOLERANCE_DRIFT,    /* what drivers differ by passes, and nothing else */
    TOLERANCE_EXACT,    /* every visible value is the same */
    TOLERANCE_LIMITS,   /* at most max_pixels differ by more than max_delta */
    TOLERANCE_ROUNDING, /* no pixel is more than one level off */
};

extern const char *const tolerance_mode_names[];

struct pixel_budget {
    double amount;
    bool percent;
};

struct rects {
    const struct rect *items;
    size_t count;
};

struct tolerance {
    enum tolerance_mode mode;
    double leniency; /* multiplies every allowance for drift */
    int max_delta;
    struct pixel_budget max_pixels;
    struct rects ignore;
    const char *mask; /* optional: an image's path. It counts once mask_apply has added it to `ignore`. */
};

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
