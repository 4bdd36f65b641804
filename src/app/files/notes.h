/* The notes by which a picture's file says what it shows, and what drew it. Their texts belong to the arena, or to the
 * scene. */
#pragma once

#include "image/encode.h"
#include "render/request.h"

/* Sets the scene, the view, the renderer and the origin, in that order. */
void notes_describe(struct encode_options *options, const struct request *request, const struct frame_info *info,
                    struct arena *arena);

/* Sets the last two alone. Which driver draws a picture is certain only once its first strip is there. */
void notes_name_driver(struct encode_options *options, const struct frame_info *info, struct arena *arena);
