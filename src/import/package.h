/* A model as a zip archive of parts: 3MF or ZAE. */
#pragma once

#include <stdint.h>

#include "import/importer.h"

struct package {
    struct importer *importer;
    struct zip *archive;
    struct map entries; /* by unescaped name in lower case */
};

struct entry {
    const char *name;
    uint64_t index;
    size_t size;                 /* inflated, as the archive declares; no more is ever read */
    const struct bitmap *bitmap; /* the reader's, so that an image is read once */
};

/* Refuses an archive that inflates past IMPORT_MAX_FILE_SIZE. Close it whatever the result. */
bool package_open(struct package *package);
void package_close(struct package *package);

/* NULL if there is no such part. Letter case and percent escapes do not count. */
struct entry *package_find(struct package *package, const char *name);

/* The name of the first part that has one of these extensions, or NULL. */
const char *package_first(struct package *package, const char *extensions);

/* Gives a part to `take` piece by piece. The last piece is empty. */
bool package_stream(struct package *package, const struct entry *entry,
                    bool (*take)(void *context, const char *data, size_t size), void *context);
