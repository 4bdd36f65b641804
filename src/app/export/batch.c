#include "app/export/batch.h"

#include <stdlib.h>

#include "app/files/access.h"
#include "app/jobs/interrupt.h"

/* A source whose takes are known, until they are reported. */
struct open_source {
    struct survey survey;
    struct recorder *recorders;
    size_t started, ended; /* takes, which do both in order */
};

struct run {
    const struct batch *batch;
    struct drawer drawer;
    struct ledger ledger;
    struct open_source **open; /* for each source; most are NULL */
    struct batch_progress progress;
};

static void list_takes(void *user, size_t source, struct pool_result *result)
{
    drawer_list(&((struct run *)user)->drawer, source, result);
}

static void draw_frame(void *user, struct task task, struct pool_result *result)
{
    drawer_draw(&((struct run *)user)->drawer, task, result);
}

static void finish_worker(void *user)
{
    drawer_finish(&((struct run *)user)->drawer);
}

/* An earlier scene's picture may have taken the name of one that glshot baked for this scene. */
static void refuse_replaced_inputs(struct survey *survey)
{
    for (size_t i = 0; i < survey->inputs.count; i++) {
        const char *path = survey->inputs.items[i];
        if (!file_exists(path) || !access_is_output(path))
            continue;
        for (struct take *take = survey->takes; take < survey->takes + survey->count; take++) {
            error_at(&take->error, IN_FILE(path), "this run has written a picture here, and a later scene reads it");
            error_hint(&take->error, "write the pictures to another folder, and make this file again");
        }
    }
}

static void open_source(struct run *run, size_t index, const struct pool_result *result)
{
    const struct batch *batch = run->batch;
    const struct source *source = &batch->sources[index];
    struct open_source *open = run->open[index] = memory_zeroed(1, sizeof *open);
    struct survey *survey = &open->survey;
    survey_unpack(survey, batch->destination, source, result);
    refuse_replaced_inputs(survey);
    access_note_inputs(&survey->inputs);
    for (size_t i = 0; batch->inputs && i < survey->inputs.count; i++)
        strings_add(batch->inputs, survey->inputs.items[i]);
    open->recorders = memory_zeroed(survey->count, sizeof *open->recorders);
    for (size_t i = 0; i < survey->count; i++) {
        struct take *take = &survey->takes[i];
        open->recorders[i] = (struct recorder){&run->ledger, source, take};
        warnings_add_all(&open->recorders[i].warnings, &result->warnings);
        if (take->omission.kind)
            warnings_add(&open->recorders[i].warnings, &take->omission);
        run->progress.frames += take->done ? 0 : take->count;
    }
    batch->progress(batch->user, &run->progress);
}

static void close_source(struct run *run, size_t index)
{
    struct open_source *open = run->open[index];
    if (!open)
        return;
    for (size_t i = 0; i < open->survey.count; i++)
        recorder_finish(&open->recorders[i]);
    free(open->recorders);
    survey_finish(&open->survey);
    free(open);
    run->open[index] = NULL;
}

static bool needs_frames(const struct recorder *recorder)
{
    const struct take *take = recorder->take;
    return !take->error.kind && !take->done && recorder->received < take->count;
}

/* A take starts only when its frames are next, since that may start ffmpeg. */
static uint64_t next_frame(void *user, size_t source, uint64_t last)
{
    struct run *run = user;
    struct open_source *open = run->open[source];
    for (size_t i = open->started ? open->started - 1 : 0; i < open->survey.count; i++) {
        struct recorder *recorder = &open->recorders[i];
        if (i == open->started) {
            open->started++;
            recorder_start(recorder);
            run->batch->warn(run->batch->user, &recorder->warnings);
        }
        uint64_t first = frame_subjob(i, recorder->take->first), next = last < first ? first : last + 1;
        if (needs_frames(recorder) && next - first < recorder->take->count)
            return next;
    }
    return 0;
}

static void end_takes(struct open_source *open)
{
    while (open->ended < open->started && !needs_frames(&open->recorders[open->ended]))
        recorder_end(&open->recorders[open->ended++]);
}

static void receive(void *user, struct task task, const struct pool_result *result)
{
    struct run *run = user;
    if (!task.subjob) {
        open_source(run, task.job, result);
        return;
    }
    struct open_source *open = run->open[task.job];
    struct recorder *recorder = &open->recorders[subjob_take(task.subjob)];
    run->batch->warn(run->batch->user, &result->warnings);
    if (result->partial) {
        recorder_add_part(recorder, subjob_frame(task.subjob), result);
        return;
    }
    size_t skipped = recorder->skipped;
    recorder_add_frame(recorder, subjob_frame(task.subjob), result);
    run->progress.frames_done++;
    run->progress.frames_skipped += recorder->skipped - skipped;
    run->batch->progress(run->batch->user, &run->progress);
    end_takes(open);
}

static bool report_source(void *user, size_t source, struct pool_result *result)
{
    (void)result;
    struct run *run = user;
    struct open_source *open = run->open[source];
    end_takes(open);
    bool drew = false;
    for (size_t i = 0; i < open->survey.count && !interrupt_pending(); i++) {
        struct recorder *recorder = &open->recorders[i];
        struct error *err = &recorder->take->error;
        if (err->kind == ERROR_INPUT && !*err->file)
            error_relocate(err, IN_FILE(recorder->source->path));
        run->batch->report(run->batch->user, recorder);
        drew |= recorder->drawn > 0;
    }
    close_source(run, source);
    run->progress.sources_done++;
    run->progress.sources_skipped += !drew;
    run->batch->progress(run->batch->user, &run->progress);
    return true;
}

static bool has_slow_encoder(const struct destination *destination)
{
    const struct codec *colour = destination->encoding.kinds[CHANNEL_COLOR];
    return !(destination->sink && destination->sink->takes_pixels) &&
           (colour == &codec_webp || colour == &codec_exr || destination->encoding.compression == COMPRESSION_SMALL);
}

void batch_run(const struct batch *batch)
{
    const struct export_options *options = batch->destination->options;
    struct run run = {.batch = batch,
                      .drawer = {batch->destination, batch->sources},
                      .ledger = {batch->destination},
                      .open = (struct open_source **)memory_zeroed(batch->count, sizeof *run.open),
                      .progress.sources = batch->count};
    size_t frames =
        options->range.given ? options->range.last - options->range.first + 1 : motion_frames(&options->motion);
    struct render_worker_options worker = options->worker;
    worker.slow_encoder = has_slow_encoder(batch->destination);
    render_worker_init(&run.drawer.worker, &worker,
                       options->all_shots || options->all_variants ? 0 : frames * batch->count);
    struct subjobs_desc subjobs = {draw_frame, receive, next_frame, .ordered = batch->destination->sink != NULL,
                                   .preload = options->motion.kind != MOTION_STILL};
    runner_run(&(struct runner_desc){run.drawer.worker.options.pool, 0, batch->count, &run, list_takes, report_source,
                                     finish_worker, .subjobs = &subjobs});
    for (size_t i = 0; i < batch->count; i++)
        close_source(&run, i);
    free((void *)run.open);
    ledger_finish(&run.ledger);
}
