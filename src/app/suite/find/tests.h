/* A list of tests, and choosing among them. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/text.h"

/* How a test stands to the revision that it is run against. */
enum test_history { TEST_EXISTED, TEST_UNCHANGED, TEST_NEW, TEST_REMOVED };

struct test {
    const char *name;
    const char *source; /* the path of a scene, or of another program's image */
    const char *shot;   /* NULL for an image, or if the scene is too broken to list its shots and gives its own name */
    const char *file;   /* of an image: its path from its folder, which is also its golden's. Otherwise NULL. */
    size_t group;       /* the same for the shots of one scene */
    const char *found_in; /* the folder whose search found its scene; NULL if that was named */
    bool has_frames;      /* its shot has that key */
    enum test_history history;
    const char *undrawn; /* optional: why it has no picture at that revision */
};

/* A zeroed list is empty and ready. */
struct tests {
    struct test *items;
    size_t count;
    bool of_images;            /* it is all of a folder of images */
    bool takes_any_name;       /* its names will name no file */
    struct strings scopes;     /* what the names of tests under the paths begin with, such as "" or "a/b/" */
    struct map names, sources; /* of all that were found, even if they were then left out. Sources are absolute. */
    struct strings scenes;     /* the same sources, as they were given */
    struct warnings warnings;
    struct arena arena;
};

static inline bool test_is_broken(const struct test *test)
{
    return !test->shot && !test->file;
}

/* The test's text must last as long as the list. */
bool tests_add(struct tests *tests, struct test test, struct error *err);

/* Whether a name lies under the paths that were searched. */
bool tests_cover(const struct tests *tests, const char *name);
bool tests_have_source(const struct tests *tests, const char *path);

/* Keeps the tests that any of these choose. `only` has whole names; a filter is a shell pattern for the whole name, or
 * plain text within it. A broken scene's shots are told by its goldens. */
bool tests_select(struct tests *tests, const struct strings *filters, const struct strings *only, const char *golden,
                  struct error *err);
void tests_finish(struct tests *tests);
