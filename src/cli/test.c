#include <string.h>

#include "base/access.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/publish.h"
#include "suite/find/discover.h"
#include "suite/find/images.h"
#include "suite/find/orphans.h"
#include "suite/report/report.h"
#include "suite/suite.h"

struct run {
    struct options *options;
    enum status status;
};

static void tell_rules(const struct options *options, const json_t *rules)
{
    for (size_t i = 0; options->export.worker.pool.verbose && i < json_array_size(rules); i++) {
        const json_t *rule = json_array_get(rules, i);
        console_result("        rule at %s:%lld applied: %s", json_text_at(rule, "file"),
                       (long long)json_integer_value(json_object_get(rule, "line")), json_text_at(rule, "match"));
    }
}

static void tell(void *user, const json_t *entry, const struct error *error, const struct warnings *warnings)
{
    struct run *run = user;
    const char *name = json_text_at(entry, "name"), *status = json_text_at(entry, "status"),
               *message = json_text_at(entry, "message");
    console_warn(warnings);
    if (!report_is_failure(entry)) {
        bool passed = text_equal(status, STATUS_PASSED), verbose = passed && run->options->export.worker.pool.verbose;
        if (run->options->quiet)
            return;
        console_result("%-7s %s%s%s", passed ? "ok" : "updated", name, verbose ? ": " : "", verbose ? message : "");
        tell_rules(run->options, json_object_get(entry, "rules"));
        return;
    }
    console_result("FAIL    %s", name);
    run->status = status_worse(run->status, STATUS_DIFFERENT);
    if (error && error->kind == ERROR_MACHINE) {
        run->status = console_fail(error);
        return;
    }
    for (size_t length; *message; message += length + (message[length] == '\n')) {
        length = strcspn(message, "\n");
        console_result("        %.*s", (int)length, message);
    }
    tell_rules(run->options, json_object_get(entry, "rules"));
    console_result("        to repeat: %s", json_text_at(entry, "command"));
}

static enum status list(const struct options *options, const struct tests *tests)
{
    size_t first = 0, count = tests->count;
    shard_narrow(options->shard, &first, &count);
    json_t *entries = json_array();
    for (const struct test *test = tests->items + first; test < tests->items + first + count; test++) {
        console_result("%s", test->name);
        json_array_append_new(entries, json_pack("{s:s, s:o, s:o}", "name", test->name, "scene",
                                                 json_text(test->source), "shot", json_text(test->shot)));
    }
    console_json(json_pack("{s:o}", "tests", entries));
    return STATUS_DONE;
}

static bool is_partial(const struct options *options)
{
    return options->filters.count || options->only.count || options->shard.count;
}

static bool settle_orphans(struct options *options, const struct suite *suite, const struct tests *tests,
                           json_t *results, struct error *err)
{
    if (options->prune && is_partial(options))
        console_note("glshot: warning: a filtered or sharded run never prunes");
    if (is_partial(options) || options->images)
        return true;
    struct strings orphans = {0};
    bool ok = orphans_find(tests, json_object_get(results, "tests"), options->golden, options->report, &orphans, err);
    ok = ok && (!orphans.count || !options->prune || suite_learn_inputs(suite, tests));
    for (size_t i = 0; ok && i < orphans.count; i++) {
        const char *path = path_join(&options->arena, options->golden, orphans.items[i]);
        if (access_is_input(path))
            continue;
        bool deleted = false;
        ok = !options->prune || orphans_prune(options->golden, orphans.items[i], &deleted, err);
        if (ok && !options->quiet)
            console_result("%-7s %s%s", deleted ? "pruned" : "orphan", path,
                           deleted          ? ""
                           : options->prune ? ": kept, since no glshot test wrote it"
                                            : ": no test owns it; --prune deletes it");
        if (!deleted)
            json_array_append_new(json_object_get(results, "orphans"), json_text(path));
    }
    strings_finish(&orphans);
    return ok;
}

