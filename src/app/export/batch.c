#include "app/export/batch.h"

#include <assert.h>
#include <stdlib.h>

#include "app/files/access.h"
#include "app/files/catalogue.h"
#include "app/jobs/interrupt.h"
#include "app/jobs/worker.h"

/* For each worker: how far sources may run ahead of the first that is unfinished, and frames ahead of a sink. */
enum { SOURCE_LEAD = 64, FRAME_LEAD = 2 };

/* A frame that came before its turn. */
struct waiting {
    bool there;
    struct pool_result result;
};

struct take_state {
    struct recorder recorder;
    bool started;
    size_t handed, settled; /* frames given to workers, and those that have been dealt with */
    struct waiting *ring;   /* for a sink */
};

/* A source that is under way. */
struct job {
    size_t source;
    struct survey survey;
    struct take_state *takes; /* NULL until it is surveyed */
    size_t handing, ended;    /* the first take with frames still to hand out, and the first that has not ended */
};

/* A worker, as the parent sees it. */
struct lane {
    bool busy, used;
    union ticket ticket; /* its task, or its last */
    struct frame_files files;
};

struct run {
    const struct batch *batch;
    struct drawer drawer;
    struct ledger ledger;
    struct pool *pool;
    struct lane *lanes;
    size_t lane_count, ring_size;
    struct job *jobs; /* a ring of the sources from `first` to `end` */
    size_t window, first, end;
    struct batch_progress progress;
};

