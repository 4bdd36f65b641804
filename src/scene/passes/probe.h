/* Values that a test must find in its picture, in a pass or in a buffer. */
#pragma once

#include "scene/passes/pass.h"

struct probe {
    struct place place;
    struct pass_output output; /* with no pass and no buffer, it is the picture */
    const struct scene_buffer *buffer;
    bool everywhere; /* in place of `at` */
    int at[2];
    size_t offset; /* in the buffer, in words */
    float colour[4];
    struct numbers values; /* optional: in place of the colour. They may be NaN or infinite. */
    enum number_kind kind; /* of a buffer's values */
    double within;         /* for a colour, in levels */
    double relative;       /* a share of the value, which adds to that */
    bool by_format;        /* neither is given */
};

struct probes {
    const struct probe *items;
    size_t count;
};

bool probes_read(struct reader *reader, const struct node *node, const struct passes *passes,
                 const struct scene_buffers *buffers, struct probes *out);
