/* What a result keeps of a comparison. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/pair.h"

const struct figures *figures_of(const struct pair *pair, struct arena *arena);

/* Gives the result its `differing_frames`, if a compared pair has more than one. */
void figures_list_frames(const struct pair *pair, struct test_result *result);
