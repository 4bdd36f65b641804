/* The command that repeats a failure. */
#pragma once

#include "app/suite/settings.h"
#include "app/suite/shot.h"

/* `open` may be zeroed, for a still with no rules. With NULL, it is `glshot test`. */
const char *repeat_command(const struct suite *suite, const struct test *test, const struct test_shot *open,
                           struct arena *arena);
