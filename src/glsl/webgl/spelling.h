/* Spellings that WebGL accepts, and Mesa takes amiss. */
#pragma once

#include "glsl/parse/source.h"
#include "glsl/parse/version.h"

/* Adds edits to a heap array, for a stage's joined text. Their texts belong to the arena. */
void spelling_find_edits(const char *text, struct version version, struct source_edit **edits, size_t *count,
                         struct arena *arena);
