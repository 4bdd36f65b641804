#include "app/export/worker/export_worker.h"

#include <string.h>

#include "app/export/write/earlier.h"
#include "app/files/catalogue.h"
#include "app/files/notes.h"
#include "app/jobs/worker.h"

/* One channel of the frame being drawn. A PNG is encoded strip by strip; other kinds need the whole picture. */
struct picture_file {
    struct encode_options options;
    struct encoder *encoder;
    struct image whole;
};

struct drawing {
    struct drawer *drawer;
    const struct take *take;
    struct pool_result *result;
    struct size size;
    struct world_bounds bounds; /* if the depth's scale is to come from this frame */
    struct picture_file files[CHANNEL_COUNT];
    struct frame_report report;
};

/* A stream is those files, one after another. */
static bool has_file_for_each(const struct destination *destination)
{
    return !destination->sink || destination->sink == &sink_stream;
}

static void describe_files(struct drawing *drawing, const struct request *request, size_t frame)
{
    const struct destination *destination = drawing->drawer->destination;
    const struct motion *motion = &destination->options->motion;
    const struct encoding *encoding = &destination->encoding;
    const struct take *take = drawing->take;
    struct render_worker *worker = &drawing->drawer->worker;
    struct encode_options notes = {0};
    notes_describe(&notes, request, &worker->frame.info, &worker->arena);
    struct digest more = {0};
    if (motion->kind == MOTION_VIEWS) {
        struct pinhole camera = timeline_camera(&take->timeline, motion, frame).pinhole;
        const double numbers[] = {camera.fl_x,
                                  camera.fl_y,
                                  camera.cx,
                                  camera.cy,
                                  camera.orthographic,
                                  take->depth_scale,
                                  take->timeline.rig.scale,
                                  motion->views.normalize};
        more = digest_add(digest_of(numbers, sizeof numbers), camera.to_world, sizeof camera.to_world);
    }
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct encode_options *options = &drawing->files[channel].options;
        *options = channel_options(encoding, channel);
        if (!options->codec)
            continue;
        memcpy(options->notes, notes.notes, sizeof notes.notes);
        options->threads = render_worker_idle_cores(worker);
        if (has_file_for_each(destination))
            note_set(options, NOTE_FRAME, sequence_note(destination, take, frame, channel, &worker->arena));
        struct digest own = digest_add(more, (int[]){(int)channel, encoding->wide}, 2 * sizeof(int));
        note_set(options, NOTE_INPUTS,
                 destination->sink == &sink_apng
                     ? take->texts[TAKE_INPUTS_NOTE]
                     : survey_inputs_note(&drawing->drawer->survey, take, options, own, &worker->arena));
    }
}

static bool is_done_already(const struct drawing *drawing, size_t frame)
{
    bool done = true;
    for (enum channel channel = 0; done && channel < CHANNEL_COUNT; channel++) {
        const struct encode_options *options = &drawing->files[channel].options;
        done = !options->codec ||
               picture_is_done(destination_file(drawing->drawer->destination, &drawing->take->target, frame, channel,
                                                &drawing->drawer->worker.arena),
                               note_get(options, NOTE_INPUTS), warnings_have_omission(&drawing->result->warnings));
    }
    return done;
}

static bool encode_strip(struct drawing *drawing, struct picture_file *file, const struct image *strip, int top,
                         struct error *err)
{
    struct buffer *out = &drawing->result->data;
    const struct sink_kind *sink = drawing->drawer->destination->sink;
    int height = drawing->size.height;
    if (sink && sink->takes_pixels) {
        buffer_append(out, strip->pixels, image_bytes(strip));
        return true;
    }
    if (file->options.codec == &codec_png) {
        if (!file->encoder)
            file->encoder = encoder_create(&(struct image){strip->width, height, strip->opaque, strip->format},
                                           &file->options, out);
        encoder_add(file->encoder, strip);
        return true;
    }
    if (strip->height == height)
        return image_encode(strip, &file->options, out, err);
    if (!image_allocate(&file->whole, strip->width, height, strip->format, err))
        return false;
    file->whole.opaque = strip->opaque;
    image_paste(&file->whole, strip, 0, top);
    return top + strip->height < height || image_encode(&file->whole, &file->options, out, err);
}

static void start_frame(struct drawing *drawing, const struct frame *frame)
{
    const struct encoding *encoding = &drawing->drawer->destination->encoding;
    drawing->report.camera = frame->camera;
    memcpy(drawing->report.renderer, frame->info.gpu.renderer, sizeof drawing->report.renderer);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (drawing->files[channel].options.codec)
            notes_name_driver(&drawing->files[channel].options, &frame->info, &drawing->drawer->worker.arena);
    if (!depth_has_levels(encoding))
        return;
    double scale = drawing->take->depth_scale;
    drawing->report.depth_scale = scale ? scale : depth_scale_for(rig_farthest(&drawing->bounds, &frame->camera));
    note_set(&drawing->files[CHANNEL_DEPTH].options, NOTE_DEPTH_SCALE,
             text_format(&drawing->drawer->worker.arena, "%.17g", drawing->report.depth_scale));
}

