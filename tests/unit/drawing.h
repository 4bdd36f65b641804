/* Drawing inside the test's own process. */
#pragma once

#include "app/jobs/render_worker.h"

/* Returns the file's path. */
const char *write_file(struct arena *arena, const char *folder, const char *name, const char *text);

/* `shot` may be NULL. With a window of no scale, it draws the whole picture. */
void draw_window(struct render_worker *worker, const char *scene, const char *shot, const struct view *flags,
                 struct window window, struct frame *frame);
