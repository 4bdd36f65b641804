#include <string.h>

#include "app/cli/console.h"
#include "app/cli/publish.h"
#include "app/files/output.h"
#include "app/suite/pairing.h"
#include "app/suite/report/json.h"
#include "import/import.h"

struct run {
    struct options *options;
    struct pairing pairing;
    enum status status;
    json_t *pairs; /* for --json */
};

/* The figures stand beside the paths, unlike in a report. */
static json_t *pair_to_json(const struct pairing *pairing, const struct test_result *result, const struct error *error)
{
    const char *expected = pairing_path(pairing, SIDE_EXPECTED, result->file, result->arena);
    json_t *all = result_to_json(result);
    json_t *pair =
        json_pack("{s:o*, s:o, s:o, s:b}", "name", pairing->of_folders ? json_text(result->file) : NULL, "expected",
                  json_text(expected), "actual", json_text(result->scene), "match", result->status == RESULT_PASSED);
    if (*result->message && (result->comparison || result->surfaces))
        json_object_update(pair, json_object_get(all, result->surfaces ? "surfaces" : "comparison"));
    else if (*result->message && result_is_failure(result))
        json_object_set_new(pair, "missing", json_string(file_exists(expected) ? "actual" : "expected"));
    json_object_set(pair, "differing_frames", json_object_get(all, "differing_frames"));
    json_object_set(pair, "cause", json_object_get(all, "cause"));
    json_object_set(pair, "incomplete", json_object_get(all, "incomplete"));
    if (error)
        json_object_set_new(pair, "error", json_from_error(error));
    json_decref(all);
    return pair;
}

static void tell(void *user, const struct test_result *result, const struct error *error,
                 const struct warnings *warnings)
{
    struct run *run = user;
    bool named = run->pairing.of_folders, match = result->surfaces     ? result->surfaces->match
                                                  : result->comparison ? result->comparison->match
                                                                       : !result_is_failure(result);
    const char *message = result->message,
               *causes = result->comparison || result->surfaces ? strchrnul(message, '\n') : strchr(message, '\0');
    console_warn(warnings);
    if (*message && !(match && run->options->quiet))
        console_result("%s%s%s: %.*s", named ? result->file : "", named ? ": " : "", match ? "match" : "differ",
                       (int)(causes - message), message);
    if (*causes && (!match || (result->surfaces && !named && !run->options->quiet)))
        console_lines("  ", causes + 1);
    run->status = status_worse(run->status, error ? console_fail(error) : match ? STATUS_DONE : STATUS_DIFFERENT);
    if (run->options->json)
        json_array_append_new(run->pairs, pair_to_json(&run->pairing, result, error));
}

static void print_outcome(const struct run *run, const struct report *report)
{
    if (!run->pairing.of_folders) {
        console_json(json_incref(json_array_get(run->pairs, 0)));
        return;
    }
    json_int_t failed = (json_int_t)publish_totals(report);
    console_json(json_pack("{s:b, s:I, s:I, s:O}", "match", !failed, "passed", (json_int_t)report->tests.count - failed,
                           "failed", failed, "results", run->pairs));
}

static bool check_usage(const struct options *options, struct error *err)
{
    char **paths = options->arguments.items;
    if (options->diff && text_equal(options->diff, OUTPUT_STDOUT))
        return error_at(err, NOWHERE, "--diff needs a file, since the verdict goes to standard output");
    if (options->diff && !console_check_output(options->diff, true, err))
        return false;
    bool first = file_is_folder(paths[0]);
    if (first != file_is_folder(paths[1])) {
        error_at(err, NOWHERE, "%s is a folder, and %s is not", paths[!first], paths[first]);
        return error_hint(err, "give two images, two models, or two folders");
    }
    bool is_model = import_reads(paths[0]);
    if (first || is_model == import_reads(paths[1]))
        return true;
    error_at(err, NOWHERE, "%s is a model, and %s is not", paths[!is_model], paths[is_model]);
    return error_hint(err, "give two models, whose names must end as their formats' do; or draw this one with `glshot "
                           "render`, and compare the images");
}

