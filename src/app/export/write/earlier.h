/* Keeps a folder of numbered frames or views from holding two runs at once.
 *
 * Each frame's files have a NOTE_FRAME, which stands for all that the frame shows but not for the driver, so the shards
 * of a run know each other's files. Before a run first writes, it deletes those that glshot wrote for any other. */
#pragma once

#include "app/export/worker/prepare.h"

/* The text of NOTE_FRAME. */
const char *sequence_note(const struct destination *destination, const struct take *take, size_t frame,
                          enum channel channel, struct arena *arena);

/* The files that lay under a take's names before it started. A zeroed list is empty. */
struct earlier_files {
    struct earlier_file *items;
    size_t count;
};

/* Finds them, and refuses the take if one that it needs may not be replaced. `listings` starts zeroed, and saves
 * reading a folder again for each take. */
bool sequence_find_earlier(struct earlier_files *files, const struct destination *destination, const struct take *take,
                           struct map *listings, struct warnings *warnings, struct error *err);

/* Deletes those that are another run's, and empties the list. */
bool sequence_clear(struct earlier_files *files, const struct destination *destination, const struct take *take,
                    struct warnings *warnings, struct error *err);

void sequence_forget(struct earlier_files *files);
void sequence_finish_listings(struct map *listings);
