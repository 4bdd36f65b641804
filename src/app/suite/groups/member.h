/* A result while it is being grouped. */
#pragma once

#include "app/suite/report/result.h"

struct member {
    struct test_result *result;
    struct texts shared, own; /* its changed inputs: those that other scenes have too, and the others */
    const char *key;          /* by which members are sorted into runs */
    size_t cluster;           /* within such a run */
};

struct members {
    struct member *items;
    size_t count;
};
