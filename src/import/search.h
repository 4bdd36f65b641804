/* Where a file that a model names is looked for. importer.h has the search itself. */
#pragma once

#include "base/text.h"

/* Adds the usual paths at which a file would be found in place of one that is missing. */
void import_list_stand_ins(const char *model, const char *missing, struct strings *paths);
