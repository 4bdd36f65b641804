#include "app/suite/suite.h"

#include <math.h>
#include <string.h>

#include "app/jobs/scan.h"
#include "app/suite/against/baseline.h"
#include "app/suite/report/report.h"
#include "app/suite/run_test.h"
#include "base/files/embedded.h"
#include "base/files/path.h"
#include "base/system/machine.h"

struct job {
    const struct suite *suite;
    const struct tests *tests;
    struct render_worker worker;
    json_t *entries;
    json_t *planned; /* the entries that the report was told of */
    size_t first;    /* the first of those, among the tests */
};

static json_t *start_entry(const struct suite *suite, const struct test *test)
{
    json_t *entry = json_pack("{s:s, s:o, s:o, s:s}", "name", test->name, "scene", json_text(test->source), "shot",
                              json_text(test->shot), "status", STATUS_ERROR);
    if (test->file)
        json_object_set_new(entry, "file", json_text(test->file));
    if (suite->against)
        json_object_set_new(entry, "against", json_text(suite->against));
    return entry;
}

static void run(void *user, size_t task, struct pool_result *result)
{
    struct job *job = user;
    double start = machine_seconds();
    json_t *entry = json_copy(json_array_get(job->planned, task - job->first));
    run_test(job->suite, &job->worker, &job->tests->items[task], entry, result);
    json_object_set_new(entry, "seconds", json_real(round((machine_seconds() - start) * 1000) / 1000));
    json_append_to(&result->info, entry, JSON_COMPACT);
    json_decref(entry);
}

static void finish(void *user)
{
    render_worker_finish(&((struct job *)user)->worker);
}

static size_t group(void *user, size_t task)
{
    return ((struct job *)user)->tests->items[task].group;
}

static void append_option(struct buffer *command, const char *flag, const char *value)
{
    buffer_printf(command, " %s ", flag);
    text_append_shell_word(command, value);
}

static void append_scene(const char *start, const struct test *test, struct buffer *command)
{
    struct arena arena = {0};
    const char *scene =
        embedded_find(test->source) ? path_without_extension(&arena, path_name(test->source)) : test->source;
    buffer_printf(command, "%s %s", start, *scene == '-' ? "./" : "");
    text_append_shell_word(command, scene);
    arena_finish(&arena);
}

static void append_device(struct gpu_choice choice, struct buffer *command)
{
    if (choice.backend != GPU_BACKEND_AUTO)
        append_option(command, "--backend", choice.backend == GPU_BACKEND_EGL ? "egl" : "osmesa");
    if (choice.device >= 0)
        buffer_printf(command, " --device %d", choice.device);
    else
        append_option(command, "--device",
                      choice.device == GPU_DEVICE_AUTO       ? "auto"
                      : choice.device == GPU_DEVICE_HARDWARE ? "gpu"
                                                             : "software");
}

static void append_choice(const struct suite *suite, const struct test *test, struct buffer *command)
{
    append_option(command, suite->against ? "--against" : "--golden", suite->against ? suite->against : suite->golden);
    append_option(command, "--only", test->name);
}

static void append_allowances(const struct render_worker_options *options, struct buffer *command)
{
    for (size_t i = 0; i < options->reach.folders.count; i++)
        append_option(command, "--allow-read", options->reach.folders.items[i]);
    buffer_puts(command, options->allow_incomplete ? " --allow-incomplete" : "");
}

static json_t *command_to_repeat(const struct suite *suite, const struct test *test, const json_t *entry)
{
    struct buffer command = {0};
    if (test->file) {
        buffer_puts(&command, "glshot test");
        append_option(&command, "--images", suite->images);
        append_choice(suite, test, &command);
    } else if (json_is_false(json_object_get(entry, "rule_flags"))) {
        append_scene("glshot test", test, &command);
        append_choice(suite, test, &command);
        append_device(suite->worker.choice, &command);
    } else {
        const char *flags = json_text_at(entry, "rule_flags");
        append_scene("glshot render", test, &command);
        if (test->shot)
            append_option(&command, "--shot", test->shot);
        buffer_printf(&command, "%s%s", *flags ? " " : "", flags);
        append_device(suite->worker.choice, &command);
    }
    append_allowances(&suite->worker, &command);
    json_t *text = json_text(buffer_text(&command));
    buffer_finish(&command);
    return text;
}

