/* The files that a scene reads. Each is read once, and its name and checksum are kept. */
#pragma once

#include "base/file.h"
#include "base/map.h"
#include "scene/texture.h"

#define ASSETS_MAX_TEXT_SIZE (64 * MEBIBYTE)

/* A zeroed set is empty and ready. What its functions return lasts until assets_finish. */
struct assets {
    struct strings paths; /* every file named or looked for, even if it was missing */
    uint64_t checksum;    /* of the contents of those that were read, in that order */
    struct map files, images;
};

/* `place` is where the file is named. NULL on failure. */
const struct buffer *assets_read(struct assets *assets, const char *path, size_t limit, struct place place,
                                 struct error *err);

const struct image *assets_image(struct assets *assets, const struct picture *picture, struct place place,
                                 struct error *err);

/* Decodes each of a texture's pictures, and checks that they agree in size. */
bool assets_load_texture(struct assets *assets, const struct texture *texture, struct error *err);

/* Notes a file that was looked for in vain, since the picture would change if it came. */
void assets_note_missing(struct assets *assets, const char *path);

void assets_finish(struct assets *assets);
