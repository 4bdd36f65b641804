/* What stays of a file while its clips play: the numbers that place, morph and hide nodes, and the curves on them. */
#pragma once

#include "import/curve.h"
#include "model/model.h"

struct transform_kind {
    const char *name;
    size_t size;
    mat4s (*matrix)(const float *values);
};

/* NULL if the element is no transform. */
const struct transform_kind *transform_kind_named(const char *name);

/* From 16 numbers in rows. */
mat4s transform_matrix(const float *values);

/* Between two of those, turning by the shorter way. */
void transform_mix(const float *from, const float *to, float share, float *out);

enum variable_role { VARIABLE_TRANSFORMS, VARIABLE_WEIGHTS, VARIABLE_VISIBILITY };

/* Numbers that channels may drive. All the instances of a node or a morph share them. */
struct variable {
    enum variable_role role;
    const float *values; /* at rest */
    size_t size;
    const struct transform_kind *const *transforms; /* whose values follow each other */
    struct {
        int *items;
        size_t count;
    } nodes;
    size_t clip, place; /* while clips are read: the last to drive it, from 1, and where that lists it */
};

/* The product of a variable's transforms, with these values. */
mat4s variable_matrix(const struct variable *variable, const float *values);

/* Some of a variable's values. */
struct member {
    struct variable *variable;
    size_t first, count;
};

struct channel {
    struct member member;
    const struct curve *curves; /* one for each value */
    const float *matrices;      /* optional: whole ones. There is then one curve, which counts through them. */
};

struct driven {
    const struct variable *variable;
    struct {
        struct channel *items;
        size_t count;
    } channels;
};

/* A clip's `data`. */
struct motion {
    double start; /* seconds */
    struct {
        struct driven *items;
        size_t count;
    } driven;
    const bool *hidden; /* if it drives visibility: each node's own at rest, without its parents' */
    size_t node_count;
};

void motion_evaluate(const void *data, double time, struct model_node *nodes, struct arena *arena);
