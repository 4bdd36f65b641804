/* What users call objects and nodes: `info` prints these names, and `hide` and `isolate` take them. */
#pragma once

#include "scene/scene.h"

struct name {
    const char *own;  /* as its file has it; "" for none */
    const char *kind; /* "node" or "object" */
    size_t number;    /* from 1, as in the id channel; 0 for an object that only a pass has */
};

struct name name_of_node(const struct model *model, size_t node);
struct name name_of_object(const struct object *object);

/* Each of these two replaces what `out` holds, and returns its text. The first gives such as "node 3". */
const char *name_by_number(struct name name, struct buffer *out);

/* Its own name, with %XX for bytes that are not text or would upset a terminal; without one, that by its number. */
const char *name_as_printed(struct name name, struct buffer *out);
