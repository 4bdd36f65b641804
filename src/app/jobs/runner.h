/* The one scheduler. It runs jobs in worker processes, which give parallel work, time-outs, and a message in place of
 * a crash.
 *
 * A worker is a fork of the caller, made when first needed, so it sees the caller's data as it was then. The caller
 * must have no threads and no GL context. What a worker prints is kept back, and shown if it crashes.
 *
 * A worker keeps to its group of jobs while that has work, and then starts one that nobody has. Only when there is none
 * does it join another's, so a scene is loaded twice only where a core would otherwise be idle. Work runs a bounded
 * way ahead of what has been delivered, which keeps memory flat. */
#pragma once

#include "app/jobs/task.h"

/* Returns when no worker is left: false on an interrupt. */
bool runner_run(const struct runner_desc *desc);
