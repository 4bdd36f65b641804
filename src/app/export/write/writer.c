#include "app/export/write/writer.h"

#include <stdlib.h>
#include <string.h>

#include "app/export/write/cameras.h"
#include "app/export/write/replace.h"
#include "base/files/path.h"
#include "image/maker.h"

void ledger_finish(struct ledger *ledger)
{
    map_finish(&ledger->taken, NULL);
    sequence_finish_listings(&ledger->listings);
}

struct frame_files {
    struct output outputs[CHANNEL_COUNT];
    bool open[CHANNEL_COUNT];
};

static void discard_files(void *value)
{
    struct frame_files *files = value;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        if (files->open[i])
            output_discard(&files->outputs[i]);
    free(files);
}

static enum output_name naming_of(const struct destination *destination, const char *path)
{
    return text_equal(path, destination->text) ? destination->naming : OUTPUT_DERIVED;
}

static bool may_write(const struct recorder *recorder, const char *path, enum output_name naming)
{
    return naming == OUTPUT_TYPED ||
           replace_check(path, recorder->ledger->destination->options->overwrite, &recorder->take->error);
}

/* As late as can be, so that a run which fails before its first frame loses nothing. */
static bool clear_earlier(struct recorder *recorder)
{
    return sequence_clear(&recorder->earlier, recorder->ledger->destination, recorder->take, &recorder->warnings,
                          &recorder->take->error);
}

static void commit(struct recorder *recorder, struct output *output)
{
    struct error *err = &recorder->take->error;
    /* A file may have come while this one was drawn. */
    if (!err->kind && clear_earlier(recorder) && may_write(recorder, output->path, output->naming))
        output_commit(output, err);
    else
        output_discard(output);
}

static bool check_files(struct recorder *recorder)
{
    const struct destination *destination = recorder->ledger->destination;
    struct take *take = recorder->take;
    if (destination->sink)
        return may_write(recorder, take->target.path, destination->naming);
    if (take->target.frames.after)
        return sequence_find_earlier(&recorder->earlier, destination, take, &recorder->ledger->listings,
                                     &recorder->warnings, &take->error);
    struct arena arena = {0};
    bool ok = true;
    for (enum channel channel = 0; ok && channel < CHANNEL_COUNT; channel++) {
        const char *path = destination->encoding.kinds[channel]
                               ? destination_file(destination, &take->target, 0, channel, &arena)
                               : NULL;
        ok = !path || may_write(recorder, path, naming_of(destination, path));
    }
    arena_finish(&arena);
    return ok;
}

static const char *camera_path(const struct recorder *recorder, size_t index, struct arena *arena)
{
    const struct export_options *options = recorder->ledger->destination->options;
    const char *name = options->motion.kind == MOTION_VIEWS ? camera_file_names(options->camera_format)[index] : NULL;
    return name ? path_join(arena, recorder->take->target.path, name) : NULL;
}

void recorder_start(struct recorder *recorder)
{
    const struct destination *destination = recorder->ledger->destination;
    const struct export_options *options = destination->options;
    struct take *take = recorder->take;
    if (take->error.kind ||
        ((options->all_shots || options->all_variants) &&
         !destination_claim(&recorder->ledger->taken, &take->target, recorder->source->given, &take->error)))
        return;
    if (!check_files(recorder))
        return;
    recorder->skipped = take->done ? take->count : 0;
    if (!destination->sink || take->done)
        return;
    recorder->sink = (struct sink){.path = take->target.path,
                                   .naming = destination->naming,
                                   .columns = options->columns,
                                   .labels = options->motion.kind == MOTION_VALUES ? &options->motion.vary : NULL,
                                   .footage = take->footage,
                                   .encoding = take_notes(take, &destination->encoding)};
    recorder->sink_open = destination->sink->open(&recorder->sink, &recorder->warnings, &take->error);
    if (recorder->sink_open && options->worker.strict)
        warnings_refuse(&recorder->warnings, ERROR_WARNING, &take->error);
}

