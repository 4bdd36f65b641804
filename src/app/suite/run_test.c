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

/* A shot on its way to a verdict. */
struct shot_run {
    struct render_worker *worker;
    struct test_shot open;
    struct test_result *result;
    struct job_result *out;

    /* What its frames have shown so far. */
    struct strings desktop_shaders;
    struct buffer objections;
    enum blankness blankness; /* of all of them */
};

/* Whether nobody has said which moments of the scene to test, in this shot or another. */
static bool has_only_default_time(const struct test_shot *open)
{
    const struct scene *scene = open->request.scene;
    bool only = !open->motion.given && !VIEW_GIVES(&open->rules, time) && !VIEW_GIVES(&scene->view, time);
    for (size_t i = 0; only && i < scene->shot_count; i++)
        only = !scene->shots[i].motion.given && !VIEW_GIVES(&scene->shots[i].view, time);
    return only;
}

static bool check_first_frame(struct shot_run *run)
{
    struct renderer *renderer = run->worker->renderer;
    const struct test_shot *open = &run->open;
    run->result->renderer = note_get(&open->notes, NOTE_RENDERER);
    run->result->time_untested =
        !open->shot->probes_only && has_only_default_time(open) && renderer_moves(renderer, &open->request);
    return renderer_list_shaders(renderer, &open->request, true, &run->desktop_shaders, &run->out->error) &&
           probes_check(&open->shot->probes, run->worker, &open->request, run->result, &run->objections, run->out);
}

/* Only that its numbers are finite. One frame that fails says enough. */
static bool check_later_frame(struct shot_run *run, size_t frame)
{
    if (run->result->failed_probes)
        return true;
    bool ok =
        probes_check(&(struct probes){0}, run->worker, &run->open.request, run->result, &run->objections, run->out);
    if (run->result->failed_probes)
        buffer_printf(&run->objections, "\nthat is in frame %zu", frame);
    return ok;
}

static bool check_frame(void *user, size_t frame)
{
    struct shot_run *run = user;
    if (!(frame ? check_later_frame(run, frame) : check_first_frame(run)))
        return false;
    if (!run->open.shot->probes_only && (!frame || run->blankness != NOT_BLANK))
        run->blankness = renderer_find_blank(run->worker->renderer, &run->open.request, &run->worker->frame);
    return true;
}

static bool check_blank(const struct shot_run *run, const char *path)
{
    const struct render_worker *worker = run->worker;
    struct warnings *warnings = &run->out->warnings;
    bool has_frames = shot_motion_has_frames(&run->open.motion);
    const char *what = has_frames ? "every frame" : "the picture";
    renderer_warn_blank(&worker->scene, run->blankness, what, warnings);
    bool may_be_weak = !warnings_have_omission(warnings) && !run->open.varies;
    if (may_be_weak && image_is_blank(&worker->frame.images[CHANNEL_COLOR]))
        warnings_note(warnings, WARNING_WEAK_TEST, IN_FILE(path), "check the camera and the shader",
                      "%s is blank, all one colour, so as a golden it proves little", what);
    else if (may_be_weak && has_frames)
        warnings_note(warnings, WARNING_WEAK_TEST, IN_FILE(path),
                      "see that `duration` or `sweep` moves something; for a still, give the test `frames: 1`",
                      "all %d frames are the same, so they prove no more than one", run->open.motion.frames);
    return test_shot_check_whole(worker, run->out) && render_worker_check_strict(worker, run->out);
}

static void judge_shot(const struct suite *suite, const struct test *test, struct shot_run *run)
{
    struct render_worker *worker = run->worker;
    const struct test_shot *open = &run->open;
    struct test_result *result = run->result;
    struct job_result *out = run->out;
    struct arena *arena = &worker->arena;
    const struct shot *shot = open->shot;
    struct verdict_desc desc = describe_verdict(suite, test, open->notes, arena);
    desc.drawn = &worker->frame.images[CHANNEL_COLOR];
    desc.frames = shot_motion_has_frames(&open->motion) ? &open->frames : NULL;
    if (suite->update)
        access_note_inputs(&worker->scene.assets.inputs.paths);
    desc.probes_only = shot->probes_only;
    tolerance_overlay(&desc.tolerance, &worker->scene.tolerance, arena);
    tolerance_overlay(&desc.tolerance, &shot->tolerance, arena);
    tolerance_overlay(&desc.tolerance, &suite->tolerance, arena);
    if (desc.tolerance.mask && !reach_check(&worker->scene.assets.inputs.reach, desc.tolerance.mask, &out->error))
        return;
    desc.desktop_shaders = &run->desktop_shaders;
    struct buffer *objections = &run->objections;
    if ((shot->probes_only || check_blank(run, suite->against ? test->source : desc.golden)) &&
        models_check_revision(suite, worker, test, &open->request.settings, &desc, objections, result, &out->error)) {
        if (test->undrawn && test->history != TEST_NEW && !shot->probes_only)
            buffer_printf(objections, "%s%s", result->failed_probes ? "\n" : "", test->undrawn);
        desc.objections = buffer_text(objections);
        verdict_give(&desc, result, &out->warnings, &out->error);
    }
    evidence_finish(&desc.evidence);
}

static void run_shot(const struct suite *suite, struct render_worker *worker, const struct test *test,
                     struct test_result *result, struct job_result *out)
{
    struct shot_run run = {worker, .result = result, .out = out};
    struct test_shot *open = &run.open;
    if (test_shot_open(open, worker, suite->project, test, &out->error) &&
        test_shot_draw(open, worker, test, check_frame, &run, out))
        judge_shot(suite, test, &run);
    if (open->absent.count && result_has_new_picture(result))
        result->absent = result_copy_texts(result, &open->absent);
    result->incomplete = warnings_have_omission(&out->warnings) || warning_is_omission(out->error.warning);
    if (result_is_failure(result))
        result->command =
            repeat_command(suite, test, result->surfaces && !result->surfaces->match ? NULL : open, result->arena);
    else if (test->undrawn && test->history == TEST_NEW)
        result->message = test->undrawn;
    buffer_finish(&run.objections);
    strings_finish(&run.desktop_shaders);
    test_shot_finish(open);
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
