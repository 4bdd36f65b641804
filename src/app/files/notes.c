#include "app/files/notes.h"

#include "image/decode.h"
#include "image/maker.h"
#include "image/png/chunk.h"

void notes_name_driver(struct encode_options *options, const struct frame_info *info, enum channel channel,
                       struct arena *arena)
{
    note_set(options, NOTE_RENDERER, text_format(arena, "%s; %s", info->gpu.renderer, info->gpu.version));
    note_set(options, NOTE_ORIGIN, frame_origin_note(info, channel, arena));
}

void notes_describe(struct encode_options *options, const struct request *request, const struct frame_info *info,
                    struct arena *arena)
{
    const struct view *settings = &request->settings;
    struct view view = scene_view(request->scene, NULL, settings, arena);
    view.given |= VIEW_BIT(resolution) | VIEW_BIT(angle) | VIEW_BIT(time) | VIEW_BIT(samples);
    /* The scene's own name files, which would make the bytes depend on where the scene is. */
    view.textures = settings->textures;
    view.include = settings->include;
    view.given &= settings->given | ~(VIEW_BIT(environment) | VIEW_BIT(prelude) | VIEW_BIT(mesh));
    struct buffer flags = {0};
    view_describe(&view, &flags);
    note_set(options, NOTE_SCENE, request->scene->name);
    note_set(options, NOTE_VIEW, arena_adopt(arena, buffer_take(&flags)));
    notes_name_driver(options, info, CHANNEL_COLOR, arena);
}

bool notes_file_is_done(const char *path, const char *note, bool knows_omission)
{
    struct arena arena = {0};
    struct buffer file = {0};
    struct error ignored;
    const char *found = maker_note(&arena, path, NOTE_INPUTS);
    bool done = found && text_equal(found, note) && (knows_omission || !maker_says_incomplete(path)) &&
                file_read(path, SIZE_MAX / 2, &file, &ignored) && image_file_is_whole(&file);
    buffer_finish(&file);
    arena_finish(&arena);
    return done;
}

void notes_mark_png_incomplete(struct buffer *end)
{
    enum { IEND_SIZE = 12 };
    buffer_truncate(end, end->size - IEND_SIZE);
    chunk_append_note(end, NOTE_INCOMPLETE, INCOMPLETE_TEXT);
    chunk_end(end, chunk_begin(end, "IEND"));
}
