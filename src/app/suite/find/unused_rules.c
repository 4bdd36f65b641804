#include "app/suite/find/unused_rules.h"

#include <fnmatch.h>

#include "app/files/catalogue.h"
#include "app/files/walk.h"
#include "app/suite/find/discover.h"
#include "app/suite/name.h"
#include "base/files/path.h"

/* A broken scene's shots are unknown, so any could be meant. */
static bool matches_any(const struct rule *rule, const struct tests *tests, struct arena *arena)
{
    const char *scene = path_folder(arena, rule->match.text);
    bool matches = false;
    for (const struct test *test = tests->items; !matches && test < tests->items + tests->count; test++)
        matches = rule_matches(rule, test) || (test_is_broken(test) && fnmatch(scene, test->name, 0) == 0);
    return matches;
}

/* A golden shows that a file is tested by its name, or with --images. */
static void add_tests_with_goldens(const char *golden, struct tests *tests)
{
    struct arena *arena = &tests->arena;
    struct strings files = {0};
    struct error no_goldens;
    walk_folder(golden, TEST_IMAGE_EXTENSIONS, &files, &no_goldens);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = arena_strdup(arena, files.items[i]), *name = path_without_extension(arena, file);
        const char *scene = golden_scene(arena, golden, file);
        if (!scene || file_exists(scene))
            *ARRAY_PUSH(tests->items, tests->count) =
                scene ? (struct test){name, scene, path_name(name)} : (struct test){name, file, .file = file};
    }
    strings_finish(&files);
}

/* Where tests are named one by one, any file that could be named may be one. */
static bool names_drawable_file(const struct rule *rule, struct arena *arena)
{
    struct strings files = {0};
    struct error no_match;
    catalogue_match(rule->match.text, &files, arena, &no_match);
    catalogue_match(text_format(arena, "%s.*", rule->match.text), &files, arena, &no_match);
    bool names = false;
    for (size_t i = 0; !names && i < files.count; i++)
        names = catalogue_is_drawable(files.items[i]);
    strings_finish(&files);
    return names;
}

bool unused_rules_check(const struct project *project, struct tests *tests, bool is_whole, const char *golden,
                        struct error *err)
{
    static const char hint[] = "a pattern is for a test's name or its file's path; fix it, or delete the rule";
    struct tests others = {0};
    bool searched = false, ok = true;
    for (const struct rule *rule = project->rules; ok && rule < project->rules + project->rule_count; rule++) {
        if (matches_any(rule, tests, &others.arena))
            continue;
        if (!searched && !is_whole)
            tests_discover_any(&others, &(struct strings){0}, project, &(struct error){0});
        if (!searched)
            add_tests_with_goldens(golden, &others);
        searched = true;
        if (matches_any(rule, &others, &others.arena) || (!is_whole && names_drawable_file(rule, &others.arena)))
            continue;
        if (!rule->view.given && !rule->motion.given) {
            warnings_note(&tests->warnings, WARNING_SETTING_UNUSED, rule->match.place, hint,
                          "no test matches the rule for `%s`", rule->match.text);
            continue;
        }
        error_at(err, rule->match.place, "no test matches the rule for `%s`, so none would get its view",
                 rule->match.text);
        error_add_detail(err, "one test is named `%s`, and its file is %s", tests->items->name, tests->items->source);
        ok = error_hint(err, hint);
    }
    tests_finish(&others);
    return ok;
}