static enum status run_tests(struct options *options, const struct project *project, const struct tests *tests)
{
    struct run run = {.options = options};
    const struct suite suite = {
        .worker = options->export.worker,
        .tolerance = options->tolerance,
        .project = project,
        .golden = options->golden,
        .report = options->report,
        .images = options->images,
        .update = options->update,
        .shard = options->shard,
        .tell = tell,
        .user = &run,
    };
    struct error err = {0};
    json_t *results = suite_run(&suite, tests, &err);
    if (!results)
        return console_fail(&err);
    if (!settle_orphans(options, &suite, tests, results, &err))
        run.status = status_worse(run.status, console_fail(&err));
    struct report_claim claim = suite_claim(&suite, tests);
    run.status = status_worse(run.status, publish(&claim, results));
    console_result("%zu passed, %zu failed", report_count(results, "passed"), report_count(results, "failed"));
    console_json(results);
    return run.status;
}

static bool find_images(const struct options *options, const struct project *project, struct tests *tests,
                        struct error *err)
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
    bool ok = tests_discover_images(tests, &folders, err) && (!options->prune || options->list || is_partial(options) ||
                                                              tests_prune_images(tests, &folders, &pruned, err));
    for (size_t i = 0; !options->quiet && i < pruned.count; i++)
        console_result("pruned  %s", pruned.items[i]);
    strings_finish(&pruned);
    strings_finish(&folders.masks);
    return ok;
}

static bool find(const struct options *options, const struct project *project, struct tests *tests, struct error *err)
{
    const struct render_worker_options *worker = &options->export.worker;
    const struct selection selection = {options->filters, options->only};
    bool ok = (options->images ? find_images(options, project, tests, err)
                               : tests_discover(tests, &options->arguments, project, options->golden, err)) &&
              tests_select(tests, &selection, options->golden, err) &&
              (!worker->strict || warnings_refuse(&tests->warnings, ERROR_WARNING, err));
    /* No mistake in itself, since one file's rules may serve several kinds of run. */
    if (ok && worker->pool.verbose && !options->arguments.count && !is_partial(options))
        project_check_rules(project, tests);
    if (ok)
        console_warn(&tests->warnings);
    return ok;
}

static enum status test(struct options *options)
{
    struct project project = {0};
    struct tests tests = {0};
    struct error err;
    bool ok = project_load(&project, &err) && find(options, &project, &tests, &err);
    enum status status = !ok             ? console_fail(&err)
                         : options->list ? list(options, &tests)
                                         : run_tests(options, &project, &tests);
    tests_finish(&tests);
    project_finish(&project);
    return status;
}

static const struct option_group options_test = {
    "Tests",
    (const struct field[]){
        {NULL, field_text, OPTION(images),
         .flag = {"images", 0, "DIR", "test the pictures that another program left here, and draw nothing"}},
        {NULL, field_text, OPTION(golden), .flag = {"golden", 0, "DIR", "where the goldens are (golden)"}},
        {NULL, field_text, OPTION(report), .flag = {"report", 0, "DIR", "where the report goes (glshot-report)"}},
        {NULL, field_bool, OPTION(update),
         .flag = {"update", 0, NULL, "write the goldens that are missing or failing"}},
        {NULL, field_bool, OPTION(prune), .flag = {"prune", 0, NULL, "delete the goldens that no test owns"}},
        {NULL, option_list, OPTION(filters),
         .flag = {"filter", 0, "TEXT", "only names with this text or shell pattern; may be repeated"}},
        {NULL, option_list, OPTION(only), .flag = {"only", 0, "NAME", "exactly this test; may be repeated"}},
        {NULL, option_shard, OPTION(shard), .flag = {"shard", 0, "I/N", "only share I of N, counted from 1"}},
        {NULL, field_bool, OPTION(list), .flag = {"list", 0, NULL, "print the tests' names, and run nothing"}},
        {0},
    }};

static void set_defaults(struct options *options)
{
    options->golden = "golden";
    options->report = "glshot-report";
    options->export.worker.choice.device = GPU_DEVICE_SOFTWARE;
    options->export.worker.pool.timeout = 60;
}

const struct command command_test = {
    "test", "[PATH...]",  "Check each shot or image against its golden",
    0,      SIZE_MAX,     {&options_test, &options_tolerance, &options_drawing, &options_general},
    test,   set_defaults,
};
