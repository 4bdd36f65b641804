/* Learning which files scenes read before they are drawn, so that no output replaces one. */
#pragma once

#include "app/jobs/task.h"
#include "base/files/reach.h"

/* Loads each scene in a worker, with no GL, and notes its files as inputs (app/files/access.h). Of a broken one, those
 * are noted that it got to. `reach` may be NULL. Returns false on an interrupt. */
bool scan_inputs(const struct strings *scenes, const struct reach_options *reach, struct pool_options options);

/* A bare model is slow to load, and unlikely to read another scene's picture. */
bool scan_is_costly(const char *scene);
