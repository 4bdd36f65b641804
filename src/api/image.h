/* Between callers' images and the engine's. */
#pragma once

#include "api/call.h"
#include "image/image.h"

/* `out` gets a copy of the pixels, as RGBA. The image has been through call_read_struct. */
bool image_from_caller(const struct glshot_image *given, struct image *out, struct error *err);

/* Hands the image's memory to the arena, packed so that each pixel has only its first `channels` values. */
struct glshot_image *image_to_caller(struct image *image, int channels, struct arena *arena);
