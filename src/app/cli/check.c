/* `check`: loads, compiles and links, and draws nothing; with --portable, it also draws as other devices may. */
#include "app/cli/console.h"
#include "app/export/options/sources.h"
#include "app/files/access.h"
#include "app/files/catalogue.h"
#include "app/suite/portable/portable.h"
#include "base/files/path.h"

#define DIFF_FOLDER "portable-diffs"

struct check {
    struct sources sources;
    struct view flags;
    struct render_worker worker;
    bool portable;
    struct diff_folder diffs;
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

/* Of a long shot, some frames at even steps. */
static bool check_frames(struct render_worker *worker, struct request *request, const struct shot *shot,
                         struct job_result *result)
{
    enum { MOST_FRAMES = 16 };
    const char *name = shot->node ? shot->name : "";
    if (!shot_motion_has_frames(&shot->motion))
        return portable_check(worker->renderer, request, name, result);
    scene_hold_camera(&worker->scene, &request->settings);
    const struct view first = scene_view(&worker->scene, NULL, &request->settings, &worker->arena);
    size_t frames = (size_t)shot->motion.frames, count = frames < MOST_FRAMES ? frames : MOST_FRAMES;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        shot_motion_seek(&shot->motion, first.angle, first.time, i * frames / count, &request->settings);
        ok = portable_check(worker->renderer, request, name, result);
    }
    return ok;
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
        const struct shot *shot = &worker->scene.shots[i];
        ok = render_worker_open(worker, path, shot->name, &check->flags, &request, &result->error) &&
             render_worker_prepare(worker, &request, result) &&
             (!check->portable || check_frames(worker, &request, shot, result));
    }
    if (check->portable && path)
        strings_pack(&worker->scene.assets.inputs.paths, &result->data);
    if (worker->scene.is_shader)
        excuse_samplers(&result->warnings);
    if (ok)
        result->error = (struct error){0};
}

static void show_finding(const struct finding *finding, const char *diff)
{
    struct buffer text = {0};
    error_describe(&finding->what, &text);
    if (finding->pixels)
        buffer_printf(&text, "\n  seen in %zu pixel%s%s%s at time %g%s%s", finding->pixels,
                      text_plural(finding->pixels), *finding->shot ? " of shot " : "", finding->shot, finding->time,
                      diff ? ": " : "", diff ? diff : "");
    console_lines("", buffer_text(&text));
    buffer_finish(&text);
}

/* Saves their diffs too. A failure to do so becomes the result's error. */
static json_t *show_findings(struct check *check, const struct source *source, struct job_result *result)
{
    const struct finding *findings = findings_of(result);
    const char *png = buffer_text(&result->data), *paths = png;
    for (size_t i = 0; i < findings_count(result); i++)
        paths += findings[i].diff_size;
    struct strings inputs = {0};
    strings_unpack(&inputs, paths, result->data.size - (size_t)(paths - png));
    access_note_inputs(&inputs);
    strings_finish(&inputs);
    struct arena arena = {0};
    json_t *list = json_array();
    const char *stem = path_without_extension(&arena, path_name(source->given));
    stem = source->found ? path_join(&arena, source->folder, stem) : stem;
    for (size_t i = 0; i < findings_count(result); png += findings[i++].diff_size) {
        struct error err = {0};
        const char *diff =
            findings[i].diff_size ? finding_save_diff(&check->diffs, stem, &findings[i], png, &arena, &err) : NULL;
        if (!diff && !result->error.kind)
            result->error = err;
        show_finding(&findings[i], diff);
        json_array_append_new(list, finding_to_json(&findings[i], diff));
    }
    arena_finish(&arena);
    return list;
}

static void deliver(void *user, size_t job, struct job_result *result)
{
    struct check *check = user;
    json_t *entry = json_pack("{s:o, s:o}", "scene", json_text(check->sources.items[job].given), "warnings",
                              json_from_warnings(&result->warnings));
    console_warn(&result->warnings);
    if (check->portable)
        json_object_set_new(entry, "findings", show_findings(check, &check->sources.items[job], result));
    if (result->error.kind) {
        if (!*result->error.file) /* as after a crash or a time-out */
            error_relocate(&result->error, IN_FILE(check->sources.items[job].given));
        json_object_set_new(entry, "error", json_from_error(&result->error));
        check->status = status_worse(check->status, console_fail(&result->error));
        check->failed++;
    } else if (console_judge(&result->warnings, entry) != STATUS_DONE || findings_count(result)) {
        check->status = status_worse(check->status, STATUS_DIFFERENT);
        check->failed++;
    }
    console_json_add_result(entry);
}

static bool check_usage(const struct options *options, struct error *err)
{
    if (options->portable || (!options->diff && !options->export.overwrite))
        return true;
    error_at(err, NOWHERE, "`glshot check` takes --%s only with --portable", options->diff ? "diff" : "overwrite");
    return error_hint(err, "add --portable; without it, nothing is drawn");
}

static enum status run(struct options *options)
{
    struct check check = {.sources.with_shaders = true,
                          .flags = options->export.view,
                          .portable = options->portable,
                          .diffs = {options->diff ? options->diff : DIFF_FOLDER, options->export.overwrite}};
    struct entry macro = {GLSL_CHECK_MACRO, .text = "1"};
    check.flags.defines = entries_merge(&options->arena, (struct entries){&macro, 1}, check.flags.defines);
    struct error err;
    bool ok = check_usage(options, &err) && sources_gather(&check.sources, &options->arguments, NULL, &err);
    if (ok) {
        access_note_inputs(&options->named);
        render_worker_init(&check.worker, &options->export.worker, check.sources.count);
        check.worker.checks_all = true;
        bool whole = runner_run(&(struct runner_desc){check.worker.options.pool, 0, check.sources.count, &check,
                                                      run_job, deliver, render_worker_finish, &check.worker});
        console_json_end_results();
        if (whole && !options->quiet)
            console_result("%zu checked, %zu failed", check.sources.count, check.failed);
    }
    strings_finish(&check.diffs.names);
    sources_finish(&check.sources);
    return ok ? check.status : console_fail(&err);
}

static const struct option_group options_check = {
    "Other devices",
    (const struct field[]){
        {NULL, field_bool, OPTION(portable),
         .flag = {"portable", 0, NULL, "also draw, to find what works here and fails on other drivers"}},
        {NULL, field_text, OPTION(diff),
         .flag = {"diff", 0, "DIR", "where the pictures of what it finds go (" DIFF_FOLDER ")"}},
        {NULL, field_bool, OPTION(export.overwrite),
         .flag = {"overwrite", 0, NULL, "let one of those replace a file that glshot did not write"}},
        {0},
    }};

const struct command command_check = {
    "check", "SCENE...", "Load, compile and link, and look for faults",
    1,       SIZE_MAX,   {&options_check, &options_view, &options_drawing, &options_common},
    run,
};