static bool reaches_top_level(const struct image *depth)
{
    bool reaches = false;
    for (size_t i = 0; i < image_area(depth); i++)
        reaches |= depth->shorts[i * 4] == UINT16_MAX;
    return reaches;
}

static bool check_strip(struct drawing *drawing, enum channel channel, const struct image *strip)
{
    struct warnings *warnings = &drawing->result->warnings;
    const struct codec *kind = drawing->files[channel].options.codec;
    if (channel == CHANNEL_DEPTH && !kind->floats && reaches_top_level(strip))
        warnings_note(warnings, WARNING_VALUES_CUT_OFF, IN_FILE(drawing->drawer->worker.scene.path),
                      "write depth:exr or depth:npy", "some depths lie past the scene's bounds, and are cut off");
    if (channel == CHANNEL_COLOR && kind->no_alpha && !strip->opaque)
        warnings_note(warnings, WARNING_ALPHA_DROPPED, NOWHERE,
                      "to keep it, write PNG or WebP; or give --background white",
                      "%s has no alpha, so the picture is flattened on white", kind->name);
    return render_worker_check_strict(&drawing->drawer->worker, drawing->result);
}

/* Only once all of the picture is drawn is it known. */
static bool encode_last_strip(struct drawing *drawing, struct picture_file *file, const struct image *strip, int top,
                              struct error *err)
{
    bool marks = has_file_for_each(drawing->drawer->destination) && warnings_have_omission(&drawing->result->warnings);
    if (marks && file->options.codec != &codec_png)
        note_set(&file->options, NOTE_INCOMPLETE, INCOMPLETE_TEXT);
    if (!encode_strip(drawing, file, strip, top, err))
        return false;
    if (marks && file->options.codec == &codec_png)
        picture_mark_png_incomplete(&drawing->result->data);
    return true;
}

static void send_part(struct drawing *drawing, enum channel channel)
{
    static const char *const attached[] = {NOTE_INPUTS, NOTE_FRAME, NOTE_INCOMPLETE};
    const struct encode_options *options = &drawing->files[channel].options;
    drawing->report.channel = channel;
    buffer_append(&drawing->result->info, &drawing->report, sizeof drawing->report);
    for (size_t i = 0; options->codec == &codec_npy && i < COUNT_OF(attached); i++) {
        char *pair[] = {(char *)attached[i], (char *)note_get(options, attached[i])};
        strings_pack(&(struct strings){pair, pair[1] ? 2 : 0}, &drawing->result->info);
    }
    worker_send_part(drawing->result);
}

static bool is_last(const struct drawing *drawing, const struct frame *frame)
{
    enum channel first = (enum channel)__builtin_ctz(drawing->drawer->destination->encoding.wanted);
    return frame->top + frame->images[first].height == drawing->size.height;
}

static bool write_strip(struct drawing *drawing, const struct frame *frame, struct error *err)
{
    struct drawer *drawer = drawing->drawer;
    if (frame->top == 0)
        start_frame(drawing, frame);
    double scale = drawing->report.depth_scale, factor = drawing->take->timeline.rig.scale / (scale ? scale : 1);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct picture_file *file = &drawing->files[channel];
        if (!file->options.codec)
            continue;
        const struct image *strip = channel_values(&drawer->destination->encoding, channel, &frame->images[channel],
                                                   factor, &drawer->converted[channel], err);
        if (!strip || !check_strip(drawing, channel, strip) ||
            !(is_last(drawing, frame) ? encode_last_strip : encode_strip)(drawing, file, strip, frame->top, err))
            return false;
        if (!drawer->destination->sink && drawing->result->data.size)
            send_part(drawing, channel);
    }
    return true;
}

/* The last stays in the worker's frame until the picture has been checked. */
static bool take_strip(void *user, const struct frame *frame, struct error *err)
{
    struct drawing *drawing = user;
    return is_last(drawing, frame) || write_strip(drawing, frame, err);
}

static bool open_frame(struct drawer *drawer, const struct take *take, size_t frame, struct request *request,
                       struct error *err)
{
    const struct motion *motion = &drawer->destination->options->motion;
    if (!survey_open_take(take, &drawer->worker, drawer->destination, drawer->surveyed, request, err))
        return false;
    timeline_seek(&take->timeline, motion, frame, &request->settings);
    vary_apply(&motion->vary, frame, take->timeline.count, &request->settings, &drawer->worker.arena);
    return true;
}

/* Of the whole take, whatever this run's share of it, so that every shard and every resumed run agrees. Frames far
 * apart are tried first. */
