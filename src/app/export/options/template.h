/* Output names with fields, such as out/{dir}/{name}.png. Other braces are plain text. */
#pragma once

#include "base/memory.h"

enum template_field { TEMPLATE_DIR, TEMPLATE_NAME, TEMPLATE_EXT, TEMPLATE_SHOT, TEMPLATE_VARIANT, TEMPLATE_FIELDS };

bool template_has(const char *text, enum template_field field);
bool template_has_any(const char *text);

/* The values may be anyone's: each becomes one harmless part of a path, and {dir} any number of them. */
char *template_fill(struct arena *arena, const char *text, const char *const values[TEMPLATE_FIELDS]);
