#include <string.h>

#include "app/cli/console.h"
#include "app/cli/publish.h"
#include "app/suite/against/baseline.h"
#include "app/suite/find/discover.h"
#include "app/suite/find/images.h"
#include "app/suite/find/unused_rules.h"
#include "app/suite/prune.h"
#include "app/suite/report/json.h"
#include "base/files/path.h"

#define GOLDEN_FOLDER "golden"
#define INDENT "        "

struct run {
    struct options *options;
    enum status status;
};

static void tell_rules(const struct options *options, const struct test_result *result)
{
    for (size_t i = 0; options->export.worker.pool.verbose && i < result->rules.count; i++) {
        const struct applied_rule *rule = &result->rules.items[i];
        console_result(INDENT "rule at %s:%d applied: %s", rule->file, rule->line, rule->match);
    }
}

static void tell(void *user, const struct test_result *result, const struct error *error,
                 const struct warnings *warnings)
{
    struct run *run = user;
    const char *name = result->name, *message = result->message;
    console_warn(warnings);
    if (!result_is_failure(result)) {
        bool passed = result->status == RESULT_PASSED;
        bool says_more = passed && *message &&
                         (run->options->export.worker.pool.verbose || result->changed || result_is_new(result));
        if (run->options->quiet)
            return;
        const char *word = !passed ? "updated" : result->changed ? "changed" : result_is_new(result) ? "new" : "ok";
        int length = says_more ? (int)strcspn(message, "\n") : 0;
        console_result("%-7s %s%s%.*s", word, name, says_more ? ": " : "", length, message);
        if (says_more && message[length] && run->options->export.worker.pool.verbose)
            console_lines(INDENT, message + length + 1);
        tell_rules(run->options, result);
        return;
    }
    console_result("FAIL    %s", name);
    run->status = status_worse(run->status, STATUS_DIFFERENT);
    if (error && error->kind == ERROR_MACHINE) {
        run->status = console_fail(error);
        return;
    }
    struct buffer description = {0};
    if (error)
        error_describe(error, &description);
    console_lines(INDENT, error ? buffer_text(&description) : message);
    buffer_finish(&description);
    tell_rules(run->options, result);
    if (result->command)
        console_result(INDENT "to repeat: %s", result->command);
}

static bool is_partial(const struct options *options)
{
    return options->filters.count || options->only.count || options->export.shard.count;
}

/* Of shards, the first does. */
static bool looks_for_orphans(const struct options *options)
{
    return !options->filters.count && !options->only.count && options->export.shard.index <= 1 && !options->images &&
           !options->against;
}

static void list_one(json_t *entries, const char *name, const char *scene, const char *shot)
{
    console_result("%s", name);
    json_array_append_new(
        entries, json_pack("{s:s, s:o, s:o}", "name", name, "scene", json_text(scene), "shot", json_text(shot)));
}

/* Orphans are among the names, or a runner that asks for each by its name would never fail for one. */
static enum status list(struct options *options, const struct suite *suite, const struct tests *tests)
{
    struct orphans orphans = {0};
    struct error err = {0};
    bool ok = !looks_for_orphans(options) ||
              suite_find_orphans(suite, tests, &(struct report){&options->arena}, &orphans, &err);
    size_t first = 0, count = tests->count;
    shard_narrow(options->export.shard, &first, &count);
    json_t *entries = json_array();
    for (const struct test *test = tests->items + first; ok && test < tests->items + first + count; test++)
        list_one(entries, test->name, test->source, test->shot);
    for (const struct orphan *orphan = orphans.items; ok && orphan < orphans.items + orphans.count; orphan++)
        if (orphan->is_golden)
            list_one(entries, path_without_extension(&options->arena, orphan->file), orphan->scene, NULL);
    if (ok)
        console_json(json_pack("{s:O}", "tests", entries));
    json_decref(entries);
    return ok ? STATUS_DONE : console_fail(&err);
}

