/* A text file's bytes, however an editor saved them, to the text that every parser takes. */
#pragma once

#include "base/files/file.h"

#define TEXTFILE_MARK "\xef\xbb\xbf"

/* Leaves UTF-8, or whatever else of 8 bits the file holds, with no byte-order mark and no zero. It converts UTF-16, and
 * drops zeros that only blanks follow. As in files that were joined, it also drops a mark at the start of any line, and
 * a zero on a line with nothing else but a # comment. Other zeros are an error. */
bool textfile_decode(struct buffer *file, const char *path, struct error *err);

/* file_read, and then that. */
file_reader textfile_read;

/* For a format that takes a file with zeros to be binary. */
bool textfile_is_utf16(const struct buffer *file);
