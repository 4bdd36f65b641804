#include "app/suite/find/tests.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/walk.h"
#include "app/suite/name.h"
#include "base/files/path.h"

bool tests_add(struct tests *tests, struct test test, struct error *err)
{
    if (!tests->takes_any_name && !test_name_is_safe(test.name)) {
        error_at(err, IN_FILE(test.source), "`%s` cannot name a test", test.name);
        return error_hint(err, "rename it in UTF-8, with no backslash or control character");
    }
    void **other = map_slot(&tests->names, test.name, strlen(test.name));
    if (*other) {
        error_at(err, IN_FILE(test.source), "two tests are named `%s`; the other is in %s", test.name,
                 (const char *)*other);
        return error_hint(err, "rename one of them, or test them apart, each with a --golden folder of its own");
    }
    *other = (void *)test.source;
    if (!test.file && test.group == tests->count) {
        const char *absolute = path_absolute(&tests->arena, test.source);
        *map_slot(&tests->sources, absolute, strlen(absolute)) = tests;
        strings_add(&tests->scenes, test.source);
    }
    *ARRAY_PUSH(tests->items, tests->count) = test;
    return true;
}

bool tests_cover(const struct tests *tests, const char *name)
{
    for (size_t i = 0; i < tests->scopes.count; i++)
        if (text_starts_with(name, tests->scopes.items[i]))
            return true;
    return false;
}

bool tests_have_source(const struct tests *tests, const char *path)
{
    struct arena arena = {0};
    const char *absolute = path_absolute(&arena, path);
    bool found = map_get(&tests->sources, absolute, strlen(absolute)) != NULL;
    arena_finish(&arena);
    return found;
}

static bool filter_matches(const char *filter, const char *name)
{
    return strstr(name, filter) || fnmatch(filter, name, 0) == 0;
}

static bool filter_matches_golden(const char *filter, const struct test *test, const char *golden, struct arena *arena)
{
    struct strings files = {0};
    struct error no_goldens;
    bool found = false;
    walk_folder(path_join(arena, golden, test->name), ".png", &files, &no_goldens);
    for (size_t i = 0; i < files.count; i++)
        found |= filter_matches(filter, path_join(arena, test->name, path_without_extension(arena, files.items[i])));
    strings_finish(&files);
    return found;
}

static bool is_chosen(const struct test *test, const char *word, bool whole, const char *golden, struct arena *arena)
{
    if (whole ? text_equal(test->name, word) : filter_matches(word, test->name))
        return true;
    /* A broken scene's shots are unknown, so it stays if the word could have meant one of them. */
    return test_is_broken(test) && ((text_starts_with(word, test->name) && word[strlen(test->name)] == '/') ||
                                    (!whole && filter_matches_golden(word, test, golden, arena)));
}

static bool mark(struct tests *tests, const char *word, bool whole, const char *golden, bool *chosen)
{
    bool any = false;
    for (size_t i = 0; i < tests->count; i++)
        if (is_chosen(&tests->items[i], word, whole, golden, &tests->arena))
            any = chosen[i] = true;
    return any;
}

static bool refuse_name(struct tests *tests, const char *name, const char *golden, struct error *err)
{
    struct suggestion suggestion = {.word = name};
    for (size_t i = 0; i < tests->count; i++)
        suggestion_offer(&suggestion, tests->items[i].name);
    error_at(err, NOWHERE, "no test is named `%s`", name);
    if (!tests->of_images && file_exists(test_golden_path(&tests->arena, golden, name, NULL)))
        return error_hint(err, "it has a golden; if its scene or shot is gone for good, run `glshot test --prune`");
    return suggestion.best ? error_hint(err, "did you mean `%s`?", suggestion.best)
                           : error_hint(err, "--only takes a whole name, as `glshot test --list` prints it");
}

bool tests_select(struct tests *tests, const struct strings *filters, const struct strings *only, const char *golden,
                  struct error *err)
{
    static const char hint[] = "`glshot test --list` prints the names";
    if (!filters->count && !only->count)
        return true;
    bool *chosen = arena_zeroed(&tests->arena, tests->count, sizeof *chosen);
    for (size_t i = 0; i < only->count; i++)
        if (!mark(tests, only->items[i], true, golden, chosen))
            return refuse_name(tests, only->items[i], golden, err);
    for (size_t i = 0; i < filters->count; i++)
        if (!mark(tests, filters->items[i], false, golden, chosen))
            warnings_note(&tests->warnings, WARNING_SETTING_UNUSED, NOWHERE, hint, "no test matches --filter %s",
                          filters->items[i]);
    size_t kept = 0;
    for (size_t i = 0; i < tests->count; i++)
        if (chosen[i])
            tests->items[kept++] = tests->items[i];
    tests->count = kept;
    if (kept || !filters->count)
        return true;
    error_at(err, NOWHERE, "no test matches --filter %s", filters->items[0]);
    return error_hint(err, hint);
}

void tests_finish(struct tests *tests)
{
    free(tests->items);
    strings_finish(&tests->scopes);
    strings_finish(&tests->scenes);
    map_finish(&tests->names, NULL);
    map_finish(&tests->sources, NULL);
    warnings_finish(&tests->warnings);
    arena_finish(&tests->arena);
}