static struct job *job_of(const struct run *run, size_t source)
{
    return source >= run->first && source < run->end ? &run->jobs[source % run->window] : NULL;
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

static void take_survey(struct run *run, struct job *job, const struct pool_result *result)
{
    const struct batch *batch = run->batch;
    const struct source *source = &batch->sources[job->source];
    struct survey *survey = &job->survey;
    survey_unpack(survey, batch->destination, source, result);
    refuse_replaced_inputs(survey);
    access_note_inputs(&survey->inputs);
    for (size_t i = 0; batch->inputs && i < survey->inputs.count; i++)
        strings_add(batch->inputs, survey->inputs.items[i]);
    job->takes = memory_zeroed(survey->count, sizeof *job->takes);
    for (size_t i = 0; i < survey->count; i++) {
        job->takes[i].recorder = (struct recorder){&run->ledger, source, &survey->takes[i]};
        warnings_add_all(&job->takes[i].recorder.warnings, &result->warnings);
        if (survey->takes[i].omission.kind)
            warnings_add(&job->takes[i].recorder.warnings, &survey->takes[i].omission);
        run->progress.frames += survey->takes[i].done ? 0 : survey->takes[i].count;
    }
    batch->progress(batch->user, &run->progress);
}

static bool has_frames_left(const struct take_state *state)
{
    const struct take *take = state->recorder.take;
    return !take->error.kind && !take->done && state->handed < take->count;
}

/* Starts the job's takes in turn, and gives the first that has frames left. NULL if none has. */
static struct take_state *current_take(struct run *run, struct job *job)
{
    for (; job->takes && job->handing < job->survey.count; job->handing++) {
        struct take_state *state = &job->takes[job->handing];
        if (!state->started) {
            recorder_start(&state->recorder);
            run->batch->warn(run->batch->user, &state->recorder.warnings);
            state->ring = state->recorder.sink_open ? memory_zeroed(run->ring_size, sizeof *state->ring) : NULL;
        }
        state->started = true;
        if (has_frames_left(state))
            return state;
    }
    return NULL;
}

static void assign(struct run *run, struct lane *lane, union ticket ticket)
{
    *lane = (struct lane){true, true, ticket};
    pool_assign(run->pool, (size_t)(lane - run->lanes), ticket.task);
}

static bool hand_frame(struct run *run, struct lane *lane, struct job *job)
{
    if (!job)
        return false;
    struct take_state *state = current_take(run, job);
    if (!state || (state->ring && state->handed - state->settled >= run->ring_size))
        return false;
    assign(run, lane,
           (union ticket){
               .frame = state->recorder.take->first + state->handed++, .take = job->handing, .source = job->source});
    return true;
}

static bool hand_source(struct run *run, struct lane *lane)
{
    assert(run->jobs);
    while (run->end < run->batch->count && run->end - run->first < run->window) {
        const struct source *source = &run->batch->sources[run->end];
        struct job *job = &run->jobs[run->end % run->window];
        *job = (struct job){.source = run->end++};
        if (source->path) {
            assign(run, lane, (union ticket){.frame = TICKET_SURVEY, .source = job->source});
            return true;
        }
        struct pool_result missing = {0};
        struct arena arena = {0};
        if (catalogue_locate(&arena, source->given, &missing.error))
            error_fill(&missing.error, ERROR_INPUT, IN_FILE(source->given), "no such file when the run began");
        arena_finish(&arena);
        take_survey(run, job, &missing);
    }
    return false;
}

/* With more workers than sources, the spare ones load at the same time as the first, and not after them. */
static void hand_second_survey(struct run *run, struct lane *lane)
{
    const struct export_options *options = run->batch->destination->options;
    assert(run->batch->count > 0);
    struct job *job = job_of(run, (size_t)(lane - run->lanes) % run->batch->count);
    if (!lane->used && job && !job->takes && options->motion.kind != MOTION_STILL)
        assign(run, lane, (union ticket){.frame = TICKET_SURVEY, .source = job->source});
}

static void hand_out(struct run *run)
{
    struct lane *end = run->lanes + pool_usable(run->pool);
    for (struct lane *lane = run->lanes; lane < end; lane++)
        if (!lane->busy && lane->used)
            hand_frame(run, lane, job_of(run, lane->ticket.source));
    for (struct lane *lane = run->lanes; lane < end; lane++) {
        struct job *own = lane->used ? job_of(run, lane->ticket.source) : NULL;
        if (lane->busy || (own && current_take(run, own)) || hand_source(run, lane))
            continue;
        for (size_t source = run->first; source < run->end && !hand_frame(run, lane, job_of(run, source)); source++)
            continue;
        hand_second_survey(run, lane);
    }
}

static void settle_frame(struct run *run, struct take_state *state, struct frame_files *files,
                         const struct pool_result *result)
{
    size_t skipped = state->recorder.skipped;
    recorder_add_frame(&state->recorder, files, result);
    state->settled++;
    run->progress.frames_done++;
    run->progress.frames_skipped += state->recorder.skipped - skipped;
    run->batch->progress(run->batch->user, &run->progress);
}

static void take_result(struct run *run, struct lane *lane, struct pool_result *result)
{
    struct job *job = job_of(run, lane->ticket.source);
    lane->busy = result->partial;
    if (lane->ticket.frame == TICKET_SURVEY) {
        if (job && !job->takes)
            take_survey(run, job, result);
        return;
    }
    assert(job && job->takes); /* a take does not end while a worker has one of its frames */
    struct take_state *state = &job->takes[lane->ticket.take];
    run->batch->warn(run->batch->user, &result->warnings);
    if (result->partial) {
        recorder_add_part(&state->recorder, lane->ticket.frame, &lane->files, result);
    } else if (state->ring) {
        state->ring[(lane->ticket.frame - state->recorder.take->first) % run->ring_size] =
            (struct waiting){true, *result};
        *result = (struct pool_result){0};
    } else {
        settle_frame(run, state, &lane->files, result);
    }
}

/* Gives a sink its next frame, or ends a take. Returns whether there was anything to do. */
static bool advance_job(struct run *run, struct job *job)
{
    current_take(run, job);
    for (size_t i = job->ended; job->takes && i < job->survey.count && job->takes[i].started; i++) {
        struct take_state *state = &job->takes[i];
        struct waiting *next = state->ring ? &state->ring[state->settled % run->ring_size] : NULL;
        if (next && next->there) {
            settle_frame(run, state, &(struct frame_files){0}, &next->result);
            worker_result_finish(&next->result);
            next->there = false;
            return true;
        }
        if (i == job->ended && !has_frames_left(state) && state->settled == state->handed) {
            recorder_end(&state->recorder);
            job->ended++;
            return true;
        }
    }
    return false;
}

static void job_finish(const struct run *run, struct job *job)
{
    for (size_t i = 0; job->takes && i < job->survey.count; i++) {
        struct take_state *state = &job->takes[i];
        recorder_finish(&state->recorder);
        for (size_t j = 0; state->ring && j < run->ring_size; j++)
            worker_result_finish(&state->ring[j].result);
        free(state->ring);
    }
    free(job->takes);
    survey_finish(&job->survey);
}

static void conclude(struct run *run, struct job *job)
{
    for (size_t i = 0; i < job->survey.count && !interrupt_pending(); i++) {
        struct recorder *recorder = &job->takes[i].recorder;
        struct error *err = &recorder->take->error;
        if (err->kind == ERROR_INPUT && !*err->file)
            error_relocate(err, IN_FILE(recorder->source->path));
        run->batch->report(run->batch->user, recorder);
    }
    job_finish(run, job);
}

static bool retire_first(struct run *run)
{
    struct job *job = job_of(run, run->first);
    if (!job || !job->takes || job->ended < job->survey.count)
        return false;
    bool drew = false;
    for (size_t i = 0; i < job->survey.count; i++)
        drew |= job->takes[i].recorder.drawn > 0;
    conclude(run, job);
    run->first++;
    run->progress.sources_done++;
    run->progress.sources_skipped += !drew;
    run->batch->progress(run->batch->user, &run->progress);
    return true;
}

static bool advance(struct run *run)
{
    bool any = false;
    for (size_t source = run->first; source < run->end; source++)
        any |= advance_job(run, &run->jobs[source % run->window]);
    return retire_first(run) || any;
}

static void run_task(void *user, size_t task, struct pool_result *result)
{
    drawer_run(user, (union ticket){task}, result);
}

static void finish_worker(void *user)
{
    drawer_finish(user);
}

static bool has_slow_encoder(const struct destination *destination)
{
    const struct codec *colour = destination->encoding.kinds[CHANNEL_COLOR];
    return !(destination->sink && destination->sink->takes_pixels) &&
           (colour == &codec_webp || colour == &codec_exr || destination->encoding.compression == COMPRESSION_SMALL);
}

static void start(struct run *run)
{
    const struct batch *batch = run->batch;
    const struct export_options *options = batch->destination->options;
    size_t frames =
        options->range.given ? options->range.last - options->range.first + 1 : motion_frames(&options->motion);
    struct render_worker_options worker = options->worker;
    worker.slow_encoder = has_slow_encoder(batch->destination);
    render_worker_init(&run->drawer.worker, &worker,
                       options->all_shots || options->all_variants ? 0 : frames * batch->count);
    const struct pool_options *pool = &run->drawer.worker.options.pool;
    run->pool = pool_create(&(struct pool_desc){*pool, &run->drawer, run_task, finish_worker});
    run->lane_count = (size_t)pool->jobs;
    run->lanes = memory_zeroed(run->lane_count, sizeof *run->lanes);
    run->ring_size = run->lane_count * FRAME_LEAD;
    run->window = run->lane_count * SOURCE_LEAD;
    run->jobs = memory_zeroed(run->window, sizeof *run->jobs);
}

void batch_run(const struct batch *batch)
{
    struct run run = {.batch = batch,
                      .drawer = {batch->destination, batch->sources},
                      .ledger = {batch->destination},
                      .progress.sources = batch->count};
    start(&run);
    while (run.first < batch->count && !interrupt_pending()) {
        hand_out(&run); /* first, so that workers draw while the parent writes */
        size_t lane;
        struct pool_result result = {0};
        if (!advance(&run) && pool_wait(run.pool, &lane, &result))
            take_result(&run, &run.lanes[lane], &result);
        worker_result_finish(&result);
    }
    pool_destroy(run.pool);
    for (size_t source = run.first; source < run.end; source++)
        job_finish(&run, &run.jobs[source % run.window]);
    for (size_t i = 0; i < run.lane_count; i++)
        frame_files_discard(&run.lanes[i].files);
    ledger_finish(&run.ledger);
    free(run.jobs);
    free(run.lanes);
}