static bool deliver(void *user, size_t task, struct pool_result *result)
{
    struct job *job = user;
    const struct test *test = &job->tests->items[task];
    json_t *entry = json_incref(json_array_get(job->planned, task - job->first));
    json_t *rules = project_rules_json(job->suite->project, test);
    if (json_array_size(rules))
        json_object_set(entry, "rules", rules);
    json_decref(rules);
    if (result->info.size)
        json_object_update_new(entry, json_loadb(result->info.data, result->info.size, 0, NULL));
    if (result->error.kind) {
        struct buffer message = {0};
        error_describe(&result->error, &message);
        json_object_update_new(entry, json_pack("{s:o, s:o}", "message", json_text(buffer_text(&message)), "error",
                                                json_from_error(&result->error)));
        buffer_finish(&message);
    }
    if (result->warnings.count)
        json_object_set_new(entry, "warnings", json_from_warnings(&result->warnings));
    if (report_is_failure(entry) && test->history != TEST_REMOVED)
        json_object_set_new(entry, "command", command_to_repeat(job->suite, test, entry));
    json_object_del(entry, "rule_flags");
    json_array_append_new(job->entries, entry);
    job->suite->tell(job->suite->user, entry, result->error.kind ? &result->error : NULL, &result->warnings);
    return true;
}

/* As with orphans, a test whose file still exists, but was not part of this run, is none of its business. */
static bool is_obsolete(const void *user, const json_t *entry)
{
    const struct tests *tests = user;
    const char *name = json_text_at(entry, "name"), *source = json_text_at(entry, "scene");
    if (map_get(&tests->names, name, strlen(name)))
        return false;
    if (json_object_get(entry, "file"))
        return tests->of_images;
    return !tests->of_images && (tests_have_source(tests, source) || !file_exists(source));
}

struct report_claim suite_claim(const struct suite *suite, const struct tests *tests)
{
    return (struct report_claim){suite->report, {suite->golden, suite->images}, is_obsolete, tests};
}

static json_t *results_of(const struct suite *suite, const struct tests *tests, json_t *entries)
{
    struct arena arena = {0};
    const char *golden =
        suite->against ? text_format(&arena, "git:%s", suite->against) : path_relative(&arena, "", suite->golden);
    json_t *results = report_create(golden, entries);
    if (suite->shard.count)
        json_object_set_new(results, "shard",
                            json_pack("{s:i, s:i, s:I}", "index", suite->shard.index, "count", suite->shard.count,
                                      "tests_in_all", (json_int_t)tests->count));
    arena_finish(&arena);
    return results;
}

bool suite_learn_inputs(const struct suite *suite, const struct tests *tests)
{
    struct strings scenes = {0};
    for (size_t i = 0; i < tests->scenes.count; i++)
        if (!scan_is_costly(tests->scenes.items[i]))
            strings_add(&scenes, tests->scenes.items[i]);
    for (const struct test *test = tests->items; test < tests->items + tests->count; test++)
        if (!test->file && scan_is_costly(test->source))
            strings_add(&scenes, test->source);
    project_list_meshes(suite->project, &scenes);
    bool whole = scan_inputs(&scenes, &suite->worker.reach, suite->worker.pool);
    strings_finish(&scenes);
    return whole;
}

static bool begin(struct job *job, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++)
        json_array_append_new(job->planned, start_entry(job->suite, &job->tests->items[job->first + i]));
    json_t *planned = results_of(job->suite, job->tests, job->planned);
    struct report_claim claim = suite_claim(job->suite, job->tests);
    bool ok = report_begin(&claim, planned, err);
    json_decref(planned);
    return ok;
}

json_t *suite_run(const struct suite *suite, struct tests *tests, struct error *err)
{
    size_t first = 0, count = tests->count;
    shard_narrow(suite->shard, &first, &count);
    struct job job = {suite, tests, .entries = json_array(), .planned = json_array(), .first = first};
    bool whole = (!suite->update || !file_is_folder(suite->golden) || suite_learn_inputs(suite, tests)) &&
                 begin(&job, count, err) && (!suite->against || baseline_draw(suite->baseline, suite, tests, err));
    if (whole) {
        render_worker_init(&job.worker, &suite->worker, count);
        whole =
            runner_run(&(struct runner_desc){job.worker.options.pool, first, count, &job, run, deliver, finish, group});
    }
    json_t *results = whole ? results_of(suite, tests, job.entries) : NULL;
    json_decref(job.entries);
    json_decref(job.planned);
    return results;
}
