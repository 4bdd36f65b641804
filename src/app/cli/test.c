#include "app/cli/console.h"
#include "app/cli/test_run.h"
#include "app/cli/test_watch.h"
#include "app/suite/against/baseline.h"
#include "app/suite/prune.h"
#include "app/suite/suite.h"
#include "base/files/path.h"

#define GOLDEN_FOLDER "golden"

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
    bool ok = !test_run_looks_for_orphans(options) ||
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

static enum status run_tests(struct options *options, const struct project *project, struct baseline *baseline,
                             struct tests *tests)
{
    struct test_run run = {options};
    const struct suite suite = test_run_suite(&run, project, baseline);
    console_warn(&tests->warnings);
    if (options->list)
        return list(options, &suite, tests);
    struct error err = {0};
    struct report report = {&options->arena};
    if (!suite_run(&suite, tests, &report, &err))
        return console_fail(&err);
    test_run_conclude(&suite, tests, &report);
    return run.status;
}

static bool check_watch(const struct options *options, struct error *err)
{
    const struct {
        bool given;
        const char *flag, *hint;
    } refused[] = {
        {options->update, "--update", "every save would become a golden; run `glshot accept` in another terminal"},
        {options->prune, "--prune", "a scene that is gone for a moment would lose its goldens; prune in another run"},
        {options->against != NULL, "--against",
         "make goldens from that revision with --update --golden DIR, and watch with those"},
        {options->export.shard.count > 0, "--shard", "shares move as tests come and go; choose tests with --filter"},
        {options->list, "--list", "leave one of them out"},
    };
    for (size_t i = 0; options->watch && i < COUNT_OF(refused); i++) {
        if (refused[i].given) {
            error_at(err, NOWHERE, "--watch takes no %s", refused[i].flag);
            return error_hint(err, "%s", refused[i].hint);
        }
    }
    return true;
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
    bool ok = check_watch(options, &err) && check_usage(options, &err);
    options->golden = options->golden ? options->golden : GOLDEN_FOLDER;
    if (ok && options->watch)
        return test_watch(options);
    ok = ok && test_run_load_project(options, &project, &err) &&
         (!options->against || checkout_make(&baseline.checkout, options->against, &err)) &&
         test_run_find(options, &project, &baseline, &tests, &err);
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
        {NULL, field_bool, OPTION(watch),
         .flag = {"watch", 0, NULL, "keep running, and run again the tests whose inputs change"}},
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
