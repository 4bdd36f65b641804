/* Who wrote an image or video file, and the notes of one that is on disk. Only the parts that hold notes are read. */
#pragma once

#include "image/codec.h"

enum maker {
    MAKER_OTHER,  /* another program's; or it is missing, unreadable or no regular file */
    MAKER_EXPORT, /* glshot's: a picture, a sheet, a video or a diff */
    MAKER_TEST,   /* glshot's: a golden, or a picture in a report */
};

enum maker maker_of(const char *path);

/* A kind of file with no room for notes has them as extended attributes, whose names are this and then the key. */
#define MAKER_ATTRIBUTE "user."

/* The text of a note, or NULL. */
char *maker_note(struct arena *arena, const char *path, const char *key);

/* Whether the text is among a file's last bytes. A video has its notes there. */
bool maker_tail_holds(const char *path, const char *text);

/* Whether the file has a NOTE_INCOMPLETE. */
bool maker_says_incomplete(const char *path);
