/* Whether anything shows in a picture. That is a matter of what the objects cover, and not of colour: a shader may
 * paint one colour, and a model may have the background's. An environment behind it, or its shadow, does not count. */
#pragma once

#include "app/jobs/render_worker.h"

/* For a whole picture, which the worker has just drawn for this request: warns if nothing shows in it. worker->frame is
 * kept, but the passes and buffers may not be, so read those first. Due before render_worker_check_strict. */
void blank_check(struct render_worker *worker, const struct view *request, struct warnings *warnings);

/* Its parts, for strips and sequences. */

/* Whether the frame or strip that was just drawn proves that something shows. This is quick, and true of most. */
bool blank_ruled_out(const struct render_worker *worker, const struct frame *drawn);

/* Draws the request again to find out. It leaves the renderer set up for that, and worker->frame alone. */
bool blank_confirm(struct render_worker *worker, const struct view *request);

/* `what` is such as "the picture". */
void blank_warn(const struct render_worker *worker, const char *what, struct warnings *warnings);
