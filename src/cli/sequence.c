/* `turntable` and `animate`, which differ only in what moves. */
#include <unistd.h>

#include "base/machine.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/console.h"
#include "scene/catalogue.h"

struct run {
    bool quiet, terminal;
    double start, last_shown;
    struct warnings warnings;
};

static void warn(void *user, const struct warnings *warnings)
{
    warnings_add_all(&((struct run *)user)->warnings, warnings);
    console_warn(warnings);
}

static void show_progress(void *user, const struct sequence *sequence)
{
    enum { BAR = 24 };
    struct run *run = user;
    size_t done = sequence->drawn + sequence->skipped;
    double now = machine_seconds();
    if (!done)
        run->start = run->last_shown = now;
    bool due = run->terminal ? now - run->last_shown >= 0.1 || done == 1 || done == sequence->count
                             : now - run->last_shown >= 5;
    if (run->quiet || !sequence->count || !sequence->drawn || !due)
        return;
    run->last_shown = now;
    struct arena arena = {0};
    double rate = (double)sequence->drawn / fmax(now - run->start, 1e-6);
    long left = lround((double)(sequence->count - done) / rate);
    const char *figures = text_format(&arena, "%zu/%zu frames, %.1f frames/s, %ld:%02ld left", done, sequence->count,
                                      rate, left / 60, left % 60);
    if (run->terminal)
        console_status(text_format(&arena, "[%-*.*s] %s", BAR, (int)(done * BAR / sequence->count),
                                   "########################", figures));
    else
        console_note("%s", figures);
    arena_finish(&arena);
}

static void show_result(struct options *options, const struct run *run)
{
    const struct sequence *sequence = &options->sequence;
    const char *skipped = sequence->resume ? text_format(&options->arena, ", %zu skipped", sequence->skipped) : "";
    if (!options->quiet && !text_equal(sequence->output, OUTPUT_STDOUT))
        console_result("%s: %zu frame%s drawn%s", sequence->output, sequence->drawn, text_plural(sequence->drawn),
                       skipped);
    console_json(json_pack("{s:o, s:o, s:i, s:i, s:I, s:I, s:I, s:I, s:o}", "scene", json_text(sequence->scene),
                           "output", json_text(sequence->output), "width", sequence->size.width, "height",
                           sequence->size.height, "frames", (json_int_t)sequence->total, "first",
                           (json_int_t)sequence->first, "drawn", (json_int_t)sequence->drawn, "skipped",
                           (json_int_t)sequence->skipped, "warnings", json_from_warnings(&run->warnings)));
}

static enum status export(struct options *options) {
    struct arena *arena = &options->arena; struct sequence *sequence = &options->sequence;
    struct run run = {.quiet = options->quiet, .terminal = isatty(STDERR_FILENO)};
    struct error err = {0};
    sequence->scene = catalogue_locate(arena, options->arguments.items[0], &err);
    if (!sequence->scene) return console_fail(&err);
    const char *name = path_without_extension(arena, path_name(sequence->scene));
    sequence->output = options->output ? options->output
                                       : text_format(arena, "%s%s", name, sequence->columns ? ".png" : "/");
    sequence->shard = options->shard;
    sequence->warn = warn;
    sequence->progress = show_progress;
    sequence->user = &run;
    bool ok = (!text_equal(sequence->output, OUTPUT_STDOUT) || console_check_stdout(&err)) &&
              sequence_export(sequence, &options->export, &err);
    if (ok) show_result(options, &run);
    warnings_finish(&run.warnings);
    return ok ? STATUS_DONE : console_fail(&err);
}

static void make_it_turn(struct options *options)
{
    options->sequence.motion.turntable = true;
}

const struct command command_turntable = {
    "turntable",
    "SCENE",
    "Draw one full turn, as frames or video",
    1,
    1,
    {&options_turntable, &options_sequence, &options_view, &options_export, &options_drawing, &options_general},
    export,
    make_it_turn,
};

const struct command command_animate = {
    "animate",
    "SCENE",
    "Let time run, as frames or video",
    1,
    1,
    {&options_animate, &options_sequence, &options_view, &options_export, &options_drawing, &options_general},
    export,
};
