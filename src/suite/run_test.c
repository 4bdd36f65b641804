#include "suite/run_test.h"

#include "base/access.h"
#include "base/path.h"
#include "base/worker.h"
#include "suite/judge/probes.h"
#include "suite/judge/verdict.h"
#include "suite/name.h"

static struct trial start_trial(const struct suite *suite, const struct test *test, struct arena *arena)
{
    return (struct trial){
        .golden = test_golden_path(arena, suite->golden, test->name, test->file),
        .tolerance = project_tolerance(suite->project, test, arena),
        .report = suite->report,
        .update = suite->update,
        .strict = suite->worker.strict,
    };
}

static struct note maker_note(const struct suite *suite, const struct test *test, struct arena *arena)
{
    return (struct note){NOTE_TEST, path_relative(arena, suite->golden, test->source)};
}

static void run_image(const struct suite *suite, const struct test *test, json_t *entry, struct pool_result *result)
{
    struct arena arena = {0};
    struct trial trial = start_trial(suite, test, &arena);
    trial.file = test->source;
    trial.notes.notes[0] = maker_note(suite, test, &arena);
    tolerance_overlay(&trial.tolerance, &suite->tolerance, &arena);
    verdict_give(&trial, entry, result);
    arena_finish(&arena);
}

/* A flag gives a file's name and no more. */
static bool is_plain_file(const struct texture *texture, struct arena *arena)
{
    return texture->picture_count == 1 && texture->pictures->path &&
           digest_equal(
               texture_digest((struct digest){0}, texture),
               texture_digest((struct digest){0}, texture_from_picture(arena, *texture->pictures, texture->place)));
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
static void add_rules(const struct suite *suite, struct render_worker *worker, const struct test *test,
                      const struct shot *shot, struct view *request, json_t *entry)
{
    struct view ruled = project_view(suite->project, test, &worker->scene, shot, &worker->arena);
    struct buffer flags = {0};
    view_describe(&ruled, &flags);
    json_object_set_new(entry, "rule_flags",
                        has_flags(&ruled, &worker->arena) ? json_text(buffer_text(&flags)) : json_false());
    buffer_finish(&flags);
    view_overlay(request, &ruled, &worker->arena);
}

struct second_draw {
    struct render_worker *worker;
    struct view request;
    struct frame frame;
};

static const struct image *draw_forward(void *user)
{
    struct second_draw *second = user;
    struct frame first = second->worker->frame;
    struct pool_result told_already = {0};
    second->request.forward = true;
    second->request.given |= VIEW_BIT(forward);
    second->worker->frame = (struct frame){0};
    bool ok = render_worker_draw(second->worker, &second->request, true, &told_already);
    second->frame = second->worker->frame;
    second->worker->frame = first;
    worker_result_finish(&told_already);
    return ok ? &second->frame.images[CHANNEL_COLOR] : NULL;
}

static void run_shot(const struct suite *suite, struct render_worker *worker, const struct test *test, json_t *entry,
                     struct pool_result *result)
{
    struct arena *arena = &worker->arena;
    struct error *err = &result->error;
    struct view request;
    const char *name = test->shot ? test->shot : DEFAULT_SHOT;
    if (!render_worker_open(worker, test->source, name, &(struct view){0}, &request, err))
        return;
    const struct shot *shot = scene_find_shot(&worker->scene, name, err);
    renderer_expect(worker->renderer, worker->scene.shot_count > 1);
    add_rules(suite, worker, test, shot, &request, entry);
    if (!render_worker_draw(worker, &request, true, result) || !warnings_refuse(&result->warnings, ERROR_OMISSION, err))
        return;
    struct trial trial = start_trial(suite, test, arena);
    trial.drawn = &worker->frame.images[CHANNEL_COLOR];
    if (suite->update)
        access_note_inputs(&worker->scene.assets.inputs.paths);
    trial.probes_only = shot->probes_only;
    if (!shot->probes_only && image_is_blank(trial.drawn))
        warnings_note(&result->warnings, ERROR_WARNING, IN_FILE(trial.golden), "check the camera and the shader",
                      "the picture is blank, all one colour, so as a golden it proves little");
    if (!render_worker_check_strict(worker, result))
        return;
    trial.notes = render_worker_notes(worker, &request, COMPRESSION_FAST);
    trial.notes.notes[NOTE_SLOT_OWN] = maker_note(suite, test, arena);
    struct second_draw second = {worker, request};
    if (worker->frame.stats.deferred) {
        trial.notes.notes[NOTE_SLOT_OWN + 2] = (struct note){NOTE_SHADING, "deferred"};
        trial.draw_forward = draw_forward;
        trial.user = &second;
    }
    json_object_set_new(entry, "renderer", json_text(trial.notes.notes[2].text));
    tolerance_overlay(&trial.tolerance, &worker->scene.tolerance, arena);
    tolerance_overlay(&trial.tolerance, &shot->tolerance, arena);
    tolerance_overlay(&trial.tolerance, &suite->tolerance, arena);
    struct buffer objections = {0};
    size_t failed = 0;
    if (probes_check(&shot->probes, worker, &failed, &objections, result)) {
        if (failed)
            json_object_set_new(entry, "failed_probes", json_integer((json_int_t)failed));
        trial.objections = buffer_text(&objections);
        verdict_give(&trial, entry, result);
    }
    buffer_finish(&objections);
    frame_finish(&second.frame);
}

void run_test(const struct suite *suite, struct render_worker *worker, const struct test *test, json_t *entry,
              struct pool_result *result)
{
    if (test->file)
        run_image(suite, test, entry, result);
    else
        run_shot(suite, worker, test, entry, result);
}
