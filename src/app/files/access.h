/* The one rule for what a command may do to files. app/files/output.h applies it to every write and every deletion.
 *
 * 1. What the command reads is never replaced or deleted, under any of its names. Commands note their inputs here.
 * 2. No two of its outputs go to one file.
 * 3. Beyond that, who chose an output's name says what it may replace: see enum output_name.
 *
 * The record is the process's. A worker has its parent's as it was at the fork. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* A file is known by its device and inode, so links to it count. One that is missing, or is no regular file, cannot be
 * lost and is not noted. */
void access_note_input(const char *path);
void access_note_inputs(const struct strings *paths);

/* For a file that is missing, where a new one would later be taken for the input. */
void access_note_absent_input(const char *path);

bool access_is_input(const char *path);

/* Refuses a path that leads to an input. */
bool access_check(const char *path, struct error *err);

/* Records an output, and refuses a second one for the same place. A link at the end of the path is not followed. */
bool access_claim(const char *path, struct error *err);

/* Whether access_claim has recorded it. */
bool access_is_output(const char *path);

/* For a file in the way of an OUTPUT_OWNED, which does not bear a report's mark. Gives false. */
bool access_refuse_foreign(const char *path, struct error *err);

/* Starts afresh. Inodes are used again, so a record must not outlast changes to the inputs. */
void access_forget(void);
