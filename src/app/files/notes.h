/* The notes by which a picture's file says what it shows, and what drew it. Their texts belong to the arena, or to the
 * scene. */
#pragma once

#include "image/encode.h"
#include "render/request.h"

/* Sets the scene, the view, the renderer and the origin, in that order. */
void notes_describe(struct encode_options *options, const struct request *request, const struct frame_info *info,
                    struct arena *arena);

/* Sets the last two alone. Which driver draws a picture is certain only once its first strip is there. */
void notes_name_driver(struct encode_options *options, const struct frame_info *info, enum channel channel,
                       struct arena *arena);

#define INCOMPLETE_TEXT "yes"

/* Takes the last bytes of a PNG. Its other notes may be on their way before this is known, so it goes at the end. */
void notes_mark_png_incomplete(struct buffer *end);

/* Whether an image file is whole, and has this as its NOTE_INPUTS. One that is marked as incomplete counts only if the
 * run already `knows_omission`; otherwise it is drawn again, to say what it lacks. */
bool notes_file_is_done(const char *path, const char *note, bool knows_omission);
