#include "app/export/write/sink.h"

#include "app/files/notes.h"
#include "image/label.h"

static bool open_one(struct sink *sink, struct warnings *warnings, struct error *err)
{
    (void)warnings;
    sink->apng = (struct apng){.frame_count = (uint32_t)sink->frames.count, .fps = sink->frames.fps};
    return output_open(&sink->output, sink->path, sink->naming, err);
}

static bool flush(struct sink *sink, struct error *err)
{
    bool ok = output_write(&sink->output, sink->pending.data, sink->pending.size, err);
    buffer_truncate(&sink->pending, 0);
    return ok;
}

/* The last frame is still pending. */
static void close_one(struct sink *sink, bool keep, struct error *err)
{
    if (keep && sink->pending.size) {
        if (sink->incomplete)
            notes_mark_png_incomplete(&sink->pending);
        flush(sink, err);
    }
    encoder_destroy(sink->encoder);
    image_finish(&sink->strip);
    buffer_finish(&sink->pending);
}

static bool add_to_stream(struct sink *sink, const struct buffer *png, struct error *err)
{
    return output_write(&sink->output, png->data, png->size, err);
}

static bool add_to_apng(struct sink *sink, const struct buffer *png, struct error *err)
{
    apng_add(&sink->apng, png, &sink->pending);
    return ++sink->added == sink->frames.count || flush(sink, err);
}

/* Returns their height. They are as large as suits a frame and fits under each, without the names if need be. */
static int fit_labels(struct sink *sink)
{
    enum { PIXELS_FOR_A_DOT = 160 };
    struct size named = {0};
    for (size_t frame = 0; frame < sink->frames.count; frame++) {
        struct arena arena = {0};
        struct size size = label_size(vary_label(sink->labels, frame, true, &arena), 1);
        named = size.width > named.width ? size : named;
        arena_finish(&arena);
    }
    int width = sink->frames.size.width;
    sink->label_names = named.width <= width;
    sink->label_scale = (int)fmax(fmin((double)width / named.width, 1 + (double)width / PIXELS_FOR_A_DOT), 1);
    return named.height * sink->label_scale;
}

static void add_label(struct sink *sink, int left, size_t frame)
{
    struct arena arena = {0};
    struct size size = sink->frames.size;
    label_draw(&sink->strip, (struct rect){left, size.height, size.width, sink->strip.height - size.height},
               vary_label(sink->labels, frame, sink->label_names, &arena), sink->label_scale);
    arena_finish(&arena);
}

/* A sheet is encoded one row of frames at a time. */
static bool open_sheet(struct sink *sink, struct warnings *warnings, struct error *err)
{
    const struct frames_desc *frames = &sink->frames;
    int64_t width = (int64_t)frames->size.width * sink->columns;
    int row = frames->size.height + (sink->labels ? fit_labels(sink) : 0);
    int band = sink->drawing ? drawing_band(frames->size) : 0; /* under each row, and once more at the foot */
    row += band;
    int64_t height = row * (((int64_t)frames->count + sink->columns - 1) / sink->columns) + band;
    if (!image_check_size(width, height, err))
        return error_hint(err, "give the sheet other columns, fewer frames or a lower resolution");
    if (!image_resize(&sink->strip, width, row, err))
        return false;
    if (!open_one(sink, warnings, err)) {
        image_finish(&sink->strip);
        return false;
    }
    sink->encoder =
        encoder_create(&(struct image){(int)width, (int)height, frames->opaque}, &sink->encoding, &sink->pending);
    return true;
}

/* The strip's memory serves for the foot, which is less high. */
static void add_foot(struct sink *sink)
{
    struct image foot = sink->strip;
    foot.height = drawing_band(sink->frames.size);
    drawing_write_foot(sink->drawing, sink->frames.size, sink->frames.background, &foot);
    encoder_add(sink->encoder, &foot);
}

static bool add_to_sheet(struct sink *sink, const struct buffer *pixels, struct error *err)
{
    struct size size = sink->frames.size;
    int column = (int)(sink->added++ % (size_t)sink->columns), used = (column + 1) * size.width;
    image_paste(&sink->strip, &(struct image){size.width, size.height, .pixels = (uint8_t *)pixels->data},
                column * size.width, 0);
    if (sink->labels)
        add_label(sink, column * size.width, sink->added - 1);
    if (sink->drawing)
        drawing_write_view(sink->drawing, sink->first + sink->added - 1, size, sink->frames.background, &sink->strip,
                           column * size.width);
    if (column + 1 < sink->columns && sink->added < sink->frames.count)
        return true;
    image_fill(&sink->strip, (struct rect){used, 0, sink->strip.width - used, sink->strip.height},
               sink->frames.background);
    encoder_add(sink->encoder, &sink->strip);
    if (sink->drawing && sink->added == sink->frames.count)
        add_foot(sink);
    return sink->added == sink->frames.count || flush(sink, err);
}

const struct sink_kind sink_stream = {false, open_one, add_to_stream, close_one, notes_file_is_done};
const struct sink_kind sink_apng = {false, open_one, add_to_apng, close_one, notes_file_is_done};
const struct sink_kind sink_sheet = {true, open_sheet, add_to_sheet, close_one, notes_file_is_done};
