#include "app/cli/test_run.h"

#include <string.h>

#include "app/cli/console.h"
#include "app/cli/publish.h"
#include "app/suite/against/baseline.h"
#include "app/suite/find/discover.h"
#include "app/suite/find/images.h"
#include "app/suite/find/unused_rules.h"
#include "app/suite/prune.h"
#include "app/suite/report/json.h"

#define INDENT "        "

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
    struct test_run *run = user;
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

bool test_run_looks_for_orphans(const struct options *options)
{
    return !options->filters.count && !options->only.count && options->export.shard.index <= 1 && !options->images &&
           !options->against;
}

struct suite test_run_suite(struct test_run *run, const struct project *project, struct baseline *baseline)
{
    const struct options *options = run->options;
    return (struct suite){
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
        .user = run,
    };
}

static bool settle_orphans(const struct options *options, const struct suite *suite, const struct tests *tests,
                           struct report *report, struct error *err)
{
    if (options->prune && is_partial(options))
        console_note("glshot: warning: a filtered or sharded run never prunes");
    if (!test_run_looks_for_orphans(options))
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

static void tell_untested_time(const struct report *report)
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < report->tests.count; i++)
        if (report->tests.items[i]->time_untested && !count++)
            first = report->tests.items[i]->name;
    if (count)
        console_note("glshot: %s%s with time, and %s tested at time 0 alone\n"
                     "  give a shot, or a rule in " PROJECT_FILE
                     ", `frames: 4, duration: 2`; or for a still, `frames: 1`",
                     first, count > 1 ? text_format(report->arena, " and %zu more move", count - 1) : " moves",
                     count > 1 ? "are" : "is");
}

void test_run_conclude(const struct suite *suite, const struct tests *tests, struct report *report)
{
    struct test_run *run = suite->user;
    struct error err = {0};
    if (!settle_orphans(run->options, suite, tests, report, &err))
        run->status = status_worse(run->status, console_fail(&err));
    tell_origins(report);
    tell_untested_time(report);
    run->status = status_worse(run->status, publish(suite, tests, report));
    publish_totals(report);
    console_json(run->options->json ? report_to_json(report) : NULL);
}

bool test_run_load_project(const struct options *options, struct project *project, struct error *err)
{
    return project_load(project, err) && project_check_reach(project, &options->export.worker.reach, err);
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

bool test_run_find(const struct options *options, const struct project *project, struct baseline *baseline,
                   struct tests *tests, struct error *err)
{
    bool ok = options->images    ? find_images(options, project, baseline, tests, err)
              : options->against ? baseline_find_tests(baseline, &options->arguments, project, tests, err)
                                 : tests_discover(tests, &options->arguments, project, options->golden, err);
    return ok &&
           unused_rules_check(project, tests, !options->arguments.count && !options->images, options->golden, err) &&
           tests_select(tests, &options->filters, &options->only, options->golden, err) &&
           (!options->export.worker.strict || warnings_refuse(&tests->warnings, ERROR_WARNING, err));
}
