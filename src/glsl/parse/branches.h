/* Which branches of a shader's conditionals count, as far as its own text decides. Only the driver knows its macros. */
#pragma once

#include "base/memory.h"

enum branches { BRANCHES_POSSIBLE, BRANCHES_CERTAIN };

/* A copy with spaces in place of all other branches, and of each conditional line that is decided. */
char *branches_keep(const char *text, enum branches kept, struct arena *arena);
