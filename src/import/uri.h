/* The URIs by which models name their other files, or hold them. */
#pragma once

#include "import/importer.h"

struct bytes {
    const uint8_t *data;
    size_t size;
};

/* The bytes of a data: URI. They are NULL if it is malformed. */
struct bytes uri_decode_data(const char *uri, struct arena *arena);

/* The name of the file that any other URI means. */
const char *uri_file(struct importer *importer, const char *uri);
