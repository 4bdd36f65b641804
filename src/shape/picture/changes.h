/* Where two shapes differ, and whether that adds material or removes it. */
#pragma once

#include "shape/difference.h"

enum tint { TINT_NONE, TINT_ADDED, TINT_REMOVED };

/* A zeroed one is empty. */
struct changes {
    const struct difference *difference;
    struct spot *spots[2]; /* by side: one for each element that is changed somewhere */
    size_t counts[2];
    bool *changed[2]; /* for each element: it has a spot */
};

/* For a difference that has been judged. Unless that matches, it then has both its locators. changes_finish is due in
 * any case. */
bool changes_find(struct changes *changes, struct difference *difference, struct error *err);
void changes_finish(struct changes *changes);

/* Whether a point of an element is further from the other shape than the tolerance. */
bool changes_include(const struct changes *changes, int side, uint32_t element, struct point point);

/* What a change on one side means, given whether it lies inside the other shape: a new face there is the wall of a
 * cut, and an old one has been covered. A shape that is not closed has no inside. */
enum tint changes_kind(const struct changes *changes, int side, bool inside_other);
