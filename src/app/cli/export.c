#include "app/cli/export.h"

#include <unistd.h>

#include "app/cli/console.h"
#include "app/export/batch.h"
#include "app/export/write/transforms.h"
#include "app/files/access.h"
#include "app/files/watch.h"
#include "app/process/interrupt.h"
#include "base/system/machine.h"

struct run {
    const struct options *options;
    const struct sources *sources; /* those of other shards too */
    struct batch batch;
    bool listed; /* the JSON is {results}, not one result */
    enum status status;
    size_t drawn, skipped, failed, incomplete; /* items */
    uint64_t unmatched, matched;               /* optional patterns of --hide, by what some item did with each */
    double start, last_shown;
};

static void show_progress(void *user, const struct batch_progress *progress)
{
    enum { BAR = 24 };
    struct run *run = user;
    bool by_model = progress->sources > 1, terminal = isatty(STDERR_FILENO);
    size_t total = by_model ? progress->sources : progress->frames,
           done = by_model ? progress->sources_done : progress->frames_done,
           drawn = done - (by_model ? progress->sources_skipped : progress->frames_skipped);
    double now = machine_seconds(), partly = progress->under_way;
    partly /= by_model ? fmax((double)motion_frames(&run->options->export.motion), 1) : 1;
    bool lone = total < 2 && run->options->export.motion.kind == MOTION_STILL;
    if (!by_model && !done && partly == 0)
        run->start = run->last_shown = now;
    bool due = terminal ? now - run->last_shown >= 0.1 || done == 1 || done == total : now - run->last_shown >= 5;
    if (run->options->quiet || run->options->watch || (!done && partly == 0) || !due || (lone && done))
        return;
    run->last_shown = now;
    struct arena arena = {0};
    const char *unit = by_model ? (run->options->each.count ? "images" : "models") : "frames";
    double share = fmin(((double)done + partly) / (double)total, 1);
    double rate = ((double)(drawn ? drawn : done) + partly) / fmax(now - run->start, 1e-6);
    long left = lround((1 - share) * (double)total / rate);
    const char *count =
        lone ? text_format(&arena, "%.0f%% traced", 100 * share)
             : text_format(&arena, "%zu/%zu %s, %.*f %s/s", done, total, unit, rate < 0.1 ? 2 : 1, rate, unit);
    const char *figures = text_format(&arena, "%s, %ld:%02ld left", count, left / 60, left % 60);
    if (terminal)
        console_status(
            text_format(&arena, "[%-*.*s] %s", BAR, (int)(share * BAR), "########################", figures));
    else
        console_note("%s", figures);
    arena_finish(&arena);
}

/* A still's first file. */
static const char *output_of(const struct writer *writer, struct arena *arena)
{
    const struct item *item = writer->item;
    return item->destination->options->motion.kind == MOTION_STILL
               ? item_file(item, 0, channels_first(&item->destination->encoding), arena)
               : item->target.path;
}

static void describe_still(const struct writer *writer, json_t *entry, struct arena *arena)
{
    const struct destination *destination = writer->item->destination;
    const struct item *item = writer->item;
    json_t *files = json_object();
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (destination->encoding.kinds[channel])
            json_object_set_new(files, channel_names[channel], json_text(item_file(item, 0, channel, arena)));
    json_object_set_new(entry, "channels", files);
    if (!writer->drawn)
        return;
    json_t *camera = camera_to_json(&(struct sized_camera){writer->last.camera, item->frames.size});
    if (writer->last.depth_scale)
        json_object_set_new(camera, "depth_scale", json_real(writer->last.depth_scale));
    json_object_set_new(entry, "camera", camera);
}

static void describe_drawing(const struct drawing *drawing, json_t *entry)
{
    json_object_set_new(entry, "size", json_pack("[fff]", drawing->size[0], drawing->size[1], drawing->size[2]));
    if (*drawing->unit)
        json_object_set_new(entry, "unit", json_string(drawing->unit));
    if (drawing->pixels_per_unit)
        json_object_set_new(entry, "pixels_per_unit", json_real(drawing->pixels_per_unit));
}

static const char *renderer_of(const struct writer *writer)
{
    return writer->drawn ? writer->last.renderer : writer->item->texts[ITEM_RENDERER];
}

