/* The digests by which a later run knows what an export's files show. They are stored in those files as notes, whose
 * texts belong to the arena. */
#pragma once

#include "app/export/item.h"

/* Of a source's files; and of those and an item's first settings. Both are the same on every machine. */
uint64_t fingerprint_inputs(const struct inputs *inputs);
uint64_t fingerprint_subject(const struct item *item, uint64_t inputs);

/* NOTE_FRAME, which stands for all that a frame shows but not for the driver, so shards know each other's files. */
const char *fingerprint_frame(const struct item *item, size_t frame, enum channel channel, struct arena *arena);

/* It ends so in a project, which tells those files from another run's in a folder that happens to be called `images`.
 */
#define FINGERPRINT_IN_PROJECT "p"

/* The same for a project's points, and the files that list them. */
uint64_t fingerprint_points(const struct item *item);

/* NOTE_INPUTS, which --resume checks. It stands for the inputs, and for the options and their other notes. */
const char *fingerprint_file(const struct item *item, size_t frame, enum channel channel,
                             const struct encode_options *options, struct arena *arena);

/* The same for a file that holds the whole item. */
const char *fingerprint_item(const struct item *item, struct arena *arena);
