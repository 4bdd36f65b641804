/* The files that a Shadertoy shader's channels name, looked for beside its JSON. */
#pragma once

#include "scene/packages/package.h"

struct media {
    const char *channel; /* such as iChannel0 */
    const char *path;    /* on the site */
    struct place place;
    bool red_only; /* the site keeps it in one channel */
};

/* Each gives the input, or a stand-in for a file that is missing. They fail only for one that is there and damaged. */
typedef bool media_reader(struct package *package, const struct media *media, struct entry *out);
media_reader shadertoy_read_image, shadertoy_read_cube, shadertoy_read_volume;
