#include "app/export/worker/export_worker.h"

#include "app/export/worker/frame_files.h"
#include "app/export/worker/prepare.h"
#include "app/export/worker/surface_points.h"
#include "app/files/catalogue.h"

static bool open_frame(struct render_worker *worker, const struct item *item, size_t frame, struct request *request,
                       struct error *err)
{
    const struct motion *motion = &item->destination->options->motion;
    if (!prepare_request(item, worker, request, err))
        return false;
    timeline_seek(&item->timeline, motion, frame, &request->settings);
    vary_apply(&motion->vary, frame, item->timeline.count, &request->settings, &worker->arena);
    return true;
}

/* Of the whole item, whatever this run's share of it, so that every shard and every resumed run agrees. Frames far
 * apart are tried first. */
static bool is_every_frame_blank(struct render_worker *worker, const struct item *item)
{
    size_t count = item->timeline.count, widest = 1;
    while (widest < count)
        widest *= 2;
    struct arena notes = worker->arena; /* opening a frame would free those of the one being written */
    worker->arena = (struct arena){0};
    bool blank = true;
    for (size_t step = widest; blank && step; step /= 2) {
        for (size_t frame = step % widest; blank && frame < count; frame += 2 * step) {
            struct request request;
            blank = open_frame(worker, item, frame, &request, &(struct error){0}) &&
                    renderer_find_blank(worker->renderer, &request, NULL) != NOT_BLANK;
        }
    }
    arena_finish(&worker->arena);
    worker->arena = notes;
    return blank;
}

static void check_blank(struct export_worker *worker, const struct item *item, const struct request *request,
                        struct warnings *warnings)
{
    if (worker->judged != item) {
        worker->blankness = renderer_find_blank(worker->render.renderer, request, &worker->render.frame);
        if (worker->blankness != NOT_BLANK && item->timeline.count > 1 && !is_every_frame_blank(&worker->render, item))
            worker->blankness = NOT_BLANK;
    }
    worker->judged = item;
    renderer_warn_blank(request->scene, worker->blankness, item->timeline.count > 1 ? "every frame" : "the picture",
                        warnings);
}

static bool draw(struct export_worker *worker, struct request *request, struct frame_files *files,
                 struct job_result *result)
{
    struct render_worker *render = &worker->render;
    request->on_strip = frame_files_on_strip;
    request->user = files;
    if (depth_has_levels(&worker->destination->encoding) && !files->item->depth_scale &&
        !renderer_measure(render->renderer, request, &files->bounds, &result->error))
        return false;
    /* Reading every pass back would slow a sequence down. */
    if (!render_worker_draw(render, request, result) ||
        (worker->destination->options->motion.kind == MOTION_STILL &&
         !renderer_check_finite(render->renderer, request, &result->warnings, &result->error)))
        return false;
    check_blank(worker, files->item, request, &result->warnings);
    return render_worker_check_strict(render, result) && frame_files_add(files, &render->frame, &result->error);
}

static void run_frame(struct export_worker *worker, const struct item *item, size_t frame, struct job_result *result)
{
    const struct destination *destination = worker->destination;
    struct request request;
    if (!open_frame(&worker->render, item, frame, &request, &result->error) ||
        !render_worker_prepare(&worker->render, &request, result))
        return;
    struct frame_files files = {item, &worker->render, worker->converted, result};
    frame_files_describe(&files, &request, frame);
    files.report.skipped = destination->options->resume && !destination->sink && frame_files_are_done(&files, frame);
    const struct print_places *places = &destination->options->print;
    struct buffer printed = {0};
    if ((!places->count ||
         print_read_pixels(places, &worker->render, &worker->printer, &request, frame, &printed, &result->error)) &&
        (files.report.skipped || draw(worker, &request, &files, result))) {
        message_pack_frame(&files.report, NULL, result);
        buffer_append(&result->info, buffer_text(&printed), printed.size);
    }
    buffer_finish(&printed);
    frame_files_finish(&files);
}

static bool load_source(struct export_worker *worker, const struct source *source, struct job_result *result)
{
    if (worker->loaded == source)
        return true;
    render_worker_close(&worker->render); /* each source has its own inputs, even if the scene is the same */
    item_list_finish(&worker->list);
    worker->judged = NULL;
    worker->loaded = prepare_items(&worker->list, &worker->render, worker->destination, source, result) ? source : NULL;
    return worker->loaded;
}

void export_worker_list(struct export_worker *worker, size_t job, struct job_result *result)
{
    const struct source *source = &worker->sources[job];
    if (source->path) {
        load_source(worker, source, result);
        message_pack_items(&worker->list, result);
    } else if (catalogue_locate(&worker->render.arena, source->given, &result->error)) {
        error_fill(&result->error, ERROR_INPUT, IN_FILE(source->given), "no such file when the run began");
    }
}

void export_worker_draw(struct export_worker *worker, struct task task, struct job_result *result)
{
    const struct source *source = &worker->sources[task.job];
    if (!load_source(worker, source, result))
        return;
    size_t index = subjob_item(task.subjob), frame = subjob_frame(task.subjob);
    const struct item *item = index < worker->list.count ? &worker->list.items[index] : NULL;
    if (item && item->error.kind)
        result->error = item->error;
    else if (item && frame < item->first + item->count)
        run_frame(worker, item, frame, result);
    else if (item && frame - item->first - item->count < points_group_count(item))
        surface_points_find(&worker->render, item, frame - item->first - item->count, &result->data, &result->error);
    else /* a worker that starts late reads the scene afresh */
        error_fill(&result->error, ERROR_INPUT, IN_FILE(source->path), "the scene changed while it was being drawn");
}

void export_worker_finish(void *export_worker)
{
    struct export_worker *worker = export_worker;
    renderer_destroy(worker->printer);
    render_worker_finish(&worker->render);
    item_list_finish(&worker->list);
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        image_finish(&worker->converted[i]);
}
