#include "app/suite/run_test.h"

#include "app/files/access.h"
#include "app/suite/judge/probes.h"
#include "app/suite/judge/verdict.h"
#include "app/suite/models/revision.h"
#include "app/suite/name.h"
#include "app/suite/repeat.h"
#include "app/suite/shot.h"
#include "base/files/path.h"

static struct verdict_desc describe_verdict(const struct suite *suite, const struct test *test,
                                            struct encode_options notes, struct arena *arena)
{
    note_set(&notes, NOTE_TEST, suite->against ? test->source : path_relative(arena, suite->golden, test->source));
    return (struct verdict_desc){
        .golden = test_golden_path(arena, suite->golden, test->name, test->file),
        .tolerance = project_tolerance(suite->project, test, arena),
        .notes = notes,
        .against = suite->against != NULL,
        .is_new = test->history == TEST_NEW,
        .report = suite->report,
        .update = suite->update,
        .strict = suite->worker.strict,
        .takes_over = suite->tolerance.exact,
    };
}

/* For a test that draws nothing: another program's image, or one that is gone. */
static void run_files(const struct suite *suite, const struct test *test, struct test_result *result,
                      struct job_result *out)
{
    struct arena *arena = result->arena;
    struct verdict_desc desc = describe_verdict(suite, test, (struct encode_options){0}, arena);
    desc.file = test->source;
    if (test->history == TEST_REMOVED)
        desc.gone = text_format(arena, "this test is at %s, and has been removed", suite->against);
    else if (!file_exists(test->source))
        desc.gone = text_format(arena, "there is no image at %s\nif it is gone for good, --prune deletes its golden",
                                test->source);
    tolerance_overlay(&desc.tolerance, &suite->tolerance, arena);
    verdict_give(&desc, result, &out->warnings, &out->error);
}

static bool check_blank(struct render_worker *worker, const struct test_shot *open, const char *path,
                        struct job_result *out)
{
    renderer_warn_blank(&worker->scene, renderer_find_blank(worker->renderer, &open->request, &worker->frame),
                        "the picture", &out->warnings);
    if (!warnings_have_omission(&out->warnings) && image_is_blank(&worker->frame.images[CHANNEL_COLOR]))
        warnings_note(&out->warnings, WARNING_WEAK_TEST, IN_FILE(path), "check the camera and the shader",
                      "the picture is blank, all one colour, so as a golden it proves little");
    return test_shot_check_whole(worker, out) && render_worker_check_strict(worker, out);
}

static void judge_shot(const struct suite *suite, struct render_worker *worker, const struct test *test,
                       const struct test_shot *open, struct test_result *result, struct job_result *out)
{
    struct arena *arena = &worker->arena;
    const struct shot *shot = open->shot;
    struct verdict_desc desc = describe_verdict(suite, test, open->notes, arena);
    desc.drawn = &worker->frame.images[CHANNEL_COLOR];
    if (suite->update)
        access_note_inputs(&worker->scene.assets.inputs.paths);
    desc.probes_only = shot->probes_only;
    result->renderer = note_get(&desc.notes, NOTE_RENDERER);
    tolerance_overlay(&desc.tolerance, &worker->scene.tolerance, arena);
    tolerance_overlay(&desc.tolerance, &shot->tolerance, arena);
    tolerance_overlay(&desc.tolerance, &suite->tolerance, arena);
    if (desc.tolerance.mask && !reach_check(&worker->scene.assets.inputs.reach, desc.tolerance.mask, &out->error))
        return;
    struct strings desktop_shaders = {0};
    if (!renderer_list_shaders(worker->renderer, &open->request, true, &desktop_shaders, &out->error))
        return;
    desc.desktop_shaders = &desktop_shaders;
    struct buffer objections = {0};
    if (probes_check(&shot->probes, worker, &open->request, result, &objections, out) &&
        (shot->probes_only || check_blank(worker, open, suite->against ? test->source : desc.golden, out)) &&
        models_check_revision(suite, worker, test, &open->request.settings, &desc, &objections, result, &out->error)) {
        if (test->undrawn && test->history != TEST_NEW && !shot->probes_only)
            buffer_printf(&objections, "%s%s", result->failed_probes ? "\n" : "", test->undrawn);
        desc.objections = buffer_text(&objections);
        verdict_give(&desc, result, &out->warnings, &out->error);
    }
    evidence_finish(&desc.evidence);
    buffer_finish(&objections);
    strings_finish(&desktop_shaders);
}

static void run_shot(const struct suite *suite, struct render_worker *worker, const struct test *test,
                     struct test_result *result, struct job_result *out)
{
    struct test_shot open = {0};
    bool ok = test_shot_open(&open, worker, suite->project, test, &out->error);
    if (ok && test_shot_draw(&open, worker, test, out))
        judge_shot(suite, worker, test, &open, result, out);
    if (open.absent.count && result_has_new_picture(result))
        result->absent = result_copy_texts(result, &open.absent);
    result->incomplete = warnings_have_omission(&out->warnings) || warning_is_omission(out->error.warning);
    if (result_is_failure(result))
        result->command = repeat_command(suite, test, result->surfaces && !result->surfaces->match ? NULL : &open.rules,
                                         result->arena);
    else if (test->undrawn && test->history == TEST_NEW)
        result->message = test->undrawn;
    test_shot_finish(&open);
}

/* An image that a link leads to would be copied into the report. */
static bool check_link(const struct suite *suite, const char *folder, const char *path, struct error *err)
{
    return !file_exists(path) || file_is_inside(folder, path) || reach_check_found(&suite->worker.reach, "", path, err);
}

void run_test(const struct suite *suite, struct render_worker *worker, const struct test *test,
              struct test_result *result, struct job_result *out)
{
    result->is_new = test->history == TEST_NEW;
    result->removed = test->history == TEST_REMOVED;
    if (test->history == TEST_UNCHANGED) {
        result->status = RESULT_PASSED;
        result->message = "its inputs are the same, so it was not drawn";
        result->drawn = arena_zeroed(result->arena, 1, sizeof(bool));
        return;
    }
    const char *golden = test_golden_path(result->arena, suite->golden, test->name, test->file);
    if ((test->file && !check_link(suite, suite->images, test->source, &out->error)) ||
        !check_link(suite, suite->golden, golden, &out->error))
        return;
    if (test->file || test->history == TEST_REMOVED)
        run_files(suite, test, result, out);
    else
        run_shot(suite, worker, test, result, out);
}