static json_t *describe(const struct writer *writer, struct arena *arena)
{
    const struct item *item = writer->item;
    const struct source *source = writer->item->source;
    json_t *entry = json_pack("{s:o}", "scene", json_text(source->path ? source->path : source->given));
    if (source->image)
        json_object_set_new(entry, "image", json_text(source->image));
    if (*item->texts[ITEM_SHOT])
        json_object_set_new(entry, "shot", json_text(item->texts[ITEM_SHOT]));
    if (*item->texts[ITEM_VARIANT])
        json_object_set_new(entry, "variant", json_text(item->texts[ITEM_VARIANT]));
    json_object_set_new(entry, "warnings", json_from_warnings(&writer->warnings));
    if (item->error.kind) {
        json_object_set_new(entry, "error", json_from_error(&item->error));
        return entry;
    }
    json_object_update_new(entry,
                           json_pack("{s:o, s:i, s:i, s:o, s:I, s:I}", "output", json_text(output_of(writer, arena)),
                                     "width", item->frames.size.width, "height", item->frames.size.height, "renderer",
                                     json_text(renderer_of(writer)), "drawn", (json_int_t)writer->drawn, "skipped",
                                     (json_int_t)writer->skipped));
    if (writer->item->destination->options->motion.kind == MOTION_STILL)
        describe_still(writer, entry, arena);
    else
        json_object_update_new(entry, json_pack("{s:I, s:I}", "frames", (json_int_t)item->timeline.count, "first",
                                                (json_int_t)item->first));
    double scale = item->depth_scale ? item->depth_scale : writer->scale_varies ? 0 : writer->last.depth_scale;
    if (scale)
        json_object_set_new(entry, "depth_scale", json_real(scale));
    if (motion_is_drawing(&item->destination->options->motion))
        describe_drawing(&item->drawing, entry);
    if (*item->texts[ITEM_IDS])
        json_object_set_new(entry, "ids", json_loads(item->texts[ITEM_IDS], 0, NULL));
    return entry;
}

static void show_success(const struct options *options, const struct writer *writer, struct arena *arena)
{
    const struct destination *destination = writer->item->destination;
    const struct item *item = writer->item;
    const char *output = output_of(writer, arena);
    bool still = options->export.motion.kind == MOTION_STILL;
    if (still && (options->export.worker.pool.verbose || options->watch)) {
        console_note("%s: %dx%d, drawn by %s", output, item->frames.size.width, item->frames.size.height,
                     renderer_of(writer));
    } else if (options->quiet || output_is_stdout(output)) {
        return;
    } else if (!still) {
        console_result("%s: %zu frame%s drawn%s", output, writer->drawn, text_plural(writer->drawn),
                       options->export.resume ? text_format(arena, ", %zu skipped", writer->skipped) : "");
    } else {
        for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
            if (destination->encoding.kinds[channel])
                console_result("%s", item_file(item, 0, channel, arena));
    }
}

/* Even when quiet, since they were asked for. Where there are several items, each line says whose it is. */
static void show_pixels(const struct run *run, const struct writer *writer, json_t *entry, struct arena *arena)
{
    const struct export_options *options = &run->options->export;
    const struct printed_pixel *pixels = (const void *)writer->printed.data;
    bool several = run->sources->many || options->all_shots || options->all_variants,
         still = options->motion.kind == MOTION_STILL;
    json_t *list = json_array();
    for (size_t i = 0; i < writer->printed.size / sizeof *pixels; i++) {
        struct buffer line = {0};
        if (several)
            buffer_printf(&line, "%s: ", output_of(writer, arena));
        if (!still)
            buffer_printf(&line, "frame %zu: ", pixels[i].frame);
        print_describe(&pixels[i], &line);
        console_result("%s", buffer_text(&line));
        buffer_finish(&line);
        if (entry)
            json_array_append_new(list, print_to_json(&pixels[i], !still));
    }
    json_object_set_new(entry, "pixels", list);
}

/* With --each, a scene may fail for only some of the images. */
static enum status show_failure(const struct item *item)
{
    struct error err = item->error;
    if (item->source->image && !text_equal(err.file, item->source->image))
        error_add_detail(&err, "for %s", item->source->image);
    return console_fail(&err);
}

static void report(void *user, const struct writer *writer)
{
    struct run *run = user;
    const struct error *err = &writer->item->error;
    struct arena arena = {0};
    console_warn(&writer->warnings);
    if (err->kind)
        run->status = status_worse(run->status, show_failure(writer->item));
    else
        show_success(run->options, writer, &arena);
    run->unmatched |= err->kind ? 0 : writer->item->unmatched;
    run->matched |= err->kind ? 0 : ~writer->item->unmatched;
    ++*(err->kind ? &run->failed : writer->drawn ? &run->drawn : &run->skipped);
    json_t *entry = run->options->json && (run->listed || !err->kind) ? describe(writer, &arena) : NULL;
    if (!err->kind && run->options->export.print.count)
        show_pixels(run, writer, entry, &arena);
    enum status status = err->kind ? STATUS_DONE : console_judge(&writer->warnings, entry);
    run->incomplete += status != STATUS_DONE;
    run->status = status_worse(run->status, status);
    if (entry)
        (run->listed ? console_json_add_result : console_json)(entry);
    arena_finish(&arena);
}

/* Those that are known without loading a scene. */
static void note_inputs(const struct run *run)
{
    access_forget();
    access_note_inputs(&run->options->named);
    for (const struct source *source = run->sources->items; source < run->sources->items + run->sources->count;
         source++)
        if (source->path)
            access_note_input(source->image ? source->image : source->path);
}

/* Of many models, only some need have what --hide names. An item has a bit for each such pattern. */
static void make_patterns_optional(struct entries *patterns, struct arena *arena)
{
    *patterns = entries_copy(patterns, arena);
    for (size_t i = 0; i < patterns->count && i < 64; i++)
        ((struct entry *)patterns->items)[i].is_optional = true;
}

