#include "app/suite/run_test.h"

#include "app/files/access.h"
#include "app/suite/judge/probes.h"
#include "app/suite/judge/verdict.h"
#include "app/suite/name.h"
#include "app/suite/report/report.h"
#include "app/suite/shot.h"
#include "base/files/path.h"

static struct trial start_trial(const struct suite *suite, const struct test *test, struct arena *arena)
{
    return (struct trial){
        .golden = test_golden_path(arena, suite->golden, test->name, test->file),
        .tolerance = project_tolerance(suite->project, test, arena),
        .against = suite->against != NULL,
        .is_new = test->history == TEST_NEW,
        .report = suite->report,
        .update = suite->update,
        .strict = suite->worker.strict,
        .takes_over = suite->tolerance.exact,
    };
}

static void note_source(const struct suite *suite, const struct test *test, struct trial *trial, struct arena *arena)
{
    note_set(&trial->notes, NOTE_TEST,
             suite->against ? test->source : path_relative(arena, suite->golden, test->source));
}

/* For a test that draws nothing: another program's image, or one that is gone. */
static void run_files(const struct suite *suite, const struct test *test, json_t *entry, struct pool_result *result)
{
    struct arena arena = {0};
    struct trial trial = start_trial(suite, test, &arena);
    trial.file = test->source;
    if (test->history == TEST_REMOVED)
        trial.gone = text_format(&arena, "this test is at %s, and has been removed", suite->against);
    else if (!file_exists(test->source))
        trial.gone = text_format(&arena, "there is no image at %s\nif it is gone for good, --prune deletes its golden",
                                 test->source);
    note_source(suite, test, &trial, &arena);
    tolerance_overlay(&trial.tolerance, &suite->tolerance, &arena);
    verdict_give(&trial, entry, result);
    arena_finish(&arena);
}

/* A flag gives a file's name and no more. */
static bool is_plain_file(const struct texture *texture, struct arena *arena)
{
    return texture->bitmap_count == 1 && texture->bitmaps->path &&
           digest_equal(
               texture_digest((struct digest){0}, texture),
               texture_digest((struct digest){0}, texture_from_bitmap(arena, *texture->bitmaps, texture->place)));
}

static bool is_in_levels(const float colour[4])
{
    bool is = true;
    for (int c = 0; c < 4; c++)
        is &= fabsf(colour[c] * 255 - roundf(colour[c] * 255)) < 1e-4F;
    return is;
}

/* Whether view_describe gives all of the view. */
static bool has_flags(const struct view *view, struct arena *arena)
{
    bool has = (!view->environment.texture || is_plain_file(view->environment.texture, arena)) &&
               is_in_levels(view->background.colour) && is_in_levels(view->color.raw);
    for (size_t i = 0; i < view->textures.count; i++)
        has &= is_plain_file(view->textures.items[i].texture, arena);
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++) {
        const struct field *field = &view_fields[row];
        bool turns_off = field->read == field_bool && !*((const bool *)view + field->offset);
        has &= !(view->given & FIELD_BIT(row)) || (field->flag.name && !turns_off);
    }
    return has;
}

/* `render` reads no rules, so the command that repeats a test needs theirs as flags. False stands for rules that no
 * flags can give, such as a camera. */
static void add_rule_flags(const struct view *rules, json_t *entry, struct arena *arena)
{
    struct buffer flags = {0};
    view_describe(rules, &flags);
    json_object_set_new(entry, "rule_flags", has_flags(rules, arena) ? json_text(buffer_text(&flags)) : json_false());
    buffer_finish(&flags);
}

static bool check_blank(struct render_worker *worker, const struct test_shot *open, const char *path,
                        struct pool_result *result)
{
    if (renderer_is_blank(worker->renderer, &open->request, &worker->frame))
        renderer_warn_blank(&worker->scene, "the picture", &result->warnings);
    if (!warnings_have_omission(&result->warnings) && image_is_blank(&worker->frame.images[CHANNEL_COLOR]))
        warnings_note(&result->warnings, WARNING_WEAK_TEST, IN_FILE(path), "check the camera and the shader",
                      "the picture is blank, all one colour, so as a golden it proves little");
    return test_shot_check_whole(worker, result) && render_worker_check_strict(worker, result);
}

