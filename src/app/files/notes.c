#include "app/files/notes.h"

#include "base/text.h"

void notes_name_driver(struct encode_options *options, const struct frame_info *info, struct arena *arena)
{
    note_set(options, NOTE_RENDERER, text_format(arena, "%s; %s", info->gpu.renderer, info->gpu.version));
    note_set(options, NOTE_ORIGIN, origin_to_note(&info->origin, arena));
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
    notes_name_driver(options, info, arena);
}
