/* Plain data to JSON and back, by one description of its type. */
#pragma once

#include "base/json.h"

struct mapping {
    enum {
        MAPPING_TEXT,         /* const char * */
        MAPPING_TEXT_OR_NULL, /* the same, with null for "" */
        MAPPING_BOOL,
        MAPPING_INT,
        MAPPING_SIZE,
        MAPPING_DOUBLE,  /* null for infinity */
        MAPPING_ENUM,    /* by `names`, which end with NULL */
        MAPPING_INTS,    /* a struct of ints, as an array */
        MAPPING_STRUCT,  /* by `members`, which end with a zeroed one */
        MAPPING_POINTER, /* to an `item`, or NULL */
        MAPPING_LIST,    /* {items, count} of `item` */
    } kind;
    size_t size;
    const struct mapping_member *members;
    const struct mapping *item;
    const char *const *names;
};

struct mapping_member {
    const char *key;
    size_t offset;
    const struct mapping *mapping;
    bool (*applies)(const void *whole); /* whether it is written. With none, it is unless it is zero. */
};

json_t *mapping_write(const struct mapping *mapping, const void *value);

/* Any JSON will do, even NULL: a value of the wrong kind reads as empty. A member whose key is missing is left as it
 * is, unless it has an `applies`. */
void mapping_read(const struct mapping *mapping, const json_t *json, void *value, struct arena *arena);
