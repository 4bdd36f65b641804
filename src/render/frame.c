#include "render/frame.h"

const char *const channel_names[CHANNEL_COUNT] = {"color", "depth", "normal", "albedo", "mask", "id"};

void frame_finish(struct frame *frame)
{
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        image_finish(&frame->images[i]);
}

const char *frame_origin_note(const struct frame_info *info, enum channel channel, struct arena *arena)
{
    const struct origin *origin = channel == CHANNEL_COLOR ? &info->origin : &info->channels_origin;
    return origin_add_channel(origin_to_note(origin, arena), channel_names[channel], arena);
}
