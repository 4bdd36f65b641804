/* What stills and sequences share. */
#pragma once

#include "render/crew.h"

struct export_options {
    struct crew_options crew;
    enum compression compression;
    const char *shot; /* optional */
    struct view view; /* from flags */
};
