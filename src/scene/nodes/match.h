/* Which of an object's names some patterns match. Its names are its own and then, if its model is a file's, those of
 * the nodes. A bare model has only those. */
#pragma once

#include "scene/nodes/names.h"

/* A pattern is a shell's, unless it is exactly one of the names. Both results are optional, and only gain values of
 * true. `used` has one for each pattern. `nodes` has one for each node, and a match holds for all that lies under it.
 */
void match_patterns(const struct scene *scene, const struct object *object, const struct entries *patterns, bool *used,
                    bool *nodes);

enum { MATCH_MOST_NEAR = 8 };

/* The names that are nearest to a pattern, in order. Set `pattern`, zero the rest, and offer each object. */
struct near_names {
    const char *pattern;
    struct near_name {
        struct name name;
        size_t remoteness;
    } items[MATCH_MOST_NEAR + 1]; /* the last is only room to shift into */
    size_t count;
};

void match_offer_names(const struct scene *scene, const struct object *object, struct near_names *near);

/* Adds them to the error's detail. */
void match_list_near(const struct near_names *near, struct error *err);
