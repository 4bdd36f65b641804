/* What an export or a diff may replace under a name that glshot chose: only what an export or a diff wrote. */
#pragma once

#include "base/error.h"

/* Refuses an input and, unless `overwrite`, a golden or another program's file. An empty file holds nothing to lose. */
bool replace_check(const char *path, bool overwrite, struct error *err);
