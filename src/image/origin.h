/* All that can change a picture's pixels apart from its inputs. Each picture that glshot draws has it as a note. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

#define ORIGIN_VISIBILITY "visibility"
#define ORIGIN_TRACE "trace"
#define ORIGIN_FORWARD "forward"     /* the scene or the driver allows no other back end */
#define ORIGIN_ASKED "forward-asked" /* the setting `forward` was on */
#define ORIGIN_SOFTPIPE "softpipe"   /* forward, on softpipe, since the driver cut the loops short */

struct origin {
    char glshot[32];   /* the version */
    char back_end[32]; /* one of the above */
    uint64_t driver;   /* a digest of the driver, and of the code that it and libm run on this CPU */
};

char *origin_to_note(const struct origin *origin, struct arena *arena);

/* A picture of depths or ids has its channel's name after the note, since a level of colour is no measure of those. */
#define ORIGIN_DEPTH "depth"
#define ORIGIN_ID "id"
const char *origin_add_channel(const char *note, const char *channel, struct arena *arena);
bool origin_has_channel(const char *note, const char *channel); /* the note may be NULL */

/* False if the note is NULL, or is not one. */
bool origin_from_note(const char *note, struct origin *out);

/* How two origins differ. Zero means that they are the same. */
enum origin_change {
    ORIGIN_UNKNOWN = 1, /* one is not recorded */
    ORIGIN_DRIVER = 2,
    ORIGIN_GLSHOT = 4, /* its version, or its back end */
};

/* Takes two notes, of which either may be NULL, and gives bits of enum origin_change. */
unsigned origin_compare(const char *first, const char *second);