static bool is_every_frame_blank(struct drawer *drawer, const struct take *take)
{
    size_t count = take->timeline.count, widest = 1;
    while (widest < count)
        widest *= 2;
    struct arena notes = drawer->worker.arena; /* opening a frame would free those of the one being written */
    drawer->worker.arena = (struct arena){0};
    bool blank = true;
    for (size_t step = widest; blank && step; step /= 2) {
        for (size_t frame = step % widest; blank && frame < count; frame += 2 * step) {
            struct request request;
            blank = open_frame(drawer, take, frame, &request, &(struct error){0}) &&
                    renderer_is_blank(drawer->worker.renderer, &request, NULL);
        }
    }
    arena_finish(&drawer->worker.arena);
    drawer->worker.arena = notes;
    return blank;
}

static void check_blank(struct drawing *drawing, const struct request *request)
{
    struct drawer *drawer = drawing->drawer;
    if (drawer->judged != drawing->take)
        drawer->empty = renderer_is_blank(drawer->worker.renderer, request, &drawer->worker.frame) &&
                        (drawing->take->timeline.count == 1 || is_every_frame_blank(drawer, drawing->take));
    drawer->judged = drawing->take;
    if (drawer->empty)
        renderer_warn_blank(request->scene, drawing->take->timeline.count > 1 ? "every frame" : "the picture",
                            &drawing->result->warnings);
}

static bool draw(struct drawing *drawing, struct request *request)
{
    struct render_worker *worker = &drawing->drawer->worker;
    const struct destination *destination = drawing->drawer->destination;
    struct pool_result *result = drawing->result;
    const struct frame_info *info = &worker->frame.info;
    struct encode_options *colour = &drawing->files[CHANNEL_COLOR].options;
    drawing->size = info->size;
    colour->as_numbers = info->pass_channels > 0;
    colour->layout = colour->codec && colour->codec->floats ? (enum layout)info->pass_channels : colour->layout;
    request->on_strip = take_strip;
    request->user = drawing;
    if (depth_has_levels(&destination->encoding) && !drawing->take->depth_scale &&
        !renderer_measure(worker->renderer, request, &drawing->bounds, &result->error))
        return false;
    /* Reading every pass back would slow a sequence down. */
    if (!render_worker_draw(worker, request, result) ||
        (destination->options->motion.kind == MOTION_STILL &&
         !renderer_check_finite(worker->renderer, request, &result->warnings, &result->error)))
        return false;
    check_blank(drawing, request);
    return render_worker_check_strict(worker, result) && write_strip(drawing, &worker->frame, &result->error);
}

static void run_frame(struct drawer *drawer, const struct take *take, size_t frame, struct pool_result *result)
{
    const struct destination *destination = drawer->destination;
    struct request request;
    if (!open_frame(drawer, take, frame, &request, &result->error) ||
        !render_worker_prepare(&drawer->worker, &request, result))
        return;
    struct drawing drawing = {drawer, take, result};
    describe_files(&drawing, &request, frame);
    drawing.report.skipped = destination->options->resume && !destination->sink && is_done_already(&drawing, frame);
    if (drawing.report.skipped || draw(&drawing, &request))
        buffer_append(&result->info, &drawing.report, sizeof drawing.report);
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        encoder_destroy(drawing.files[i].encoder);
        image_finish(&drawing.files[i].whole);
    }
}

static bool load_source(struct drawer *drawer, const struct source *source, struct pool_result *result)
{
    if (drawer->surveyed == source)
        return true;
    render_worker_close(&drawer->worker); /* each source has its own inputs, even if the scene is the same */
    survey_finish(&drawer->survey);
    drawer->judged = NULL;
    drawer->surveyed =
        survey_make(&drawer->survey, &drawer->worker, drawer->destination, source, result) ? source : NULL;
    return drawer->surveyed;
}

void drawer_list(struct drawer *drawer, size_t index, struct pool_result *result)
{
    const struct source *source = &drawer->sources[index];
    if (source->path) {
        load_source(drawer, source, result);
        survey_pack(&drawer->survey, result);
    } else if (catalogue_locate(&drawer->worker.arena, source->given, &result->error)) {
        error_fill(&result->error, ERROR_INPUT, IN_FILE(source->given), "no such file when the run began");
    }
}

void drawer_draw(struct drawer *drawer, struct task task, struct pool_result *result)
{
    const struct source *source = &drawer->sources[task.job];
    if (!load_source(drawer, source, result))
        return;
    size_t index = subjob_take(task.subjob), frame = subjob_frame(task.subjob);
    const struct take *take = index < drawer->survey.count ? &drawer->survey.takes[index] : NULL;
    if (take && take->error.kind)
        result->error = take->error;
    else if (take && frame < take->timeline.count)
        run_frame(drawer, take, frame, result);
    else /* a worker that starts late reads the scene afresh */
        error_fill(&result->error, ERROR_INPUT, IN_FILE(source->path), "the scene changed while it was being drawn");
}

void drawer_finish(struct drawer *drawer)
{
    render_worker_finish(&drawer->worker);
    survey_finish(&drawer->survey);
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        image_finish(&drawer->converted[i]);
}
