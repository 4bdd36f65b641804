#include "app/export/item.h"

#include <stdlib.h>

#include "base/files/path.h"

struct item *item_list_add(struct item_list *list, const struct destination *destination, const struct source *source,
                           const char *shot, const char *variant)
{
    struct item *item = ARRAY_PUSH(list->items, list->count);
    item->destination = destination;
    item->source = source;
    for (size_t i = 0; i < ITEM_TEXTS; i++)
        item->texts[i] = "";
    item->texts[ITEM_SHOT] = arena_strdup(&list->arena, shot);
    item->texts[ITEM_VARIANT] = arena_strdup(&list->arena, variant);
    if (source->path)
        item->target = destination_target(destination, source, item_text(item, ITEM_SHOT),
                                          item_text(item, ITEM_VARIANT), &list->arena);
    return item;
}

void item_list_finish(struct item_list *list)
{
    free(list->items);
    strings_finish(&list->inputs);
    arena_finish(&list->arena);
    *list = (struct item_list){0};
}

const char *item_text(const struct item *item, enum item_text text)
{
    return *item->texts[text] ? item->texts[text] : NULL;
}

const char *item_view_name(const struct item *item, size_t frame, enum channel channel, struct arena *arena)
{
    const char *extension = codec_extension(arena, item->destination->encoding.kinds[channel]);
    return dataset_is_project(item->destination->options->camera_format)
               ? text_format(arena, "%s/%04zu%s", dataset_channel_folder(channel), frame, extension)
               : text_format(arena, "%04zu%s%s%s", frame, channel ? "." : "", channel ? channel_names[channel] : "",
                             extension);
}

const char *item_file(const struct item *item, size_t frame, enum channel channel, struct arena *arena)
{
    if (item->destination->options->motion.kind == MOTION_VIEWS)
        return path_join(arena, item->target.path, item_view_name(item, frame, channel, arena));
    const char *path =
        item->target.frames.after ? numbered_name(arena, &item->target.frames, frame) : item->target.path;
    if (channel == CHANNEL_COLOR || item->destination->is_stream)
        return path;
    return text_format(arena, "%s.%s%s", path_without_extension(arena, path), channel_names[channel],
                       codec_extension(arena, item->destination->encoding.kinds[channel]));
}

struct sized_camera item_camera(const struct item *item, size_t frame)
{
    return timeline_camera(&item->timeline, &item->destination->options->motion, frame);
}

static bool same_lens(const struct sized_camera *a, const struct sized_camera *b)
{
    return size_equal(a->size, b->size) && a->pinhole.fl_x == b->pinhole.fl_x && a->pinhole.fl_y == b->pinhole.fl_y &&
           a->pinhole.cx == b->pinhole.cx && a->pinhole.cy == b->pinhole.cy &&
           a->pinhole.orthographic == b->pinhole.orthographic;
}

bool item_has_one_lens(const struct item *item)
{
    struct sized_camera first = item_camera(item, 0);
    bool same = true;
    for (size_t frame = 1; same && frame < item->timeline.count; frame++) {
        struct sized_camera camera = item_camera(item, frame);
        same = same_lens(&first, &camera);
    }
    return same;
}

struct encode_options item_encode_options(const struct item *item)
{
    const struct encoding *encoding = &item->destination->encoding;
    const char *const *texts = item->texts;
    return (struct encode_options){encoding->compression,
                                   {{NOTE_SCENE, texts[ITEM_SCENE_NOTE]},
                                    {NOTE_VIEW, texts[ITEM_VIEW_NOTE]},
                                    {NOTE_RENDERER, texts[ITEM_RENDERER_NOTE]},
                                    {NOTE_ORIGIN, texts[ITEM_ORIGIN_NOTE]},
                                    {NOTE_INPUTS, texts[ITEM_INPUTS_NOTE]}},
                                   .quality = encoding->quality};
}
