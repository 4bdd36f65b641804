/* Every option that glshot gives a GL driver. Mesa takes them only from the environment, which the engine leaves alone.
 */
#pragma once

#include <stdbool.h>

/* Call it once in a worker, before any thread starts. A variable that the user has set is kept. With 0 threads,
 * software draws on the caller's own. */
void driver_options_set(int threads);

/* For struct gpu_choice. */
void driver_options_select_softpipe(bool selected);