/* A shard cannot tell what the others' models have. */
static void refuse_unmatched(struct run *run)
{
    uint64_t unmatched = run->unmatched & ~run->matched;
    if (!unmatched || run->batch.count < run->sources->count || interrupt_pending())
        return;
    struct error err;
    error_fill(&err, ERROR_INPUT, NOWHERE, "none of the models has a node `%.200s` to hide",
               run->options->export.view.hide.items[__builtin_ctzll(unmatched)].name);
    error_fill_hint(&err, "`glshot info` lists every name; correct the pattern, and draw the pictures again");
    run->status = status_worse(run->status, console_fail(&err));
}

static void draw(struct run *run)
{
    run->status = STATUS_DONE;
    run->unmatched = run->matched = 0;
    run->incomplete = 0;
    run->start = run->last_shown = machine_seconds();
    note_inputs(run);
    batch_run(&run->batch);
    if (run->listed)
        console_json_end_results();
    refuse_unmatched(run);
    if (run->batch.count > 1 && !run->options->watch && (run->failed || run->skipped) && !interrupt_pending())
        console_note("%zu drawn, %zu skipped, %zu failed", run->drawn, run->skipped, run->failed);
    if (run->incomplete && !interrupt_pending())
        console_note("%zu output%s incomplete; fix what is named above, or give --allow-incomplete", run->incomplete,
                     run->incomplete == 1 ? " is" : "s are");
}

static void draw_for_ever(struct run *run)
{
    struct watch watch = {0};
    while (!interrupt_pending()) {
        struct strings inputs = {0};
        watch_begin(&watch);
        run->batch.inputs = &inputs;
        draw(run);
        run->batch.inputs = NULL;
        for (size_t i = 0; i < run->batch.count; i++)
            if (run->batch.sources[i].path)
                strings_add(&inputs, run->batch.sources[i].path);
        for (size_t i = 0; i < inputs.count; i++)
            watch_add(&watch, inputs.items[i]);
        strings_finish(&inputs);
        console_note("watching for changes; Ctrl-C stops");
        watch_wait(&watch);
        console_forget_warnings();
    }
    watch_finish(&watch);
}

static enum status run_batch(const struct options *options, const struct sources *sources,
                             const struct destination *destination)
{
    const struct export_options *wanted = &options->export;
    enum motion_kind kind = wanted->motion.kind;
    size_t first = 0, count = sources->count;
    if (sources->many || kind == MOTION_STILL)
        shard_narrow(wanted->shard, &first, &count);
    struct run run = {options,
                      sources,
                      {destination, sources->items + first, count, NULL, console_warn, show_progress, report, &run},
                      sources->many || wanted->all_shots || wanted->all_variants || kind == MOTION_STILL ||
                          kind == MOTION_VIEWS};
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= run.batch.sources[i].path != NULL;
    (options->watch && any ? draw_for_ever : draw)(&run);
    return run.status;
}

static bool check_choices(const struct export_options *options, struct error *err)
{
    if (options->all_shots && options->shot)
        return error_at(err, NOWHERE, "give --shot or --all-shots, not both");
    return !options->all_variants || !options->view.variant ||
           error_at(err, NOWHERE, "give --variant or --all-variants, not both");
}

static bool check_print(const struct export_options *options, const struct destination *destination, struct error *err)
{
    if (!options->print.count || !output_is_stdout(destination->text) || file_same(destination->text, "/dev/null"))
        return true;
    error_at(err, NOWHERE, "--print and the image cannot both go to standard output");
    return error_hint(err, "write the image to a file of its own, or to /dev/null");
}

static bool multiply_sources(const struct options *options, struct sources *sources, struct error *err)
{
    const struct entry *each = options->each.items;
    if (options->each.count > 1)
        return error_at(err, NOWHERE, "--each takes one sampler, and is given %zu", options->each.count);
    return !options->each.count ||
           sources_multiply(sources, each->name, each->text, options->export.view.textures, err);
}

enum status export_run(struct options *options, struct warnings *warnings)
{
    struct export_options *wanted = &options->export;
    if (options->files_from)
        strings_add(&options->named, text_equal(options->files_from, "-") ? "/dev/stdin" : options->files_from);
    if (options->cameras)
        strings_add(&options->named, options->cameras);
    struct sources sources = {0};
    struct destination destination;
    struct error err;
    bool ok = check_choices(wanted, &err) && sources_gather(&sources, &options->arguments, options->files_from, &err) &&
              multiply_sources(options, &sources, &err) &&
              destination_plan(&destination, wanted, &sources, &options->arena, warnings, &err) &&
              console_check_output(destination.text, false, &err) && check_print(wanted, &destination, &err) &&
              (!wanted->worker.strict || warnings_refuse(warnings, ERROR_WARNING, &err));
    if (ok && sources.count > 1)
        make_patterns_optional(&wanted->view.hide, &options->arena);
    wanted->motion.played = ok && (destination.sink == &sink_video || destination.sink == &sink_apng);
    console_warn(warnings);
    warnings_finish(warnings);
    enum status status = ok ? run_batch(options, &sources, &destination) : console_fail(&err);
    sources_finish(&sources);
    return status;
}
