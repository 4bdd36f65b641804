#include "app/cli/options.h"

#include <string.h>

#include "api/driver_options.h"
#include "app/export/write/sink.h"
#include "app/files/pipes.h"
#include "base/files/path.h"

enum { MOST_JOBS = 1024, MOST_SHARDS = 1000000 };

/* Two whole numbers from 0 to `most`, with a separator between them. */
static bool read_pair(struct reader *reader, const struct node *node, char separator, double most, double out[2])
{
    char *first = arena_strdup(reader->arena, node->text), *second = strchr(first, separator);
    if (second)
        *second++ = '\0';
    return second && text_to_number(first, &out[0]) && text_to_number(second, &out[1]) && out[0] >= 0 &&
           out[0] <= out[1] && out[1] <= most && out[0] == floor(out[0]) && out[1] == floor(out[1]);
}

bool option_shard(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    double pair[2];
    if (!read_pair(reader, node, '/', MOST_SHARDS, pair) || pair[0] < 1)
        return reader_expected(reader, node, "I/N with I from 1 to N, such as 2/4");
    *(struct shard *)out = (struct shard){(int)pair[0], (int)pair[1]};
    return true;
}

bool option_range(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    double pair[2];
    if (!read_pair(reader, node, ':', TIMELINE_MAX_FRAMES, pair))
        return reader_expected(reader, node, "FIRST:LAST, counted from 0 and in order, such as 0:99");
    *(struct frame_range *)out = (struct frame_range){true, (size_t)pair[0], (size_t)pair[1]};
    return true;
}

bool option_ring(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct elevations *rings = out;
    if (rings->count == TIMELINE_MAX_RINGS)
        return error_at(reader->err, NOWHERE, "more elevations than the limit of %d", TIMELINE_MAX_RINGS);
    return field_number(reader, field, node, &rings->items[rings->count++]);
}

bool option_list(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)reader, (void)field;
    strings_add(out, node->text);
    return true;
}

static bool read_timeout(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct pool_options *pool = out;
    pool->timeout_renews = false;
    return field_number(reader, field, node, &pool->timeout);
}

static bool read_allowed(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    if (file_is_folder(node->text) || file_exists(node->text))
        return option_list(reader, field, node, out);
    return reader_expected(reader, node, "a folder or a file that exists");
}

static bool read_channels(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    return channels_parse(node->text, out, reader->arena, reader->err);
}

static bool read_format(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    const char *name = text_format(reader->arena, "{name}.%s", node->text);
    if (!codec_for_path(name) && path_has_extension(name, VIDEO_EXTENSIONS)) {
        error_at(reader->err, NOWHERE, "--format is for single pictures, and `%s` is video", node->text);
        return error_hint(reader->err, "give `turntable` or `animate` the videos' names, as in -o 'DIR/%s'", name);
    }
    return channels_parse_kind(node->text, (const struct codec **)out, reader->arena, reader->err);
}

const struct option_group options_common = {
    "General",
    (const struct field[]){
        {NULL, field_bool, OPTION(json), .flag = {"json", 0, NULL, "print the result as JSON"}},
        {NULL, field_bool, OPTION(export.worker.strict), .flag = {"strict", 0, NULL, "treat warnings as errors"}},
        {NULL, field_bool, OPTION(quiet), .flag = {"quiet", 'q', NULL, "print only failures, and the totals of tests"}},
        {NULL, field_bool, OPTION(export.worker.pool.verbose),
         .flag = {"verbose", 'v', NULL, "say more, and show what drivers and importers print"}},
        {NULL, field_bool, OPTION(help), .flag = {"help", 'h', NULL, "show this help"}},
        {NULL, field_bool, OPTION(version), .flag = {"version", 0, NULL, "show the version"}},
        {0},
    }};

const struct option_group options_drawing = {
    "Drawing",
    (const struct field[]){
        {NULL, field_choice, OPTION(export.worker.choice.backend), .choices = BACKEND_CHOICES,
         .flag = {"backend", 0, BACKEND_CHOICES, "where the context comes from (auto)"}},
        {NULL, field_device, OPTION(export.worker.choice.device),
         .flag = {"device", 0, "auto|gpu|software|N", "what draws (auto, which prefers a GPU; under test, software)"}},
        {NULL, field_whole, OPTION(export.worker.pool.jobs), .min = 1, .max = MOST_JOBS,
         .flag = {"jobs", 'j', "N", "worker processes (one for each allowed core)"}},
        {NULL, read_timeout, OPTION(export.worker.pool), .min = 0, .max = 1e6,
         .flag = {"timeout", 0, "SEC", "give up on a picture after this long; 0 is never (0; under test, 60)"}},
        {NULL, read_allowed, OPTION(export.worker.reach.folders),
         .flag = {"allow-read", 0, "DIR",
                  "let scenes, shaders and models name files under this folder; may be repeated"}},
        {NULL, field_bool, OPTION(export.worker.allow_incomplete),
         .flag = {"allow-incomplete", 0, NULL, "take a picture that lacks something as good"}},
        {0},
    }};

