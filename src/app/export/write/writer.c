#include "app/export/write/writer.h"

#include <stdlib.h>

#include "app/export/write/dataset_files.h"
#include "app/export/write/replace.h"
#include "base/files/path.h"

static void discard_files(void *outputs)
{
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        output_discard((struct output *)outputs + i);
    free(outputs);
}

static enum output_name naming_of(const struct destination *destination, const char *path)
{
    return text_equal(path, destination->text) ? destination->naming : OUTPUT_DERIVED;
}

static bool may_write(const struct writer *writer, const char *path, enum output_name naming)
{
    return naming == OUTPUT_TYPED ||
           replace_check(path, writer->item->destination->options->overwrite, &writer->item->error);
}

/* As late as can be, so that a run which fails before its first frame loses nothing. */
static bool clear_earlier(struct writer *writer)
{
    return earlier_clear(&writer->earlier, writer->item, &writer->warnings, &writer->item->error);
}

static void commit(struct writer *writer, struct output *output)
{
    struct error *err = &writer->item->error;
    /* A file may have come while this one was drawn. */
    if (!err->kind && clear_earlier(writer) && may_write(writer, output->path, output->naming))
        output_commit(output, err);
    else
        output_discard(output);
}

static bool check_files(struct writer *writer)
{
    const struct destination *destination = writer->item->destination;
    struct item *item = writer->item;
    if (destination->sink)
        return may_write(writer, item->target.path, destination->naming);
    if (item->target.frames.after)
        return earlier_find(&writer->earlier, item, writer->listings, &writer->warnings, &item->error);
    struct arena arena = {0};
    bool ok = true;
    for (enum channel channel = 0; ok && channel < CHANNEL_COUNT; channel++) {
        const char *path = destination->encoding.kinds[channel] ? item_file(item, 0, channel, &arena) : NULL;
        ok = !path || may_write(writer, path, naming_of(destination, path));
    }
    arena_finish(&arena);
    return ok;
}

static bool has_its_points(const struct item *item)
{
    struct arena arena = {0};
    bool has = true;
    for (const struct dataset_file *file = dataset_files; has && file->name; file++)
        has = !file->has_points || !dataset_file_belongs(file, item) ||
              dataset_file_is_current(file, path_join(&arena, item->target.path, file->name), item);
    arena_finish(&arena);
    return has;
}

void writer_start(struct writer *writer)
{
    const struct destination *destination = writer->item->destination;
    const struct export_options *options = destination->options;
    struct item *item = writer->item;
    if (item->error.kind ||
        ((options->all_shots || options->all_variants) &&
         !destination_claim(writer->claimed, &item->target, item->source->given, &item->error)) ||
        !check_files(writer))
        return;
    writer->group_count = options->resume && has_its_points(item) ? 0 : points_group_count(item);
    if (writer->group_count)
        writer->groups = memory_zeroed(writer->group_count, sizeof *writer->groups);
    writer->skipped = item->done ? item->count : 0;
    if (!destination->sink || item->done)
        return;
    writer->sink = (struct sink){.path = item->target.path,
                                 .naming = destination->naming,
                                 .columns = options->columns,
                                 .labels = options->motion.kind == MOTION_VALUES ? &options->motion.vary : NULL,
                                 .drawing = motion_is_drawing(&options->motion) ? &item->drawing : NULL,
                                 .first = item->first,
                                 .frames = item->frames,
                                 .encoding = item_encode_options(item)};
    if (destination->sink->open(&writer->sink, &writer->warnings, &item->error) && options->worker.strict)
        warnings_refuse(&writer->warnings, ERROR_WARNING, &item->error);
}

void writer_add_part(struct writer *writer, size_t frame, const struct job_result *part)
{
    const struct destination *destination = writer->item->destination;
    struct error *err = &writer->item->error;
    struct strings notes = {0};
    enum channel channel = message_unpack_frame(part, &notes).channel;
    void **slot = map_slot(&writer->arriving, &frame, sizeof frame);
    *slot = *slot ? *slot : memory_zeroed(CHANNEL_COUNT, sizeof(struct output));
    struct output *output = (struct output *)*slot + channel;
    if (!err->kind && !output->path) {
        struct arena arena = {0};
        const char *path = item_file(writer->item, frame, channel, &arena);
        output_open(output, path, naming_of(destination, path), err);
        arena_finish(&arena);
    }
    bool written = !err->kind && output_write(output, part->data.data, part->data.size, err);
    for (size_t i = 0; written && output->final && i + 1 < notes.count; i += 2)
        output_attach_note(output, notes.items[i], notes.items[i + 1]);
    strings_finish(&notes);
}

