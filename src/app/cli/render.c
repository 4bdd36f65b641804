/* `render`, `turntable` and `animate`, which differ only in what moves. */
#include "app/cli/console.h"
#include "app/cli/export.h"

static const struct option_group options_render = {
    "Output", (const struct field[]){
                  {NULL, field_text, OPTION(export.output),
                   .flag = {"output", 'o', "FILE",
                            "a .png, .jpg, .webp, .exr or .npy file, DIR/, a template such as {name}-{variant}.jpg, or "
                            "- (NAME.png)"}},
                  {NULL, field_bool, OPTION(watch), .flag = {"watch", 0, NULL, "draw again whenever an input changes"}},
                  {NULL, vary_read, OPTION(export.motion.vary), .max = VARY_MAX_STEPS,
                   .flag = {"vary", 0, "NAME=FROM:TO:STEPS", "draw a frame for each value of a uniform"}},
                  {NULL, field_whole, OPTION(export.columns), .min = 1, .max = IMAGE_MAX_SIDE,
                   .flag = {"sheet", 0, "COLUMNS", "write those frames as one labelled grid"}},
                  {0},
              }};

static const struct option_group options_turntable = {
    "Turntable", (const struct field[]){
                     {NULL, field_whole, OPTION(export.motion.frames), .min = 1, .max = TIMELINE_MAX_FRAMES,
                      .flag = {"frames", 'n', "N", "frames in one ring (36; for a video, six seconds of them)"}},
                     {NULL, field_number, OPTION(export.motion.sweep), .min = -1e9, .max = 1e9,
                      .flag = {"sweep", 0, "DEG", "how far to turn; negative is the other way (360)"}},
                     {NULL, field_number, OPTION(export.motion.duration), .min = 1e-9, .max = FIELD_HUGE,
                      .flag = {"duration", 0, "SEC", "let the scene's clock run this far during the turn"}},
                     {NULL, option_ring, OPTION(export.motion.rings), .min = -FIELD_HUGE, .max = FIELD_HUGE,
                      .flag = {"elevation", 'e', "DEG", "raise the camera; repeat it for several rings"}},
                     {0},
                 }};

static const struct option_group options_animate = {
    "Animation", (const struct field[]){
                     {NULL, field_number, OPTION(export.motion.duration), .min = 1e-9, .max = FIELD_HUGE,
                      .flag = {"duration", 0, "SEC", "how long (as the shot says, or the length of a model's clip)"}},
                     {0},
                 }};

static const struct option_group options_sequence = {
    "Output", (const struct field[]){
                  {NULL, field_text, OPTION(export.output),
                   .flag = {"output", 'o', "FILE",
                            "DIR/, a %04d pattern, an .apng, .mp4, .webm, .gif or .webp file, a template such as "
                            "films/{name}.mp4, or - (NAME/)"}},
                  {NULL, field_whole, OPTION(export.columns), .min = 1, .max = IMAGE_MAX_SIDE,
                   .flag = {"sheet", 0, "COLUMNS", "write one sprite sheet"}},
                  {NULL, vary_read, OPTION(export.motion.vary),
                   .flag = {"vary", 0, "NAME=FROM:TO",
                            "take a uniform from one value in the first frame to another in the last"}},
                  {NULL, option_range, OPTION(export.range),
                   .flag = {"range", 0, "FIRST:LAST", "only these frames, counted from 0"}},
                  {0},
              }};

static enum status run(struct options *options)
{
    return export_run(options, &(struct warnings){0});
}

static enum status run_render(struct options *options)
{
    struct error err;
    if (options->export.motion.vary.count)
        options->export.motion.kind = MOTION_VALUES;
    if (options->export.motion.vary.count || !options->export.columns)
        return run(options);
    error_at(&err, NOWHERE, "`glshot render` takes --sheet only with --vary");
    error_hint(&err, "add --vary NAME=FROM:TO:STEPS; `turntable` and `animate` write sheets of frames");
    return console_fail(&err);
}

static void make_it_turn(struct options *options)
{
    options->export.motion = (struct motion){MOTION_TURNTABLE, .sweep = NAN};
}

static void let_time_run(struct options *options)
{
    options->export.motion.kind = MOTION_ANIMATION;
}

const struct command command_render = {
    "render", "SCENE...", "Draw a picture of each scene", 1, SIZE_MAX, {&options_render, EXPORT_GROUPS}, run_render,
};

const struct command command_turntable = {
    "turntable", "SCENE...",   "Draw one full turn, as frames or video",
    1,           SIZE_MAX,     {&options_turntable, &options_sequence, EXPORT_GROUPS},
    run,         make_it_turn,
};

const struct command command_animate = {
    "animate", "SCENE...",   "Let time run, as frames or video",
    1,         SIZE_MAX,     {&options_animate, &options_sequence, EXPORT_GROUPS},
    run,       let_time_run,
};
