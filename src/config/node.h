/* A YAML document, or a flag's value, as a tree in which each part knows where it was written. */
#pragma once

#include "base/buffer.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/memory.h"

enum { NODE_MAX_DEPTH = 64, NODE_MAX_COUNT = 4000000, NODE_MAX_KEYS = 10000 };

enum node_kind { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAP };

struct bitmap;

struct node {
    enum node_kind kind;
    bool by_comma;      /* it is, or holds, a number with a comma and more digits hard against it */
    struct place place; /* no file for a flag */
    const char *text;   /* "" unless the kind is NODE_TEXT */
    size_t count;
    const struct node **items;   /* of a list, or a map's values */
    const struct node **keys;    /* of a map: all NODE_TEXT, and distinct */
    const struct bitmap *bitmap; /* optional: pixels that a program gives in place of a path */
};

/* Takes YAML, or any JSON. Aliases and merge keys are resolved. The tree belongs to the arena, and refers to `path`.
 * `if_empty` is the hint for a file with nothing in it. NULL on failure. */
const struct node *node_parse_yaml(struct arena *arena, const char *path, const struct buffer *text,
                                   const char *if_empty, struct error *err);

const struct node *node_from_text(struct arena *arena, const char *text);

/* NAME=VALUE, or NAME alone, as a map of one key. */
const struct node *node_from_pair(struct arena *arena, const char *pair);

/* NULL if the node is not a map, or lacks the key. */
const struct node *node_get(const struct node *map, const char *key);

/* Adds what a node says, however it is laid out. Of a map, the keys in `but`, which ends with NULL, are left out. */
struct digest node_digest(struct digest before, const struct node *node, const char *const *but);
