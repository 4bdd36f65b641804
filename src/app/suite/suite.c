#include "app/suite/suite.h"

#include <math.h>
#include <string.h>

#include "app/jobs/scan.h"
#include "app/suite/against/baseline.h"
#include "app/suite/models/compare.h"
#include "app/suite/pairing.h"
#include "app/suite/repeat.h"
#include "app/suite/report/json.h"
#include "app/suite/run_test.h"
#include "base/files/path.h"
#include "base/system/machine.h"

struct suite_state {
    const struct suite *suite;
    const struct tests *tests;
    struct report *run;
    size_t first; /* the test of its first result */
    struct render_worker worker;
};

static void run_in_worker(void *user, size_t job, struct job_result *out)
{
    struct suite_state *state = user;
    const struct test *test = &state->tests->items[job];
    if (state->suite->pairing && !pairing_is_of_models(test))
        return;
    struct arena arena = {0};
    struct test_result result = *state->run->tests.items[job - state->first];
    result.arena = &arena;
    double start = machine_seconds();
    (state->suite->pairing ? models_compare : run_test)(state->suite, &state->worker, test, &result, out);
    result.seconds = &(double){round((machine_seconds() - start) * 1000) / 1000};
    result_pack(&result, &out->info);
    arena_finish(&arena);
}

static size_t group(void *user, size_t job)
{
    return ((struct suite_state *)user)->tests->items[job].group;
}

/* What holds even if the worker crashed. */
static void annotate(const struct suite *suite, const struct test *test, const struct warnings *warnings,
                     struct test_result *result)
{
    const struct project *project = suite->project;
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++)
        if (rule_matches(rule, test))
            *ARENA_PUSH(result->arena, result->rules) =
                (struct applied_rule){rule->match.text, rule->match.place.file, rule->match.place.line};
    for (size_t i = 0; i < warnings->count; i++)
        *ARENA_PUSH(result->arena, result->warnings) = result_copy_error(result, &warnings->items[i]);
    if (!result_is_failure(result) || result->command || test->history == TEST_REMOVED)
        return;
    /* `render` would draw only the first frame, which need not be the one at fault. */
    bool has_frames = test->has_frames || project_motion(project, test, &(struct place){0}).given;
    result->command = repeat_command(suite, test, has_frames ? NULL : &(struct test_shot){0}, result->arena);
}

/* Diffs are written by this process, since only one can see that two would have one name. Images are compared here too.
 */
static void conclude_pair(const struct suite *suite, const struct test *test, struct test_result *result,
                          struct job_result *out)
{
    if (!pairing_is_of_models(test)) {
        pairing_run_test(suite, test, result, &out->warnings, &out->error);
        return;
    }
    result_unpack(result, &out->info);
    if (!out->error.kind && out->data.size && !pairing_save_diff(suite->pairing, test->file, &out->data, &out->error))
        result->status = RESULT_ERROR;
}

static void deliver(void *user, size_t job, struct job_result *out)
{
    struct suite_state *state = user;
    struct test_result *result = state->run->tests.items[job - state->first];
    if (state->suite->pairing) {
        conclude_pair(state->suite, &state->tests->items[job], result, out);
    } else {
        result_unpack(result, &out->info);
        annotate(state->suite, &state->tests->items[job], &out->warnings, result);
    }
    state->suite->tell(state->suite->user, result, out->error.kind ? &out->error : NULL, &out->warnings);
    if (out->error.kind) {
        struct buffer message = {0};
        error_describe(&out->error, &message);
        result->message = arena_adopt(result->arena, buffer_take(&message));
        struct diagnostic error = result_copy_error(result, &out->error);
        result->error = ARENA_CLONE(result->arena, error);
    }
}

/* Returns false, and does nothing, if a pair needs a worker. */
static bool run_image_pairs(struct suite_state *state)
{
    for (size_t i = 0; i < state->tests->count; i++)
        if (pairing_is_of_models(&state->tests->items[i]))
            return false;
    for (size_t i = 0; i < state->tests->count; i++) {
        struct job_result out = {0};
        deliver(state, i, &out);
        job_result_finish(&out);
    }
    return true;
}

/* As with orphans, a test whose file still exists, but was not part of this run, is none of its business. */
static bool is_obsolete(const void *user, const struct test_result *result)
{
    const struct tests *tests = user;
    if (map_get(&tests->names, result->name, strlen(result->name)))
        return false;
    if (result->file)
        return tests->of_images;
    return !tests->of_images && (tests_have_source(tests, result->scene) || !file_exists(result->scene));
}

struct report_claim suite_claim(const struct suite *suite, const struct tests *tests)
{
    const struct pairing *pairing = suite->pairing;
    if (pairing)
        return (struct report_claim){
            suite->report, {pairing->paths[0], pairing->paths[1]}, pairing->of_folders ? is_obsolete : NULL, tests};
    return (struct report_claim){suite->report, {suite->golden, suite->images}, is_obsolete, tests};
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

/* Gives the report a result for each test to come. */
static void plan(const struct suite_state *state, size_t count)
{
    const struct suite *suite = state->suite;
    struct report *run = state->run;
    struct buffer golden = {0}; /* as it is stored, to be compared with earlier runs' */
    text_append_printable(&golden, suite->against ? text_format(run->arena, "git:%s", suite->against)
                                                  : path_relative(run->arena, "", suite->golden));
    run->golden = arena_adopt(run->arena, buffer_take(&golden));
    run->shard = (struct report_shard){suite->shard.index, suite->shard.count, state->tests->count};
    for (size_t i = 0; i < count; i++) {
        const struct test *test = &state->tests->items[state->first + i];
        struct test_result *result = report_add(run, test->name, test->source);
        result->shot = test->shot ? test->shot : "";
        result->file = test->file;
        result->against = suite->against;
    }
}

bool suite_run(const struct suite *suite, struct tests *tests, struct report *run, struct error *err)
{
    struct suite_state state = {suite, tests, run};
    size_t count = tests->count;
    shard_narrow(suite->shard, &state.first, &count);
    const struct report_claim claim = suite_claim(suite, tests);
    plan(&state, count);
    if ((suite->update && file_is_folder(suite->golden) && !suite_learn_inputs(suite, tests)) ||
        (suite->report && !report_begin(&claim, run, err)) ||
        (suite->against && !baseline_draw(suite->baseline, suite, tests, err)) ||
        (suite->pairing && !pairing_remove_diffs(suite->pairing, tests, err)))
        return false;
    if (suite->pairing && run_image_pairs(&state))
        return true;
    render_worker_init(&state.worker, &suite->worker, count);
    return runner_run(&(struct runner_desc){state.worker.options.pool, state.first, count, &state, run_in_worker,
                                            deliver, render_worker_finish, &state.worker, group});
}
