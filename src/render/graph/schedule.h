/* Running a graph's steps for one frame. It knows none of them by name. */
#pragma once

#include "render/graph/graph.h"

enum { SCHEDULE_MAX_REPLAYED = 1000000 };

/* Refuses a time that would take too long to replay. */
bool schedule_check_time(const struct graph *graph, const struct view *view, struct error *err);

/* `view` has every setting, and agrees with the plan's setup. */
bool schedule_run(struct graph *graph, const struct view *view, struct window window, struct frame *frame,
                  struct warnings *warnings, struct error *err);
