/* What the tests of a group share, in words. */
#pragma once

#include "app/suite/groups/member.h"

/* What a result has against it besides its picture, such as an error. Only those with the same words are grouped. */
const char *describe_outcome(const struct test_result *result, struct arena *arena);

/* One line. */
const char *describe_group(struct members members, struct arena *arena);