static const struct option_heading view_headings[] = {
    {"time", "Time"},
    {"samples", "Anti-aliasing and speed"},
    {"background", "Background and light"},
    {"color", "Models"},
    {"set", "Shaders"},
    {0},
};

const struct option_group options_view = {"View", view_fields, offsetof(struct options, export.view),
                                          offsetof(struct options, export.view.given), view_headings};

const struct option_group options_batch = {
    "Batch",
    (const struct field[]){
        {NULL, field_text, OPTION(files_from),
         .flag = {"files-from", 0, "FILE", "more scenes or folders, one a line; - is standard input"}},
        {NULL, field_names, OPTION(each),
         .flag = {"each", 0, "NAME=DIR", "draw once for each image or video in the folder, fed to that sampler"}},
        {NULL, field_text, OPTION(export.shot), .flag = {"shot", 0, "NAME", "start from this shot's settings"}},
        {NULL, field_bool, OPTION(export.all_shots), .flag = {"all-shots", 0, NULL, "draw each of a scene's shots"}},
        {NULL, field_bool, OPTION(export.all_variants),
         .flag = {"all-variants", 0, NULL, "draw each of a model's material variants"}},
        {NULL, option_shard, OPTION(export.shard),
         .flag = {"shard", 0, "I/N", "only share I of N, from 1: of the scenes, or of one scene's frames"}},
        {NULL, field_bool, OPTION(export.resume),
         .flag = {"resume", 0, NULL, "skip what is already made from the same inputs and settings"}},
        {NULL, field_bool, OPTION(export.overwrite),
         .flag = {"overwrite", 0, NULL, "let a name that glshot chose replace a file that it did not write"}},
        {0},
    }};

const struct option_group options_encoding = {
    "Encoding",
    (const struct field[]){
        {NULL, read_channels, OPTION(export.encoding),
         .flag = {"channels", 0, "LIST", "of color, depth, normal, albedo, mask and id; a kind as in depth:npy"}},
        {NULL, read_format, OPTION(export.encoding.format),
         .flag = {"format", 0, ENCODE_NAMES, "the kind of colour file, for a folder or a pipe (png)"}},
        {NULL, field_whole, OPTION(export.encoding.quality), .min = 1, .max = QUALITY_BEST,
         .flag = {"quality", 0, "N", "of lossy kinds, from 1 to 100; WebP at 100 is lossless (90)"}},
        {NULL, field_choice, OPTION(export.encoding.wide), .choices = "8|16",
         .flag = {"bits", 0, "8|16", "for each value of a PNG's colours (8)"}},
        {NULL, field_choice, OPTION(export.encoding.compression), .choices = "fast|small",
         .flag = {"compression", 0, "fast|small", "how hard files are packed (fast)"}},
        {NULL, print_read_place, OPTION(export.print),
         .flag = {"print", 0, "X,Y", "also print this pixel's floats, counted from the top left; may be repeated"}},
        {0},
    }};

const struct option_group options_tolerance = {"Tolerance", tolerance_fields, offsetof(struct options, tolerance),
                                               offsetof(struct options, tolerance.given)};

static bool read_distance(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    double *distance = arena_zeroed(reader->arena, 1, sizeof *distance);
    *(const double **)out = distance;
    return field_number(reader, field, node, distance);
}

const struct option_group options_distance = {
    "Models", (const struct field[]){
                  {NULL, read_distance, OPTION(distance), .min = 0, .max = MAX_COORDINATE,
                   .flag = {"tolerance", 0, "DISTANCE",
                            "how far two surfaces may be apart, in the old model's units (rounding)"}},
                  {0},
              }};

void options_init(struct options *options)
{
    *options = (struct options){.export.worker.choice = {.device = GPU_DEVICE_AUTO, .set_options = driver_options_set},
                                .export.worker.reach = {.typed = &options->named, .read = pipes_read}};
}

void options_finish(struct options *options)
{
    strings_finish(&options->arguments);
    strings_finish(&options->named);
    strings_finish(&options->export.worker.reach.folders);
    strings_finish(&options->filters);
    strings_finish(&options->only);
    warnings_finish(&options->repeats);
    arena_finish(&options->arena);
}
