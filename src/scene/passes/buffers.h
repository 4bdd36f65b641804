/* Storage buffers, and attributes that are fed from them. */
#pragma once

#include "base/files/inputs.h"
#include "base/graphics/numbers.h"
#include "config/field.h"

/* For one buffer, and for all of a scene's together. */
#define BUFFERS_MAX_SIZE (1024 * MEBIBYTE)

struct scene_buffer {
    const char *name; /* of the shaders' block */
    struct place place;
    const void *data; /* before frame 0 */
    size_t size;
    bool finite; /* it holds floats, and NaN or infinity there is a fault */
};

struct scene_buffers {
    const struct scene_buffer *items;
    size_t count;
};

bool buffers_read(struct reader *reader, const struct node *map, struct inputs *inputs, struct scene_buffers *out);

/* NULL if there is none of that name. The second fills the error then. */
const struct scene_buffer *buffers_find(const struct scene_buffers *buffers, const char *name);
const struct scene_buffer *buffers_require(const struct scene_buffers *buffers, const char *name, struct place place,
                                           struct error *err);

/* Fails unless the kind of number can hold the value. */
bool buffers_check_number(struct reader *reader, struct place place, double value, enum number_kind kind);

struct buffer_feed {
    const char *attribute, *buffer;
    struct place place;
    int offset, stride; /* in bytes; with no stride, the rows follow each other */
    int size;           /* numbers in each row; 0 for as many as the attribute has */
};

struct buffer_feeds {
    const struct buffer_feed *items;
    size_t count;
};

field_reader field_buffer_feeds; /* struct buffer_feeds */

/* NULL if the attribute has none. */
const struct buffer_feed *buffer_feeds_find(const struct buffer_feeds *feeds, const char *attribute);
