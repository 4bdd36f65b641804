#include "app/suite/shot.h"

#include "app/files/notes.h"
#include "app/jobs/worker.h"
#include "app/suite/record.h"
#include "image/decode.h"
#include "image/png/apng_write.h"
#include "scene/settings/shader_settings.h"

bool test_shot_open(struct test_shot *open, struct render_worker *worker, const struct project *project,
                    const struct test *test, struct error *err)
{
    const char *name = test->shot ? test->shot : DEFAULT_SHOT;
    worker->found_in = test->found_in;
    if (!render_worker_open(worker, test->source, name, &(struct view){0}, &open->request, err))
        return false;
    open->shot = scene_find_shot(&worker->scene, name, err);
    /* These were checked against the project's own reach. */
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++)
        for (size_t i = rule->named.first; i < rule->named.end && rule_matches(rule, test); i++)
            if (!reach_allows(&worker->scene.assets.inputs.reach, project->named.items[i]))
                reach_add(&worker->scene.assets.inputs.reach, project->named.items[i]);
    open->request.settings = open->shot->view; /* a rule may give the texture that the size follows */
    open->rules = project_view(project, test, &worker->scene, open->shot, &worker->arena);
    view_overlay(&open->request.settings, &open->rules, &worker->arena);
    if (!shader_settings_find_size(&worker->scene, &open->request.settings, err))
        return false;
    struct place place = NOWHERE;
    open->motion = project_motion(project, test, &place);
    shot_motion_overlay(&open->motion, &open->shot->motion);
    if (!shot_motion_check(&open->motion, place, err))
        return false;
    if (shot_motion_has_frames(&open->motion))
        scene_hold_camera(&worker->scene, &open->request.settings);
    open->request.more_frames = worker->scene.shot_count > 1 || shot_motion_has_frames(&open->motion);
    const struct setup *setup = renderer_setup(worker->renderer, &open->request, err);
    if (!setup)
        return false;
    open->record =
        record_make(project, test, &worker->scene, open->shot, setup, &open->is_whole, &open->absent, &worker->arena);
    open->is_whole &= !warnings_have_omission(&worker->scene.warnings);
    return true;
}

bool test_shot_check_whole(const struct render_worker *worker, struct job_result *result)
{
    if (worker->options.allow_incomplete || warnings_refuse(&result->warnings, ERROR_OMISSION, &result->error))
        return true;
    error_add_detail(&result->error, "so the picture is incomplete, and is no golden without --allow-incomplete");
    return false;
}

/* The first frame gives the notes. */
static bool draw_frame(struct test_shot *open, struct render_worker *worker, const struct test *test, size_t frame,
                       struct job_result *result)
{
    if (!render_worker_draw(worker, &open->request, result) || !test_shot_check_whole(worker, result))
        return false;
    if (frame)
        return true;
    struct strings shaders = {0};
    if (!renderer_list_shaders(worker->renderer, &open->request, false, &shaders, &result->error))
        return false;
    record_add_es(open->record, test, &shaders, &worker->arena);
    strings_finish(&shaders);
    open->notes = (struct encode_options){COMPRESSION_FAST, .threads = render_worker_idle_cores(worker)};
    notes_describe(&open->notes, &open->request, &worker->frame.info, &worker->arena);
    note_set(&open->notes, NOTE_RECORD, record_to_note(open->record, &worker->arena));
    return true;
}

#define FEWER_PIXELS "lower `frames` or `resolution`, or split the shot into several"

/* `first` has every setting of frame 0. */
static bool check_length(const struct test_shot *open, struct render_worker *worker, const struct view *first,
                         struct error *err)
{
    enum { MOST_GIGAPIXELS = 4 };
    const struct size size = first->resolution;
    if ((double)open->motion.frames * size.width * size.height > MOST_GIGAPIXELS * 1e9) {
        error_at(err, IN_FILE(worker->scene.path), "%d frames of %dx%d are together past the limit of %d gigapixels",
                 open->motion.frames, size.width, size.height, MOST_GIGAPIXELS);
        return error_hint(err, FEWER_PIXELS);
    }
    struct view last = {0};
    shot_motion_seek(&open->motion, first->angle, first->time, (size_t)open->motion.frames - 1, &last);
    return renderer_check_time(worker->renderer, &open->request, last.time, err);
}

static bool keep_frame(struct test_shot *open, const struct render_worker *worker, struct apng *apng,
                       struct digest *first, struct error *err)
{
    const struct image *image = &worker->frame.images[CHANNEL_COLOR];
    struct digest pixels = digest_of(image->data, image_bytes(image));
    *first = apng->frames_done ? *first : pixels;
    open->varies |= !digest_equal(pixels, *first);
    struct buffer png = {0};
    bool ok = image_encode(image, &open->notes, &png, err);
    if (ok)
        apng_add(apng, &png, &open->frames);
    buffer_finish(&png);
    if (!ok || open->frames.size <= IMAGE_MAX_FILE_SIZE)
        return ok;
    error_at(err, IN_FILE(worker->scene.path), "the frames take more than the limit of %zu MiB for a golden",
             IMAGE_MAX_FILE_SIZE / MEBIBYTE);
    return error_hint(err, FEWER_PIXELS);
}

bool test_shot_draw(struct test_shot *open, struct render_worker *worker, const struct test *test,
                    shot_frame_check *check, void *user, struct job_result *result)
{
    if (!shot_motion_has_frames(&open->motion))
        return draw_frame(open, worker, test, 0, result) && (!check || check(user, 0));
    const struct view first = scene_view(&worker->scene, NULL, &open->request.settings, &worker->arena);
    struct apng apng = {(uint32_t)open->motion.frames, shot_motion_rate(&open->motion)};
    struct digest pixels = {0};
    bool ok = check_length(open, worker, &first, &result->error);
    for (size_t frame = 0; ok && frame < apng.frame_count; frame++) {
        shot_motion_seek(&open->motion, first.angle, first.time, frame, &open->request.settings);
        ok = draw_frame(open, worker, test, frame, result) &&
             keep_frame(open, worker, &apng, &pixels, &result->error) && (!check || check(user, frame));
        /* After the last, all of them are compared, and perhaps encoded again. */
        worker_renew_timeout(frame + 1 < apng.frame_count ? 1 : apng.frame_count);
    }
    return ok;
}

void test_shot_finish(struct test_shot *open)
{
    json_decref(open->record);
    buffer_finish(&open->frames);
    strings_finish(&open->absent);
}