/* Each flag must bear on some pair. --exact bears on both kinds. */
static bool check_flags(const struct options *options, const struct tests *tests, struct error *err)
{
    size_t models = 0;
    for (size_t i = 0; i < tests->count; i++)
        models += pairing_is_of_models(&tests->items[i]);
    for (const struct field *field = tolerance_fields; models == tests->count && field->read; field++) {
        if (options->tolerance.given & FIELD_BIT(field - tolerance_fields) && !text_equal(field->key, "exact")) {
            error_at(err, NOWHERE, "--%s is for images, and these are models", field->flag.name);
            return error_hint(err, "give --tolerance DISTANCE, in the old model's units");
        }
    }
    if (!models && (options->distance || options->diff_size.width)) {
        error_at(err, NOWHERE, "--%s is for models, and these are images",
                 options->distance ? "tolerance" : "resolution");
        return error_hint(err, options->distance ? "give --leniency, or --max-delta and --max-pixels"
                                                 : "leave it out: a diff has its images' size");
    }
    if (options->diff_size.width && !options->diff && !options->report) {
        error_at(err, NOWHERE, "--resolution is the size of a picture, and none is asked for");
        return error_hint(err, "add --diff or --report");
    }
    if (options->distance && options->tolerance.exact && models == tests->count) {
        error_at(err, NOWHERE, "--exact is a tolerance of 0, so it takes no --tolerance");
        return error_hint(err, "leave one of them out");
    }
    return true;
}

static enum status compare(struct options *options)
{
    static const double no_distance = 0;
    const double *exact = options->tolerance.exact ? &no_distance : NULL;
    char **paths = options->arguments.items;
    struct run run = {options,
                      {{paths[0], paths[1]},
                       file_is_folder(paths[0]),
                       options->diff,
                       options->export.overwrite,
                       options->diff_size.width ? options->diff_size : view_defaults.resolution},
                      .pairs = json_array()};
    struct suite suite = {options->export.worker,
                          options->tolerance,
                          options->distance ? options->distance : exact,
                          .report = options->report,
                          .pairing = &run.pairing,
                          .tell = tell,
                          .user = &run};
    struct tests tests = {0};
    struct report report = {&options->arena};
    struct error err = {0};
    bool ok = check_usage(options, &err) && pairing_find_tests(&suite, &tests, &err) &&
              check_flags(options, &tests, &err) &&
              (!options->export.worker.strict || warnings_refuse(&tests.warnings, ERROR_WARNING, &err));
    console_warn(&tests.warnings);
    ok = ok && suite_run(&suite, &tests, &report, &err);
    enum status status = ok ? publish(&suite, &tests, &report) : console_fail(&err);
    if (ok)
        print_outcome(&run, &report);
    json_decref(run.pairs);
    pair_finish(&run.pairing.pair);
    tests_finish(&tests);
    return status_worse(status, run.status);
}

static const struct option_group options_compare = {
    "Output",
    (const struct field[]){
        {NULL, field_text, OPTION(diff), .flag = {"diff", 0, "FILE", "draw what changed; for folders, a folder"}},
        {NULL, field_resolution, OPTION(diff_size),
         .flag = {"resolution", 'r', "WxH", "the size of pictures of models (800x600)"}},
        {NULL, field_text, OPTION(report), .flag = {"report", 0, "DIR", "write a report, as `test` does"}},
        {NULL, field_bool, OPTION(export.overwrite),
         .flag = {"overwrite", 0, NULL, "let a diff in that folder replace a file that glshot did not write"}},
        {0},
    }};

const struct command command_compare = {
    "compare",
    "EXPECTED ACTUAL",
    "Compare two images, two models, or two folders",
    2,
    2,
    {&options_compare, &options_tolerance, &options_distance, &options_drawing, &options_common},
    compare,
};