static bool settle_orphans(const struct options *options, const struct suite *suite, const struct tests *tests,
                           struct report *report, struct error *err)
{
    if (options->prune && is_partial(options))
        console_note("glshot: warning: a filtered or sharded run never prunes");
    if (!looks_for_orphans(options))
        return true;
    struct strings pruned = {0}, strays = {0};
    bool ok = suite_settle_orphans(suite, tests, options->prune && !is_partial(options), report, &pruned, &strays, err);
    for (size_t i = 0; !options->quiet && i < pruned.count; i++)
        console_result("pruned  %s", pruned.items[i]);
    for (size_t i = 0; !options->quiet && i < strays.count; i++)
        console_result("orphan  %s: kept, since no glshot test wrote it", strays.items[i]);
    strings_finish(&pruned);
    strings_finish(&strays);
    return ok;
}

static bool has_no_origin(const struct test_result *result)
{
    return result->origin == RESULT_ORIGIN_UNKNOWN && result->status != RESULT_UPDATED;
}

static bool has_other_origin(const struct test_result *result)
{
    return result->status == RESULT_PASSED && result->origin == RESULT_ORIGIN_DIFFERENT &&
           text_equal(result->comparison->mode, "drift");
}

static void tell_origins(const struct report *report)
{
    size_t unknown = report_count(report, has_no_origin), other = report_count(report, has_other_origin);
    if (unknown)
        console_note("glshot: %zu golden%s no origin, so small changes pass as another driver's drift\n"
                     "  `glshot test --update` records one",
                     unknown, unknown == 1 ? " has" : "s have");
    if (other)
        console_note("glshot: %zu golden%s from another driver or glshot, so small changes pass as drift\n"
                     "  `glshot test --update --exact` draws the goldens with this one",
                     other, other == 1 ? " is" : "s are");
}

static enum status run_tests(struct options *options, const struct project *project, struct baseline *baseline,
                             struct tests *tests)
{
    struct run run = {.options = options};
    const struct suite suite = {
        .worker = options->export.worker,
        .tolerance = options->tolerance,
        .distance = options->distance,
        .project = project,
        .golden = options->against ? baseline->golden : options->golden,
        .report = options->report,
        .images = options->images,
        .baseline = baseline,
        .against = options->against,
        .update = options->update,
        .shard = options->export.shard,
        .tell = tell,
        .user = &run,
    };
    if (options->list)
        return list(options, &suite, tests);
    struct error err = {0};
    struct report report = {&options->arena};
    if (!suite_run(&suite, tests, &report, &err))
        return console_fail(&err);
    if (!settle_orphans(options, &suite, tests, &report, &err))
        run.status = status_worse(run.status, console_fail(&err));
    tell_origins(&report);
    run.status = status_worse(run.status, publish(&suite, tests, &report));
    publish_totals(&report);
    console_json(options->json ? report_to_json(&report) : NULL);
    return run.status;
}

static bool find_images(const struct options *options, const struct project *project, struct baseline *baseline,
                        struct tests *tests, struct error *err)
{
    if (options->arguments.count) {
        error_at(err, NOWHERE, "--images and `%s` cannot be tested in one run", options->arguments.items[0]);
        return error_hint(err, "--images takes one folder; choose among its images with --only or --filter");
    }
    struct image_folders folders = {options->golden, options->images, options->report, .any_report = true};
    struct strings pruned = {0};
    if (options->tolerance.values.mask)
        strings_add(&folders.masks, options->tolerance.values.mask);
    for (size_t i = 0; i < project->rule_count; i++)
        if (project->rules[i].tolerance.values.mask)
            strings_add(&folders.masks, project->rules[i].tolerance.values.mask);
    bool ok =
        (options->against ? baseline_find_images(baseline, &folders, tests, err)
                          : tests_discover_images(tests, &folders, err)) &&
        (!options->prune || options->list || is_partial(options) || tests_prune_images(tests, &folders, &pruned, err));
    for (size_t i = 0; !options->quiet && i < pruned.count; i++)
        console_result("pruned  %s", pruned.items[i]);
    strings_finish(&pruned);
    strings_finish(&folders.masks);
    return ok;
}

