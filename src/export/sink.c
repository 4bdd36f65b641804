#include "export/sink.h"

#include "base/file.h"
#include "base/path.h"

static bool open_nothing(struct sink *sink, struct warnings *warnings, struct error *err)
{
    (void)sink, (void)warnings, (void)err;
    return true;
}

static bool close_nothing(struct sink *sink, bool keep, struct error *err)
{
    (void)sink, (void)err;
    return keep;
}

static bool add_file(struct sink *sink, size_t frame, const struct buffer *png, struct error *err)
{
    struct arena arena = {0};
    bool ok = output_save(pattern_name(&arena, &sink->pattern, frame), OUTPUT_REPLACE_LINK, png->data, png->size, err);
    arena_finish(&arena);
    return ok;
}

static bool open_one(struct sink *sink, struct warnings *warnings, struct error *err)
{
    (void)warnings;
    sink->apng = (struct apng){.frame_count = (uint32_t)sink->footage.count, .fps = sink->footage.fps};
    return output_open(&sink->output, sink->path, OUTPUT_FOLLOW_LINK, err);
}

static bool flush(struct sink *sink, struct error *err)
{
    bool ok = output_write(&sink->output, sink->pending.data, sink->pending.size, err);
    buffer_truncate(&sink->pending, 0);
    return ok;
}

static bool close_one(struct sink *sink, bool keep, struct error *err)
{
    encoder_destroy(sink->encoder);
    image_finish(&sink->strip);
    buffer_finish(&sink->pending);
    if (!keep)
        output_discard(&sink->output);
    return keep && output_commit(&sink->output, err);
}

static bool add_to_stream(struct sink *sink, size_t frame, const struct buffer *png, struct error *err)
{
    (void)frame;
    return output_write(&sink->output, png->data, png->size, err);
}

static bool add_to_apng(struct sink *sink, size_t frame, const struct buffer *png, struct error *err)
{
    (void)frame;
    apng_add(&sink->apng, png, &sink->pending);
    return flush(sink, err);
}

/* A sheet is encoded one row of frames at a time. */
static bool open_sheet(struct sink *sink, struct warnings *warnings, struct error *err)
{
    const struct footage *footage = &sink->footage;
    int64_t width = (int64_t)footage->size.width * sink->columns;
    int64_t height = footage->size.height * (((int64_t)footage->count + sink->columns - 1) / sink->columns);
    if (!image_check_size(width, height, err))
        return error_hint(err, "give the sheet other columns, fewer frames or a lower resolution");
    if (!image_resize(&sink->strip, width, footage->size.height, err))
        return false;
    if (!open_one(sink, warnings, err)) {
        image_finish(&sink->strip);
        return false;
    }
    sink->encoder =
        encoder_create(&(struct image){(int)width, (int)height, footage->opaque}, &sink->encoding, &sink->pending);
    return true;
}

static bool add_to_sheet(struct sink *sink, size_t frame, const struct buffer *pixels, struct error *err)
{
    (void)frame;
    struct size size = sink->footage.size;
    int column = (int)(sink->added++ % (size_t)sink->columns), used = (column + 1) * size.width;
    image_paste(&sink->strip, &(struct image){size.width, size.height, .pixels = (uint8_t *)pixels->data},
                column * size.width, 0);
    if (column + 1 < sink->columns && sink->added < sink->footage.count)
        return true;
    image_fill(&sink->strip, (struct rect){used, 0, sink->strip.width - used, size.height}, sink->footage.background);
    encoder_add(sink->encoder, &sink->strip);
    return flush(sink, err);
}

const struct sink_kind sink_frames = {false, open_nothing, add_file, close_nothing};
static const struct sink_kind stream = {false, open_one, add_to_stream, close_one};
static const struct sink_kind apng = {false, open_one, add_to_apng, close_one};
static const struct sink_kind sheet = {true, open_sheet, add_to_sheet, close_one};

bool sink_choose(struct sink *sink, const char *path, int columns, struct arena *arena, struct error *err)
{
    sink->path = path;
    sink->columns = columns;
    bool is_folder = text_ends_with(path, "/") || file_is_folder(path);
    if (!is_folder && !pattern_parse(arena, path, &sink->pattern, err))
        return false;
    bool numbered = sink->pattern.after, is_png = path_has_extension(path, ".png"),
         is_stdout = text_equal(path, OUTPUT_STDOUT);
    if (columns) {
        sink->kind = &sheet;
        return is_stdout || (is_png && !numbered) ||
               error_at(err, NOWHERE, "--sheet writes one PNG, so -o must be FILE.png or -, not `%s`", path);
    }
    if (is_stdout) {
        sink->kind = &stream;
    } else if (numbered && is_png) {
        sink->kind = &sink_frames;
    } else if (!numbered && (is_folder || !*path_extension(path))) {
        sink->kind = &sink_frames;
        sink->pattern = (struct pattern){path_join(arena, path, ""), ".png", 4};
    } else if (!numbered && path_has_extension(path, ".apng " VIDEO_EXTENSIONS)) {
        sink->kind = path_has_extension(path, ".apng") ? &apng : &sink_video;
    } else {
        error_at(err, NOWHERE, "`%s` cannot hold a sequence", path);
        return error_hint(
            err, "give DIR/, a pattern such as frames/%%04d.png, a file ending in one of .apng " VIDEO_EXTENSIONS
                 ", or FILE.png with --sheet COLUMNS");
    }
    return true;
}
