/* JSON as libyaml's events. libyaml reads most JSON itself, but refuses surrogate pairs, long keys, some tabs and some
 * characters, and folds others as line breaks. */
#pragma once

#include <stdbool.h>
#include <yaml.h>

#include "base/buffer.h"

struct json_events {
    const char *at, *end;
    yaml_mark_t mark;    /* of `at` */
    struct buffer open;  /* the closing bracket of each list or map that has begun */
    struct buffer value; /* of the latest string */
    enum { JSON_WANTS_VALUE, JSON_WANTS_FIRST, JSON_WANTS_COLON, JSON_WANTS_COMMA } wants;
    const char *problem; /* why the text is not JSON at `mark`; otherwise NULL */
};

/* False unless the text begins as a list or a map does. It must outlive the reading. Finish it whatever the result. */
bool json_events_init(struct json_events *json, const struct buffer *text);

/* The next scalar, start or end; there are none for the stream or the document. The caller deletes the event. Python's
 * NaN and Infinity pass as numbers. An escaped NUL or lone surrogate, which text cannot hold, becomes U+FFFD. */
bool json_events_next(struct json_events *json, yaml_event_t *event);

/* Checks that only white space is left. */
bool json_events_end(struct json_events *json);
void json_events_finish(struct json_events *json);
