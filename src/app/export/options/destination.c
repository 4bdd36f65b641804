#include "app/export/options/destination.h"

#include <string.h>

#include "app/files/catalogue.h"
#include "base/files/path.h"

static bool plan_still(struct destination *destination, const struct codec **named, struct error *err)
{
    const char *text = destination->text;
    *named = destination->is_folder ? NULL : codec_for_path(text);
    if (destination->is_folder || *named || !*path_extension(text))
        return true;
    error_at(err, IN_FILE(text), "`render` writes PNG, JPEG, WebP, EXR and NPY files, not %s", path_extension(text));
    return error_hint(err, "end the name in one of " ENCODE_EXTENSIONS
                           ", or in a slash for a folder; `turntable` and `animate` write video");
}

static bool plan_views(struct destination *destination, struct error *err)
{
    const char *text = destination->text;
    if (!destination->is_folder &&
        (text_equal(text, OUTPUT_STDOUT) || path_has_extension(text, ENCODE_EXTENSIONS " .apng " VIDEO_EXTENSIONS))) {
        error_at(err, NOWHERE, "`views` writes a folder for each scene, so -o must be DIR/, not `%s`", text);
        return error_hint(err, "for one picture of all the views, add --sheet COLUMNS");
    }
    destination->is_folder = true;
    return true;
}

static bool plan_sequence(struct destination *destination, const struct codec **named, struct arena *arena,
                          struct error *err)
{
    const char *text = destination->text;
    if (!destination->is_folder && !pattern_parse(arena, text, &destination->pattern, err))
        return false;
    bool numbered = destination->pattern.after, is_stdout = !*path_extension(text) && output_is_stdout(text);
    if (destination->options->columns) {
        destination->sink = &sink_sheet;
        *named = &codec_png;
        return is_stdout || destination->is_folder || (path_has_extension(text, ".png") && !numbered) ||
               error_at(err, NOWHERE, "--sheet writes one PNG, so -o must be FILE.png, DIR/ or -, not `%s`%s", text,
                        numbered ? ", where %d stands for a frame's number" : "");
    }
    if (is_stdout) {
        destination->sink = &sink_stream;
    } else if (numbered && codec_for_path(text)) {
        *named = codec_for_path(text);
    } else if (!numbered && (destination->is_folder || !*path_extension(text))) {
        destination->is_folder = true;
    } else if (!numbered && path_has_extension(text, ".apng " VIDEO_EXTENSIONS)) {
        destination->sink = path_has_extension(text, ".apng") ? &sink_apng : &sink_video;
        if (destination->options->encoding.format)
            return error_at(err, NOWHERE, "--format picks the kind of frames, but `%s` is a video", text);
        *named = &codec_png;
    } else if (numbered && path_has_extension(text, ".apng " VIDEO_EXTENSIONS)) {
        error_at(err, NOWHERE, "`%s` cannot hold a sequence: %%d in it stands for a frame's number, and %s is one file",
                 text, path_extension(text));
        return error_hint(err, "choose a name with no %%d or %%04d in it, or end it in .png for numbered frames");
    } else {
        error_at(err, NOWHERE, "`%s` cannot hold a sequence", text);
        return error_hint(
            err, "give DIR/, a pattern such as frames/%%04d.png, a file ending in one of .apng " VIDEO_EXTENSIONS
                 ", or FILE.png with --sheet COLUMNS");
    }
    return true;
}

static bool check_files_for_each(const struct destination *destination, struct error *err)
{
    const struct export_options *options = destination->options;
    const struct encoding *encoding = &destination->encoding;
    bool stream = destination->is_stream, joined = destination->sink && destination->sink != &sink_stream;
    const char *flag = NULL;
    if ((joined && encoding->wanted != CHANNEL_BIT(CHANNEL_COLOR)) ||
        (stream && __builtin_popcount(encoding->wanted) > 1))
        flag = "--channels";
    else if (options->resume && stream)
        flag = "--resume";
    else if (options->shard.count && destination->sink && !destination->many)
        flag = "--shard";
    if (!flag)
        return true;
    error_at(err, NOWHERE, "%s needs a file for each frame", flag);
    return error_hint(err, "write to DIR/, and join the frames afterwards");
}

static bool check_apart(const struct destination *destination, const struct sources *sources, struct error *err)
{
    const struct export_options *options = destination->options;
    const char *text = destination->text;
    if (!destination->is_folder && sources->count > 1 && !pattern_has_fields(text)) {
        error_at(err, NOWHERE, "%zu scenes cannot all go to `%s`", sources->count, text);
        return error_hint(err, "give a folder, with a slash at its end: -o DIR/; or put {name} in the name");
    }
    bool shots = options->all_shots && !pattern_has_field(text, PATTERN_SHOT);
    if (!destination->is_folder && (shots || (options->all_variants && !pattern_has_field(text, PATTERN_VARIANT)))) {
        const char *word = shots ? "shot" : "variant";
        error_at(err, NOWHERE, "with --all-%ss, the pictures cannot all go to `%s`", word, text);
        return error_hint(err, "give a folder, with a slash at its end: -o DIR/; or put {%s} in the name", word);
    }
    struct map claimed = {0};
    bool ok = true;
    for (const struct source *source = sources->items; ok && source < sources->items + sources->count; source++) {
        if (!source->path || catalogue_is_unread_model(source->path))
            continue;
        struct arena arena = {0};
        struct target target = destination_target(destination, source, NULL, NULL, &arena);
        ok = destination_claim(&claimed, &target, source->given, err);
        arena_finish(&arena);
    }
    map_finish(&claimed, NULL);
    return ok;
}

