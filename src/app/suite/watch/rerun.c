#include "app/suite/watch/rerun.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/catalogue.h"
#include "app/files/walk.h"
#include "app/suite/name.h"
#include "app/suite/report/images.h"
#include "app/suite/report/json.h"
#include "app/suite/report/overview.h"
#include "app/suite/suite.h"
#include "app/suite/watch/test_inputs.h"
#include "base/files/path.h"

struct known_test {
    struct strings paths; /* that its picture depends on */
    struct digest inputs; /* of all that its result holds for; zeroed if that is not known */
    struct buffer result; /* packed */
    size_t listing;       /* the last that had it */
};

static struct known_test *known_test_of(struct rerun *rerun, const struct test *test)
{
    void **slot = map_slot(&rerun->tests, test->name, strlen(test->name));
    return *slot = *slot ? *slot : memory_zeroed(1, sizeof(struct known_test));
}

void rerun_watch_folders(struct rerun *rerun, const struct suite *suite, const struct strings *paths)
{
    /* An edit can make such a file a scene, or mend what kept its tests from being listed. */
    static const char scenes[] = SCENE_EXTENSIONS " " SCENE_JSON_EXTENSION;
    struct watch *watch = &rerun->watch;
    watch_add_folder(watch, suite->golden, INT_MAX, "");
    if (suite->images) {
        watch_add_folder(watch, suite->images, INT_MAX, "");
        return;
    }
    watch_add_folder(watch, SCENES_FOLDER, INT_MAX, scenes);
    for (size_t i = 0; i < paths->count; i++)
        watch_add_folder(watch, paths->items[i], INT_MAX, scenes);
    struct arena arena = {0};
    for (size_t i = 0; i < suite->project->pattern_count; i++) {
        int levels;
        const char *root = catalogue_pattern_reach(&arena, suite->project->patterns[i].text, &levels);
        watch_add_folder(watch, root, levels, scenes);
    }
    arena_finish(&arena);
}

/* A run's own pictures would start the next. */
static struct digest add_file(struct digest digest, struct watch *watch, const struct suite *suite, const char *path,
                              bool *settled, struct arena *arena)
{
    if (report_has_path(suite->report, path, arena) || report_is_overview(path, arena))
        return digest;
    struct digest contents = watch_contents(watch, path, settled);
    return digest_add(digest_add_text(digest, path), &contents, sizeof contents);
}

/* Zeroed if a file has changed during the round, since the test may then have read it in either state. */
static struct digest digest_inputs(struct rerun *rerun, const struct suite *suite, const struct test *test)
{
    const struct project *project = suite->project;
    const struct strings *learnt = &known_test_of(rerun, test)->paths;
    struct digest digest = digest_add_text(digest_add_text((struct digest){0}, test->shot), test->found_in);
    struct arena arena = {0};
    struct strings paths = {0};
    const char *golden = test_golden_path(&arena, suite->golden, test->name, test->file);
    strings_add(&paths, test->source);
    strings_add(&paths, golden);
    golden_list_alternates(golden, &paths, &(struct error){0}); /* the test reports a failure */
    if (suite->tolerance.values.mask)
        strings_add(&paths, suite->tolerance.values.mask);
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++) {
        if (!rule_matches(rule, test))
            continue;
        digest = node_digest(digest, rule->node, NULL);
        if (rule->tolerance.values.mask)
            strings_add(&paths, rule->tolerance.values.mask);
    }
    bool settled = true;
    for (size_t i = 0; i < paths.count + learnt->count; i++)
        digest = add_file(digest, &rerun->watch, suite,
                          i < paths.count ? paths.items[i] : learnt->items[i - paths.count], &settled, &arena);
    strings_finish(&paths);
    arena_finish(&arena);
    return settled ? digest : (struct digest){0};
}

