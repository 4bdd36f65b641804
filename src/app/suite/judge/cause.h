/* Why two pictures differ, as far as their notes tell. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/pair.h"

/* Adds `cause` and `changed_inputs` to the result, and a line for each cause to the message, with a newline before it.
 * `names` are what that calls the sides. `scene` is the path that their records count from, or NULL. */
void cause_explain(const struct pair *pair, const char *const names[2], const char *scene, struct test_result *result,
                   struct buffer *message);