static void note_unused_flags(struct destination *destination, struct warnings *warnings)
{
    struct encoding *encoding = &destination->encoding;
    bool lossy = destination->sink == &sink_video && !path_has_extension(destination->text, ".gif"), wide = false;
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        lossy |= encoding->kinds[i] && encoding->kinds[i]->lossy;
        wide |= encoding->kinds[i] == &codec_png && !(destination->sink && destination->sink->wants_pixels);
    }
    if (encoding->quality && !lossy)
        warnings_note(warnings, WARNING_SETTING_UNUSED, NOWHERE, "it is for JPEG, WebP, MP4 and WebM",
                      "--quality changes nothing here");
    if (encoding->wide && !wide)
        warnings_note(warnings, WARNING_SETTING_UNUSED, NOWHERE, "it is for PNG stills and frames, and APNG",
                      "--bits 16 changes nothing here");
    encoding->wide &= wide;
}

bool destination_plan(struct destination *destination, const struct export_options *options,
                      const struct sources *sources, struct arena *arena, struct warnings *warnings, struct error *err)
{
    const char *text = options->output ? options->output : "";
    *destination = (struct destination){.options = options,
                                        .text = text,
                                        .pattern = {text},
                                        .is_folder = !*text || text_ends_with(text, "/") || file_is_folder(text),
                                        .many = sources->many,
                                        .encoding = options->encoding};
    const struct codec *named = NULL;
    enum motion_kind kind = options->motion.kind;
    bool dataset = motion_is_dataset(&options->motion);
    if (!(kind == MOTION_STILL ? plan_still(destination, &named, err)
          : dataset            ? plan_views(destination, err)
                               : plan_sequence(destination, &named, arena, err)))
        return false;
    destination->is_stream = !destination->is_folder && (output_is_stdout(text) || file_is_special(text));
    bool typed = !destination->is_folder && !destination->pattern.after && !pattern_has_fields(text);
    destination->naming = typed ? OUTPUT_TYPED : OUTPUT_DERIVED;
    struct encoding *encoding = &destination->encoding;
    if (!(dataset ? dataset_settle_channels(options->camera_format, encoding, arena, err)
                  : channels_settle(encoding, named, arena, err)) ||
        !check_files_for_each(destination, err))
        return false;
    note_unused_flags(destination, warnings);
    return check_apart(destination, sources, err);
}

/* What is added to a folder's name so that each item has its own: the fields that it lacks. */
static const char *complete_folder(const struct destination *destination, const struct source *source, bool variant,
                                   struct arena *arena)
{
    const struct export_options *options = destination->options;
    const char *text = destination->text;
    bool one_file = options->motion.kind == MOTION_STILL || destination->sink,
         named = pattern_has_field(text, PATTERN_NAME);
    bool shots = options->all_shots && !pattern_has_field(text, PATTERN_SHOT),
         variants = options->all_variants && variant && !pattern_has_field(text, PATTERN_VARIANT);
    bool needs_name = !named && (destination->many || !*text || options->motion.kind == MOTION_VIEWS);
    if (!one_file && !needs_name && !shots && !variants)
        return text;
    bool needs_dir = source->found && !named && !pattern_has_field(text, PATTERN_DIR);
    return path_join(arena, text,
                     text_format(arena, "%s{name}%s%s%s", needs_dir ? "{dir}/" : "", shots ? "-{shot}" : "",
                                 variants ? "-{variant}" : "", one_file ? "" : "/"));
}

static const char *colour_extension(const struct destination *destination, struct arena *arena)
{
    const struct codec *kind = destination->encoding.kinds[CHANNEL_COLOR];
    return codec_extension(arena, kind ? kind : &codec_png);
}

struct target destination_target(const struct destination *destination, const struct source *source, const char *shot,
                                 const char *variant, struct arena *arena)
{
    const char *named = source->image ? source->image : source->path;
    const char *extension = path_extension(named), *text = destination->text;
    const char *const values[PATTERN_FIELDS] = {source->folder, path_without_extension(arena, path_name(named)),
                                                extension + (*extension != '\0'), shot ? shot : DEFAULT_SHOT,
                                                variant ? variant : "default"};
    bool still = destination->options->motion.kind == MOTION_STILL;
    if (destination->is_folder)
        text = complete_folder(destination, source, variant != NULL, arena);
    if (destination->is_folder ? still || destination->sink
                               : still && pattern_has_fields(text) && !*path_extension(text))
        text = text_format(arena, "%s%s", text, colour_extension(destination, arena));
    struct target target = {pattern_fill(arena, text, values)};
    const struct numbered *pattern = &destination->pattern;
    if (pattern->after)
        target.frames = (struct numbered){pattern_fill(arena, pattern->before, values),
                                          pattern_fill(arena, pattern->after, values), pattern->digits};
    else if (!still && !destination->sink)
        target.frames = (struct numbered){path_join(arena, target.path, ""), colour_extension(destination, arena), 4};
    return target;
}

bool destination_claim(struct map *claimed, const struct target *target, const char *owner, struct error *err)
{
    void **other = map_slot(claimed, target->path, strlen(target->path));
    if (*other) {
        error_at(err, IN_FILE(target->path), "both %s and %s would be written here", (const char *)*other, owner);
        return error_hint(err, "keep them apart with {dir} or {ext} in the output, as in -o 'out/{dir}/{name}-{ext}/'");
    }
    *other = (void *)owner;
    return true;
}
