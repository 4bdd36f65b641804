/* What `render`, `turntable`, `animate` and `views` share: running a batch, and showing how it goes. */
#pragma once

#include "app/cli/command.h"

/* `warnings` are those of the command line so far. It empties them. */
enum status export_run(struct options *options, struct warnings *warnings);
