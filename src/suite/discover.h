/* Finding tests, and naming them. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct test {
    const char *name;
    const char *scene; /* a path */
    const char *shot;  /* NULL if the scene is too broken to list its shots; the name is then the scene's */
    size_t group;      /* the same for the shots of one scene */
};

/* A zeroed list is empty and ready. */
struct tests {
    struct test *items;
    size_t count;
    struct strings scopes; /* what the names of tests under the paths begin with, such as "" or "a/b/" */
    struct arena arena;
};

/* Each path is a folder of scenes, or a scene, shader or model. With none, it is scenes/. */
bool tests_discover(struct tests *tests, const struct strings *paths, struct error *err);

/* Keeps the tests that match any filter: a shell pattern for the whole name, or plain text within it. */
void tests_filter(struct tests *tests, const struct strings *filters);
void tests_finish(struct tests *tests);

/* Whether a name is text that stays inside the folder that it is joined to. */
bool test_name_is_safe(const char *name);
char *test_golden_path(struct arena *arena, const char *folder, const char *name);