bool rerun_is_settled(struct rerun *rerun, const struct suite *suite, const struct tests *tests)
{
    bool settled = true;
    for (size_t i = 0; settled && i < tests->count; i++)
        settled = digest_inputs(rerun, suite, &tests->items[i]).size > 0;
    return settled;
}

/* Tests that are gone, and orphans, change the report though nothing is run. */
static struct digest digest_layout(const struct suite *suite, const struct tests *tests)
{
    struct strings goldens = {0};
    struct digest digest = {0};
    struct arena arena = {0};
    walk_folder(suite->golden, ".png", &goldens, &(struct error){0});
    for (size_t i = 0; i < goldens.count; i++) {
        const char *path = path_join(&arena, suite->golden, goldens.items[i]);
        if (!report_has_path(suite->report, path, &arena) && !report_is_overview(path, &arena))
            digest = digest_add_text(digest, path);
    }
    for (size_t i = 0; i < tests->count; i++)
        digest = digest_add_text(digest, tests->items[i].name);
    strings_finish(&goldens);
    arena_finish(&arena);
    return digest;
}

bool rerun_choose(struct rerun *rerun, const struct suite *suite, struct tests *tests, struct tests *stale)
{
    struct test *items = arena_zeroed(&tests->arena, tests->count, sizeof *items);
    /* The pictures of the earlier results are gone with it. */
    bool lost_report = !file_exists(path_join(&tests->arena, suite->report, REPORT_RESULTS));
    size_t count = 0;
    for (const struct test *test = tests->items; test < tests->items + tests->count; test++) {
        struct known_test *known = known_test_of(rerun, test);
        struct digest inputs = digest_inputs(rerun, suite, test);
        if (!inputs.size || !digest_equal(inputs, known->inputs) || known->listing != rerun->listings)
            items[count++] = *test;
        known->listing = rerun->listings + 1;
    }
    rerun->listings++;
    struct digest layout = digest_layout(suite, tests);
    bool outdated = count || !digest_equal(layout, rerun->layout);
    rerun->layout = layout;
    *stale = *tests;
    if (!lost_report) {
        stale->items = items;
        stale->count = count;
    }
    return outdated;
}

static bool learn_inputs(struct rerun *rerun, const struct suite *suite, const struct tests *stale, struct arena *arena)
{
    struct strings **paths = (struct strings **)arena_zeroed(arena, stale->count, sizeof(void *));
    for (size_t i = 0; i < stale->count; i++)
        paths[i] = &known_test_of(rerun, &stale->items[i])->paths;
    if (!test_inputs_learn(suite, stale, paths))
        return false;
    for (const struct test *test = stale->items; test < stale->items + stale->count; test++)
        known_test_of(rerun, test)->inputs = digest_inputs(rerun, suite, test);
    return true;
}

bool rerun_run(struct rerun *rerun, const struct suite *suite, const struct tests *tests, struct tests *stale,
               struct report *report, struct error *err)
{
    if (!learn_inputs(rerun, suite, stale, report->arena) || !suite_run(suite, stale, report, err))
        return false;
    for (size_t i = 0; i < stale->count; i++) {
        struct known_test *known = known_test_of(rerun, &stale->items[i]);
        if (!digest_equal(known->inputs, digest_inputs(rerun, suite, &stale->items[i])))
            known->inputs = (struct digest){0};
        buffer_truncate(&known->result, 0);
        result_pack(report->tests.items[i], &known->result);
    }
    report->tests.items = NULL;
    report->tests.count = 0;
    for (const struct test *test = tests->items; test < tests->items + tests->count; test++)
        result_unpack(report_add(report, test->name, test->source), &known_test_of(rerun, test)->result);
    return true;
}

static void destroy_known_test(void *known_test)
{
    struct known_test *known = known_test;
    strings_finish(&known->paths);
    buffer_finish(&known->result);
    free(known);
}

void rerun_finish(struct rerun *rerun)
{
    map_finish(&rerun->tests, destroy_known_test);
    watch_finish(&rerun->watch);
}
