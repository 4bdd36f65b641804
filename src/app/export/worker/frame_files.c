#include "app/export/worker/frame_files.h"

#include <string.h>

#include "app/export/fingerprint.h"
#include "app/files/notes.h"
#include "app/jobs/worker.h"

/* A stream is those files, one after another. */
static bool has_file_for_each(const struct destination *destination)
{
    return !destination->sink || destination->sink == &sink_stream;
}

void frame_files_describe(struct frame_files *files, const struct request *request, size_t frame)
{
    const struct destination *destination = files->item->destination;
    const struct encoding *encoding = &destination->encoding;
    const struct item *item = files->item;
    struct render_worker *worker = files->worker;
    const struct frame_info *info = &worker->frame.info;
    struct encode_options notes = {0};
    notes_describe(&notes, request, info, &worker->arena);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct encode_options *options = &files->channels[channel].options;
        *options = channel_options(encoding, channel);
        if (!options->codec)
            continue;
        memcpy(options->notes, notes.notes, sizeof notes.notes);
        options->threads = render_worker_idle_cores(worker);
        if (has_file_for_each(destination))
            note_set(options, NOTE_FRAME, fingerprint_frame(item, frame, channel, &worker->arena));
        note_set(options, NOTE_INPUTS,
                 destination->sink == &sink_apng ? item->texts[ITEM_INPUTS_NOTE]
                                                 : fingerprint_file(item, frame, channel, options, &worker->arena));
    }
    struct encode_options *colour = &files->channels[CHANNEL_COLOR].options;
    files->size = info->size;
    colour->as_numbers = info->pass_channels > 0;
    colour->layout = colour->codec && colour->codec->floats ? (enum layout)info->pass_channels : colour->layout;
}

bool frame_files_are_done(const struct frame_files *files, size_t frame)
{
    bool done = true;
    for (enum channel channel = 0; done && channel < CHANNEL_COUNT; channel++) {
        const struct encode_options *options = &files->channels[channel].options;
        done = !options->codec ||
               notes_file_is_done(item_file(files->item, frame, channel, &files->worker->arena),
                                  note_get(options, NOTE_INPUTS), warnings_have_omission(&files->result->warnings));
    }
    return done;
}

static bool encode_strip(struct frame_files *files, struct channel_file *file, const struct image *strip, int top,
                         struct error *err)
{
    struct buffer *out = &files->result->data;
    const struct sink_kind *sink = files->item->destination->sink;
    int height = files->size.height;
    if (sink && sink->wants_pixels) {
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

static void start_frame(struct frame_files *files, const struct frame *frame)
{
    const struct encoding *encoding = &files->item->destination->encoding;
    files->report.camera = frame->camera;
    memcpy(files->report.renderer, frame->info.gpu.renderer, sizeof files->report.renderer);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (files->channels[channel].options.codec)
            notes_name_driver(&files->channels[channel].options, &frame->info, channel, &files->worker->arena);
    double scale = files->item->depth_scale;
    if (!scale && !depth_has_levels(encoding))
        return;
    files->report.depth_scale = scale ? scale : depth_scale_for(rig_farthest(&files->bounds, &frame->camera));
    note_set(&files->channels[CHANNEL_DEPTH].options, NOTE_DEPTH_SCALE,
             text_format(&files->worker->arena, "%.17g", files->report.depth_scale));
}

static bool reaches_top_level(const struct image *depth)
{
    bool reaches = false;
    for (size_t i = 0; i < image_area(depth); i++)
        reaches |= depth->shorts[i * 4] == UINT16_MAX;
    return reaches;
}

static bool check_strip(struct frame_files *files, enum channel channel, const struct image *strip)
{
    struct warnings *warnings = &files->result->warnings;
    const struct codec *kind = files->channels[channel].options.codec;
    if (channel == CHANNEL_DEPTH && !kind->floats && reaches_top_level(strip))
        warnings_note(warnings, WARNING_VALUES_CUT_OFF, IN_FILE(files->worker->scene.path),
                      "write depth:exr or depth:npy", "some depths lie past the scene's bounds, and are cut off");
    if (channel == CHANNEL_COLOR && kind->no_alpha && !strip->opaque)
        warnings_note(warnings, WARNING_ALPHA_DROPPED, NOWHERE,
                      "to keep it, write PNG or WebP; or give --background white",
                      "%s has no alpha, so the picture is flattened on white", kind->name);
    return render_worker_check_strict(files->worker, files->result);
}

/* Only once all of the frame is drawn is it known. */
static bool encode_last_strip(struct frame_files *files, struct channel_file *file, const struct image *strip, int top,
                              struct error *err)
{
    bool marks = has_file_for_each(files->item->destination) && warnings_have_omission(&files->result->warnings);
    if (marks && file->options.codec != &codec_png)
        note_set(&file->options, NOTE_INCOMPLETE, INCOMPLETE_TEXT);
    if (!encode_strip(files, file, strip, top, err))
        return false;
    if (marks && file->options.codec == &codec_png)
        notes_mark_png_incomplete(&files->result->data);
    return true;
}

static bool is_last(const struct frame_files *files, const struct frame *frame)
{
    enum channel first = channels_first(&files->item->destination->encoding);
    return frame->top + frame->images[first].height == files->size.height;
}

bool frame_files_add(struct frame_files *files, const struct frame *frame, struct error *err)
{
    const struct destination *destination = files->item->destination;
    if (frame->top == 0)
        start_frame(files, frame);
    double scale = files->report.depth_scale, factor = files->item->timeline.rig.scale / (scale ? scale : 1);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct channel_file *file = &files->channels[channel];
        if (!file->options.codec)
            continue;
        const struct image *strip = channel_values(&destination->encoding, channel, &frame->images[channel], factor,
                                                   &files->converted[channel], err);
        struct image with_alpha = frame->images[channel];
        with_alpha.opaque = false;
        if (channel == CHANNEL_COLOR && destination->encoding.keeps_alpha)
            strip = &with_alpha;
        if (!strip || !check_strip(files, channel, strip) ||
            !(is_last(files, frame) ? encode_last_strip : encode_strip)(files, file, strip, frame->top, err))
            return false;
        if (destination->sink || !files->result->data.size)
            continue;
        files->report.channel = channel;
        message_pack_frame(&files->report, &file->options, files->result);
        worker_send_part(files->result);
    }
    return true;
}

bool frame_files_on_strip(void *user, const struct frame *frame, struct error *err)
{
    struct frame_files *files = user;
    return is_last(files, frame) || frame_files_add(files, frame, err);
}

void frame_files_finish(struct frame_files *files)
{
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        encoder_destroy(files->channels[i].encoder);
        image_finish(&files->channels[i].whole);
    }
}
