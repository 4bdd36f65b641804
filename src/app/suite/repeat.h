/* The command that repeats a failure. */
#pragma once

#include "app/suite/settings.h"

/* `rules` is the view that the test's rules give it. With NULL rules, it is `glshot test`. */
const char *repeat_command(const struct suite *suite, const struct test *test, const struct view *rules,
                           struct arena *arena);
