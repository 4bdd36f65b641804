/* Failures, and tests that passed but changed, in groups that changed in the same way and for the same cause. */
#pragma once

#include "app/suite/report/report.h"

struct group {
    size_t number;
    const char *description;
    LIST_OF(const struct test_result *) tests; /* in the report's order */
};

struct groups {
    struct group *items;
    size_t count;
};

/* Sets each result's group, from the results alone and whatever their order. Failures come first, and of those the
 * smallest groups. */
void groups_assign(const struct report *report);

/* The groups that this report's results were last given, in order, with only those results. They lie in its arena. */
struct groups groups_list(const struct report *report);

/* The test whose change is of middling size, of those that have pictures. */
const struct test_result *group_example(const struct group *group);

/* Where only so many fit, the first are shown, and the last few too, since those are the largest. */
bool groups_show(const struct groups *groups, size_t index, size_t room);
