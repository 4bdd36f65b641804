/* `check`: loads, compiles and links, and draws nothing. */
#include "app/cli/console.h"
#include "app/export/options/sources.h"
#include "app/files/catalogue.h"

struct check {
    struct sources sources;
    struct view flags;
    struct render_worker worker;
    enum status status;
    size_t failed;
};

/* A bare shader gets its images from the command that draws it, so an unfed sampler is no fault here. */
static void excuse_samplers(struct warnings *warnings)
{
    for (struct error *warning = warnings->items; warning < warnings->items + warnings->count; warning++)
        if (warning->warning == WARNING_INPUT_UNFED)
            warning->kind = ERROR_WARNING;
}

static void run_job(void *user, size_t job, struct job_result *result)
{
    struct check *check = user;
    struct render_worker *worker = &check->worker;
    const struct source *source = &check->sources.items[job];
    const char *path =
        source->path ? source->path : catalogue_locate(&check->sources.arena, source->given, &result->error);
    worker->found_in = source->root;
    bool ok = path && render_worker_load(worker, path, &result->error);
    for (size_t i = 0; ok && i < worker->scene.shot_count; i++) {
        struct request request;
        ok = render_worker_open(worker, path, worker->scene.shots[i].name, &check->flags, &request, &result->error) &&
             render_worker_prepare(worker, &request, result);
    }
    if (worker->scene.is_shader)
        excuse_samplers(&result->warnings);
    if (ok)
        result->error = (struct error){0};
}

static void deliver(void *user, size_t job, struct job_result *result)
{
    struct check *check = user;
    json_t *entry = json_pack("{s:o, s:o}", "scene", json_text(check->sources.items[job].given), "warnings",
                              json_from_warnings(&result->warnings));
    console_warn(&result->warnings);
    if (result->error.kind) {
        if (!*result->error.file) /* as after a crash or a time-out */
            error_relocate(&result->error, IN_FILE(check->sources.items[job].given));
        json_object_set_new(entry, "error", json_from_error(&result->error));
        check->status = status_worse(check->status, console_fail(&result->error));
        check->failed++;
    } else if (console_judge(&result->warnings, entry) != STATUS_DONE) {
        check->status = status_worse(check->status, STATUS_DIFFERENT);
        check->failed++;
    }
    console_json_add_result(entry);
}

static enum status run(struct options *options)
{
    struct check check = {.sources.with_shaders = true, .flags = options->export.view};
    struct entry macro = {GLSL_CHECK_MACRO, .text = "1"};
    check.flags.defines = entries_merge(&options->arena, (struct entries){&macro, 1}, check.flags.defines);
    struct error err;
    bool ok = sources_gather(&check.sources, &options->arguments, NULL, &err);
    if (ok) {
        render_worker_init(&check.worker, &options->export.worker, check.sources.count);
        check.worker.checks_all = true;
        bool whole = runner_run(&(struct runner_desc){check.worker.options.pool, 0, check.sources.count, &check,
                                                      run_job, deliver, render_worker_finish, &check.worker});
        console_json_end_results();
        if (whole && !options->quiet)
            console_result("%zu checked, %zu failed", check.sources.count, check.failed);
    }
    sources_finish(&check.sources);
    return ok ? check.status : console_fail(&err);
}

const struct command command_check = {
    "check", "SCENE...", "Load, compile and link, and draw nothing",
    1,       SIZE_MAX,   {&options_view, &options_drawing, &options_common},
    run,
};
