/* What a result keeps of a comparison. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/pair.h"

const struct figures *figures_of(const struct pair *pair, struct arena *arena);
