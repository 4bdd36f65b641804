#include "app/export/batch.h"

#include <stdlib.h>

#include "app/export/worker/export_worker.h"
#include "app/files/access.h"
#include "app/process/interrupt.h"

/* A source whose items are known, until they are reported. */
struct open_source {
    struct item_list list;
    struct writer *writers;
    size_t started, ended; /* items, which do both in order */
};

struct run {
    const struct batch *batch;
    struct export_worker worker;
    struct map claimed, listings; /* the writers' */
    struct open_source **open;    /* for each source; most are NULL */
    struct batch_progress progress;
};

static void list_items(void *user, size_t source, struct job_result *result)
{
    export_worker_list(&((struct run *)user)->worker, source, result);
}

static void draw_frame(void *user, struct task task, struct job_result *result)
{
    export_worker_draw(&((struct run *)user)->worker, task, result);
}

/* An earlier scene's picture may have taken the name of one that glshot baked for this scene. */
static void refuse_replaced_inputs(struct item_list *list)
{
    for (size_t i = 0; i < list->inputs.count; i++) {
        const char *path = list->inputs.items[i];
        if (!file_exists(path) || !access_is_output(path))
            continue;
        for (struct item *item = list->items; item < list->items + list->count; item++) {
            error_at(&item->error, IN_FILE(path), "this run has written a picture here, and a later scene reads it");
            error_hint(&item->error, "write the pictures to another folder, and make this file again");
        }
    }
}

static void open_source(struct run *run, size_t index, const struct job_result *result)
{
    const struct batch *batch = run->batch;
    struct open_source *open = run->open[index] = memory_zeroed(1, sizeof *open);
    struct item_list *list = &open->list;
    message_unpack_items(list, batch->destination, &batch->sources[index], result);
    refuse_replaced_inputs(list);
    access_note_inputs(&list->inputs);
    for (size_t i = 0; batch->inputs && i < list->inputs.count; i++)
        strings_add(batch->inputs, list->inputs.items[i]);
    open->writers = memory_zeroed(list->count, sizeof *open->writers);
    for (size_t i = 0; i < list->count; i++) {
        struct item *item = &list->items[i];
        open->writers[i] = (struct writer){item, &run->claimed, &run->listings};
        warnings_add_all(&open->writers[i].warnings, &result->warnings);
        if (item->omission.kind)
            warnings_add(&open->writers[i].warnings, &item->omission);
        run->progress.frames += item->done ? 0 : item->count;
    }
    batch->progress(batch->user, &run->progress);
}

static void close_source(struct run *run, size_t index)
{
    struct open_source *open = run->open[index];
    if (!open)
        return;
    for (size_t i = 0; i < open->list.count; i++)
        writer_finish(&open->writers[i]);
    free(open->writers);
    item_list_finish(&open->list);
    free(open);
    run->open[index] = NULL;
}

static bool needs_frames(const struct writer *writer)
{
    const struct item *item = writer->item;
    return !item->error.kind && !item->done && writer->received < item->count + writer->group_count;
}

/* An item starts only when its frames are next, since that may start ffmpeg. */
static uint64_t next_frame(void *user, size_t source, uint64_t last)
{
    struct run *run = user;
    struct open_source *open = run->open[source];
    for (size_t i = open->started ? open->started - 1 : 0; i < open->list.count; i++) {
        struct writer *writer = &open->writers[i];
        if (i == open->started) {
            open->started++;
            writer_start(writer);
            run->batch->warn(&writer->warnings);
        }
        uint64_t first = frame_subjob(i, writer->item->first), next = last < first ? first : last + 1;
        if (needs_frames(writer) && next - first < writer->item->count + writer->group_count)
            return next;
    }
    return 0;
}

static void end_items(struct open_source *open)
{
    while (open->ended < open->started && !needs_frames(&open->writers[open->ended]))
        writer_end(&open->writers[open->ended++]);
}

static void receive(void *user, struct task task, const struct job_result *result)
{
    struct run *run = user;
    if (!task.subjob) {
        open_source(run, task.job, result);
        return;
    }
    struct open_source *open = run->open[task.job];
    struct writer *writer = &open->writers[subjob_item(task.subjob)];
    run->batch->warn(&result->warnings);
    size_t end = writer->item->first + writer->item->count;
    if (subjob_frame(task.subjob) >= end) {
        writer_add_points(writer, subjob_frame(task.subjob) - end, result);
        end_items(open);
        return;
    }
    if (result->partial) {
        writer_add_part(writer, subjob_frame(task.subjob), result);
        return;
    }
    size_t skipped = writer->skipped;
    writer_add_frame(writer, subjob_frame(task.subjob), result);
    run->progress.frames_done++;
    run->progress.under_way = fmax(run->progress.under_way - 1, 0);
    run->progress.frames_skipped += writer->skipped - skipped;
    run->batch->progress(run->batch->user, &run->progress);
    end_items(open);
}

static void note_progress(void *user, double under_way)
{
    struct run *run = user;
    run->progress.under_way = under_way;
    run->batch->progress(run->batch->user, &run->progress);
}

static void report_source(void *user, size_t source, struct job_result *result)
{
    (void)result;
    struct run *run = user;
    struct open_source *open = run->open[source];
    end_items(open);
    bool drew = false;
    for (size_t i = 0; i < open->list.count && !interrupt_pending(); i++) {
        struct writer *writer = &open->writers[i];
        struct error *err = &writer->item->error;
        if (err->kind == ERROR_INPUT && !*err->file)
            error_relocate(err, IN_FILE(writer->item->source->path));
        run->batch->report(run->batch->user, writer);
        drew |= writer->drawn > 0;
    }
    close_source(run, source);
    run->progress.sources_done++;
    run->progress.sources_skipped += !drew;
    run->batch->progress(run->batch->user, &run->progress);
}

static bool has_slow_encoder(const struct destination *destination)
{
    const struct codec *colour = destination->encoding.kinds[CHANNEL_COLOR];
    return !(destination->sink && destination->sink->wants_pixels) &&
           (colour == &codec_webp || colour == &codec_exr || destination->encoding.compression == COMPRESSION_SMALL);
}

void batch_run(const struct batch *batch)
{
    const struct export_options *options = batch->destination->options;
    struct run run = {.batch = batch,
                      .worker = {batch->destination, batch->sources},
                      .open = (struct open_source **)memory_zeroed(batch->count, sizeof(void *)),
                      .progress.sources = batch->count};
    size_t frames =
        options->range.given ? options->range.last - options->range.first + 1 : motion_frames(&options->motion);
    struct render_worker_options worker = options->worker;
    worker.slow_encoder = has_slow_encoder(batch->destination);
    render_worker_init(&run.worker.render, &worker,
                       options->all_shots || options->all_variants ? 0 : frames * batch->count);
    struct subjobs_desc subjobs = {draw_frame, receive, next_frame, .ordered = batch->destination->sink != NULL,
                                   .preload = options->motion.kind != MOTION_STILL};
    runner_run(&(struct runner_desc){run.worker.render.options.pool, 0, batch->count, &run, list_items, report_source,
                                     export_worker_finish, &run.worker, .subjobs = &subjobs, note_progress});
    for (size_t i = 0; i < batch->count; i++)
        close_source(&run, i);
    free((void *)run.open);
    map_finish(&run.claimed, NULL);
    earlier_finish_listings(&run.listings);
}
