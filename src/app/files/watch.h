/* Waiting for files to change. It polls, which also works on network and container mounts, and across editors that
 * save by renaming. */
#pragma once

#include <time.h>

#include "base/text.h"

/* The clock that the kernel stamps files with. */
struct timespec watch_now(void);

/* Returns when a file has changed, appeared or gone and then come to rest, or on an interrupt. A change made since
 * `start` counts too. */
void watch_wait(const struct strings *paths, struct timespec start);