static bool find(const struct options *options, const struct project *project, struct baseline *baseline,
                 struct tests *tests, struct error *err)
{
    bool ok = options->images    ? find_images(options, project, baseline, tests, err)
              : options->against ? baseline_find_tests(baseline, &options->arguments, project, tests, err)
                                 : tests_discover(tests, &options->arguments, project, options->golden, err);
    ok = ok &&
         unused_rules_check(project, tests, !options->arguments.count && !options->images, options->golden, err) &&
         tests_select(tests, &options->filters, &options->only, options->golden, err) &&
         (!options->export.worker.strict || warnings_refuse(&tests->warnings, ERROR_WARNING, err));
    if (ok)
        console_warn(&tests->warnings);
    return ok;
}

static bool check_usage(const struct options *options, struct error *err)
{
    const char *flag = options->update ? "--update" : options->prune ? "--prune" : options->golden ? "--golden" : NULL;
    if (options->distance && (!options->against || options->images)) {
        error_at(err, NOWHERE, "--tolerance is a distance between two models, which only --against compares");
        return error_hint(err, "for pictures, give --leniency, or --max-delta and --max-pixels");
    }
    if (!options->against || !flag)
        return true;
    error_at(err, NOWHERE, "--against uses no goldens, so it takes no %s", flag);
    return error_hint(err, "leave one of them out; to review the goldens themselves, give their folder as --images");
}

static enum status test(struct options *options)
{
    struct project project = {0};
    struct baseline baseline = {0};
    struct tests tests = {0};
    struct error err = {0};
    bool ok = check_usage(options, &err);
    options->golden = options->golden ? options->golden : GOLDEN_FOLDER;
    ok = ok && project_load(&project, &err) && project_check_reach(&project, &options->export.worker.reach, &err) &&
         (!options->against || checkout_make(&baseline.checkout, options->against, &err)) &&
         find(options, &project, &baseline, &tests, &err);
    enum status status = ok ? run_tests(options, &project, &baseline, &tests) : console_fail(&err);
    tests_finish(&tests);
    baseline_finish(&baseline);
    project_finish(&project);
    return status;
}

static const struct option_group options_test = {
    "Tests",
    (const struct field[]){
        {NULL, field_text, OPTION(images),
         .flag = {"images", 0, "DIR", "test the pictures that another program left here, and draw nothing"}},
        {NULL, field_text, OPTION(against),
         .flag = {"against", 0, "REF", "compare with the pictures of this git revision, in place of goldens"}},
        {NULL, field_text, OPTION(golden), .flag = {"golden", 0, "DIR", "where the goldens are (golden)"}},
        {NULL, field_text, OPTION(report), .flag = {"report", 0, "DIR", "where the report goes (glshot-report)"}},
        {NULL, field_bool, OPTION(update),
         .flag = {"update", 0, NULL, "write the goldens that are missing or failing, or have no origin"}},
        {NULL, field_bool, OPTION(prune), .flag = {"prune", 0, NULL, "delete the goldens that no test owns"}},
        {NULL, option_list, OPTION(filters),
         .flag = {"filter", 0, "TEXT", "only names with this text or shell pattern; may be repeated"}},
        {NULL, option_list, OPTION(only), .flag = {"only", 0, "NAME", "exactly this test; may be repeated"}},
        {NULL, option_shard, OPTION(export.shard), .flag = {"shard", 0, "I/N", "only share I of N, counted from 1"}},
        {NULL, field_bool, OPTION(list), .flag = {"list", 0, NULL, "print the tests' names, and run nothing"}},
        {0},
    }};

static void set_defaults(struct options *options)
{
    options->report = "glshot-report";
    options->export.worker.choice.device = GPU_DEVICE_SOFTWARE;
    options->export.worker.pool.timeout = 60;
    options->export.worker.pool.timeout_renews = true; /* it is there for hangs, and a traced picture may be slow */
}

const struct command command_test = {
    "test", "[PATH...]",  "Check each shot or image against its golden",
    0,      SIZE_MAX,     {&options_test, &options_tolerance, &options_distance, &options_drawing, &options_common},
    test,   set_defaults,
};