static void judge_shot(const struct suite *suite, struct render_worker *worker, const struct test *test,
                       const struct test_shot *open, json_t *entry, struct pool_result *result)
{
    struct arena *arena = &worker->arena;
    const struct shot *shot = open->shot;
    struct trial trial = start_trial(suite, test, arena);
    trial.drawn = &worker->frame.images[CHANNEL_COLOR];
    if (suite->update)
        access_note_inputs(&worker->scene.assets.inputs.paths);
    trial.probes_only = shot->probes_only;
    trial.notes = open->notes;
    note_source(suite, test, &trial, arena);
    json_object_set_new(entry, "renderer", json_text(note_get(&trial.notes, NOTE_RENDERER)));
    tolerance_overlay(&trial.tolerance, &worker->scene.tolerance, arena);
    tolerance_overlay(&trial.tolerance, &shot->tolerance, arena);
    tolerance_overlay(&trial.tolerance, &suite->tolerance, arena);
    if (trial.tolerance.mask && !reach_check(&worker->scene.assets.inputs.reach, trial.tolerance.mask, &result->error))
        return;
    struct strings desktop_shaders = {0};
    if (!renderer_list_shaders(worker->renderer, &open->request, true, &desktop_shaders, &result->error))
        return;
    trial.desktop_shaders = &desktop_shaders;
    struct buffer objections = {0};
    size_t failed = 0;
    if (probes_check(&shot->probes, worker, &open->request, &failed, &objections, result) &&
        (shot->probes_only || check_blank(worker, open, suite->against ? test->source : trial.golden, result))) {
        if (failed)
            json_object_set_new(entry, "failed_probes", json_integer((json_int_t)failed));
        if (test->undrawn && test->history != TEST_NEW && !shot->probes_only)
            buffer_printf(&objections, "%s%s", failed ? "\n" : "", test->undrawn);
        trial.objections = buffer_text(&objections);
        verdict_give(&trial, entry, result);
    }
    buffer_finish(&objections);
    strings_finish(&desktop_shaders);
}

static void run_shot(const struct suite *suite, struct render_worker *worker, const struct test *test, json_t *entry,
                     struct pool_result *result)
{
    struct test_shot open = {0};
    bool ok = test_shot_open(&open, worker, suite->project, test, &result->error);
    add_rule_flags(&open.rules, entry, &worker->arena);
    if (ok && test_shot_draw(&open, worker, test, result))
        judge_shot(suite, worker, test, &open, entry, result);
    if (open.absent.count && report_has_new_picture(entry))
        json_object_set_new(entry, "absent", json_from_strings(&open.absent));
    if (warnings_have_omission(&result->warnings) || warning_is_omission(result->error.warning))
        json_object_set_new(entry, "incomplete", json_true());
    if (test->undrawn && test->history == TEST_NEW && !report_is_failure(entry))
        json_object_set_new(entry, "message", json_text(test->undrawn));
    test_shot_finish(&open);
}

/* A picture that a link leads to would be copied into the report. */
static bool check_link(const struct suite *suite, const char *folder, const char *path, struct error *err)
{
    return !file_exists(path) || file_is_inside(folder, path) || reach_check_found(&suite->worker.reach, "", path, err);
}

static bool check_links(const struct suite *suite, const struct test *test, struct error *err)
{
    struct arena arena = {0};
    const char *golden = test_golden_path(&arena, suite->golden, test->name, test->file);
    bool ok = (!test->file || check_link(suite, suite->images, test->source, err)) &&
              check_link(suite, suite->golden, golden, err);
    arena_finish(&arena);
    return ok;
}

void run_test(const struct suite *suite, struct render_worker *worker, const struct test *test, json_t *entry,
              struct pool_result *result)
{
    if (test->history == TEST_NEW || test->history == TEST_REMOVED)
        json_object_set_new(entry, test->history == TEST_NEW ? "new" : "removed", json_true());
    if (test->history == TEST_UNCHANGED)
        json_object_update_new(entry, json_pack("{s:s, s:s, s:b}", "status", STATUS_PASSED, "message",
                                                "its inputs are the same, so it was not drawn", "drawn", false));
    if (test->history == TEST_UNCHANGED || !check_links(suite, test, &result->error))
        return;
    if (test->file || test->history == TEST_REMOVED)
        run_files(suite, test, entry, result);
    else
        run_shot(suite, worker, test, entry, result);
}
