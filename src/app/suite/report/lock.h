/* Taking turns at a report folder. The lock is on the folder itself, and ends with the process that holds it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum lock_kind { LOCK_SHARED, LOCK_EXCLUSIVE };

/* Waits for the lock. Where the file system has none, the work goes on without. */
int report_lock(const char *folder, enum lock_kind kind);
void report_unlock(int lock);

/* Returns true if a run against another golden folder is under way. Otherwise it shows later runs, until the process
 * ends, that this one has the folder with this digest. The caller holds the exclusive lock. */
bool report_announce(const char *folder, uint64_t golden);