static bool add_to_sink(struct writer *writer, const struct buffer *data)
{
    const struct sink_kind *kind = writer->item->destination->sink;
    struct size size = writer->item->frames.size;
    struct error *err = &writer->item->error;
    if (kind->wants_pixels && data->size != (size_t)size.width * (size_t)size.height * 4)
        return error_at(err, IN_FILE(writer->item->source->path), "the scene changed while it was being drawn");
    return kind->add(&writer->sink, data, err);
}

void writer_add_frame(struct writer *writer, size_t frame, const struct job_result *result)
{
    struct error *err = &writer->item->error;
    warnings_add_all(&writer->warnings, &result->warnings);
    if (!err->kind)
        *err = result->error;
    writer->received++;
    struct output *files = map_get(&writer->arriving, &frame, sizeof frame);
    /* Colour comes last, so a frame that has it has every channel. */
    for (size_t i = CHANNEL_COUNT; files && i-- > 0;)
        if (files[i].path)
            commit(writer, &files[i]);
    if (files)
        map_remove(&writer->arriving, &frame, sizeof frame);
    free(files);
    if (err->kind || (writer->sink.output.path && !add_to_sink(writer, &result->data)))
        return;
    struct frame_report report = message_unpack_frame(result, NULL);
    buffer_append(&writer->printed, result->info.data + sizeof report, result->info.size - sizeof report);
    if (report.skipped) {
        writer->skipped++;
        return;
    }
    writer->scale_varies |= writer->drawn++ && report.depth_scale != writer->last.depth_scale;
    writer->last = report;
}

void writer_add_points(struct writer *writer, size_t group, const struct job_result *result)
{
    if (!writer->item->error.kind)
        writer->item->error = result->error;
    writer->received++;
    if (writer->groups && result->data.size)
        buffer_append(&writer->groups[group], result->data.data, result->data.size);
}

/* Empties the groups into one array. */
static void take_points(struct writer *writer, struct buffer *all)
{
    for (size_t i = 0; writer->groups && i < writer->group_count; i++) {
        buffer_append(all, buffer_text(&writer->groups[i]), writer->groups[i].size);
        buffer_finish(&writer->groups[i]);
    }
    free(writer->groups);
    writer->groups = NULL;
}

static void write_dataset_files(struct writer *writer)
{
    struct item *item = writer->item;
    struct arena arena = {0};
    struct buffer all = {0};
    take_points(writer, &all);
    struct surface_points points = {(void *)all.data, all.size / sizeof *points.items};
    if (writer->group_count && !points.count && !item->error.kind) {
        warnings_note(&writer->warnings, WARNING_PART_LEFT_OUT, IN_FILE(item->source->path),
                      "for cameras alone, write --camera-format nerf",
                      "no view shows a surface, so there are no points to start training from");
        if (item->destination->options->worker.strict)
            warnings_refuse(&writer->warnings, ERROR_WARNING, &item->error);
    }
    for (const struct dataset_file *file = dataset_files; !item->error.kind && file->name; file++) {
        if (!file->write || !dataset_file_belongs(file, item) || (file->has_points && !writer->group_count))
            continue;
        struct buffer text = {0};
        dataset_file_write(file, item, points, &text);
        struct output output;
        if (output_open(&output, path_join(&arena, item->target.path, file->name), OUTPUT_DERIVED, &item->error))
            output_write(&output, text.data, text.size, &item->error);
        commit(writer, &output);
        buffer_finish(&text);
    }
    buffer_finish(&all);
    arena_finish(&arena);
}

void writer_end(struct writer *writer)
{
    const struct destination *destination = writer->item->destination;
    struct error *err = &writer->item->error;
    if (writer->sink.output.path) {
        writer->sink.incomplete = warnings_have_omission(&writer->warnings);
        destination->sink->close(&writer->sink, !err->kind, err);
        commit(writer, &writer->sink.output);
    }
    print_sort(&writer->printed);
    write_dataset_files(writer);
    if (!err->kind && clear_earlier(writer) && !destination->sink && writer->item->target.frames.after)
        earlier_check_unmixed(writer->item, err);
}

void writer_finish(struct writer *writer)
{
    if (writer->sink.output.path)
        writer->item->destination->sink->close(&writer->sink, false, &writer->item->error);
    output_discard(&writer->sink.output);
    map_finish(&writer->arriving, discard_files);
    earlier_finish(&writer->earlier);
    struct buffer unwritten = {0};
    take_points(writer, &unwritten);
    buffer_finish(&unwritten);
    buffer_finish(&writer->printed);
    warnings_finish(&writer->warnings);
}
