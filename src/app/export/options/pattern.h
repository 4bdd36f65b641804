/* Output names with a frame's number, as in frames/%04d.png, or with fields, as in out/{dir}/{name}.png. Other braces
 * are plain text, and none of it reaches printf. */
#pragma once

#include "base/error.h"
#include "base/files/numbered.h"

/* As numbered_parse. */
bool pattern_parse(struct arena *arena, const char *text, struct numbered *out, struct error *err);

enum pattern_field { PATTERN_DIR, PATTERN_NAME, PATTERN_EXT, PATTERN_SHOT, PATTERN_VARIANT, PATTERN_FIELDS };

bool pattern_has_field(const char *text, enum pattern_field field);
bool pattern_has_fields(const char *text);

/* The values may be anyone's: each becomes one harmless part of a path, and {dir} any number of them. */
char *pattern_fill(struct arena *arena, const char *text, const char *const values[PATTERN_FIELDS]);
