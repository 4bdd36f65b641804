/* Keeps a folder of numbered frames or views from holding two runs at once.
 *
 * Before a run first writes, it deletes the files that glshot wrote there for any other, by their NOTE_FRAME. */
#pragma once

#include "app/export/item.h"

/* The files that lay under an item's names before it started. A zeroed list is empty. */
struct earlier_files {
    struct earlier_file *items;
    size_t count;
};

/* Finds them, and refuses the item if one that it needs may not be replaced. `listings` starts zeroed, and saves
 * reading a folder again for each item. */
bool earlier_find(struct earlier_files *files, const struct item *item, struct map *listings, struct warnings *warnings,
                  struct error *err);

/* Deletes those that are another run's, and empties the list. */
bool earlier_clear(struct earlier_files *files, const struct item *item, struct warnings *warnings, struct error *err);

/* Once its frames are written: fails if a run at the same time has replaced one, or added one past the last. */
bool earlier_check_unmixed(const struct item *item, struct error *err);

void earlier_finish(struct earlier_files *files);
void earlier_finish_listings(struct map *listings);
