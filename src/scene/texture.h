/* Where a texture's pixels come from, and how they are sampled. */
#pragma once

#include "base/drawing.h"
#include "image/image.h"
#include "scene/entry.h"

/* One image: pixels written in a scene, a file inside a model, or a file on disk. See assets_image. */
struct picture {
    struct image pixels;
    const void *data;
    size_t size;
    const char *path; /* with `data`, only a name for messages */
};

struct texture {
    struct place place;
    const char *pass; /* the pass that draws it, in place of pictures */
    bool depth;       /* that pass's depth rather than its colour */
    const struct picture *pictures;
    size_t picture_count; /* one, a cube's six faces, or the layers of an array or a volume */
    bool cube;
    bool top_down; /* coordinate (0, 0) is the top left, as in glTF */
    bool srgb;     /* shaders get its colours decoded to linear light */
    struct sampling sampling;
};

/* A texture of one file, with the default sampling. */
struct texture *texture_from_file(struct arena *arena, const char *path, struct place place);

field_reader field_texture;  /* const struct texture * */
field_reader field_textures; /* struct entries */