void recorder_add_part(struct recorder *recorder, size_t frame, const struct pool_result *part)
{
    const struct destination *destination = recorder->ledger->destination;
    struct error *err = &recorder->take->error;
    struct frame_report report;
    memcpy(&report, part->info.data, sizeof report);
    enum channel channel = report.channel;
    void **slot = map_slot(&recorder->arriving, &frame, sizeof frame);
    struct frame_files *files = *slot = *slot ? *slot : memory_zeroed(1, sizeof *files);
    if (!err->kind && !files->open[channel]) {
        struct arena arena = {0};
        const char *path = destination_file(destination, &recorder->take->target, frame, channel, &arena);
        files->open[channel] = output_open(&files->outputs[channel], path, naming_of(destination, path), err);
        arena_finish(&arena);
    }
    if (err->kind || !output_write(&files->outputs[channel], part->data.data, part->data.size, err) ||
        !files->outputs[channel].final)
        return;
    struct strings notes = {0};
    strings_unpack(&notes, part->info.data + sizeof report, part->info.size - sizeof report);
    for (size_t i = 0; i + 1 < notes.count; i += 2)
        output_attach_note(&files->outputs[channel], notes.items[i], notes.items[i + 1]);
    strings_finish(&notes);
}

static bool add_to_sink(struct recorder *recorder, const struct buffer *data)
{
    const struct sink_kind *kind = recorder->ledger->destination->sink;
    struct size size = recorder->take->footage.size;
    struct error *err = &recorder->take->error;
    if (kind->takes_pixels && data->size != (size_t)size.width * (size_t)size.height * 4)
        return error_at(err, IN_FILE(recorder->source->path), "the scene changed while it was being drawn");
    return kind->add(&recorder->sink, data, err);
}

void recorder_add_frame(struct recorder *recorder, size_t frame, const struct pool_result *result)
{
    struct error *err = &recorder->take->error;
    warnings_add_all(&recorder->warnings, &result->warnings);
    if (!err->kind)
        *err = result->error;
    recorder->received++;
    struct frame_files *files = map_get(&recorder->arriving, &frame, sizeof frame);
    /* Colour comes last, so a frame that has it has every channel. */
    for (size_t i = CHANNEL_COUNT; files && i-- > 0;)
        if (files->open[i])
            commit(recorder, &files->outputs[i]);
    if (files)
        map_remove(&recorder->arriving, &frame, sizeof frame);
    free(files);
    if (err->kind || (recorder->sink_open && !add_to_sink(recorder, &result->data)))
        return;
    struct frame_report report;
    memcpy(&report, result->info.data, sizeof report);
    if (report.skipped) {
        recorder->skipped++;
        return;
    }
    recorder->scale_varies |= recorder->drawn++ && report.depth_scale != recorder->last.depth_scale;
    recorder->last = report;
}

void recorder_end(struct recorder *recorder)
{
    const struct destination *destination = recorder->ledger->destination;
    struct error *err = &recorder->take->error;
    if (recorder->sink_open) {
        recorder->sink.incomplete = warnings_have_omission(&recorder->warnings);
        destination->sink->close(&recorder->sink, !err->kind, err);
        commit(recorder, &recorder->sink.output);
    }
    recorder->sink_open = false;
    struct arena arena = {0};
    const char *path;
    for (size_t i = 0; !err->kind && (path = camera_path(recorder, i, &arena)); i++) {
        struct buffer text = {0};
        camera_file_write(destination, recorder->take, i, &text);
        struct output output;
        if (output_open(&output, path, OUTPUT_DERIVED, err)) {
            output_write(&output, text.data, text.size, err);
            commit(recorder, &output);
        }
        buffer_finish(&text);
    }
    arena_finish(&arena);
    if (!err->kind)
        clear_earlier(recorder);
}

void recorder_finish(struct recorder *recorder)
{
    if (recorder->sink_open) {
        recorder->ledger->destination->sink->close(&recorder->sink, false, &recorder->take->error);
        output_discard(&recorder->sink.output);
    }
    map_finish(&recorder->arriving, discard_files);
    sequence_forget(&recorder->earlier);
    warnings_finish(&recorder->warnings);
}
