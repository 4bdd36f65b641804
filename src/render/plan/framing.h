/* Where the objects are, and where the picture's camera stands. */
#pragma once

#include "render/plan/plan.h"

/* A zeroed framing is empty and ready. */
struct framing {
    struct framing_points points;
    struct camera camera;
    struct extent extent;
    struct viewpoint viewpoint;
    bool ready;
    struct view view; /* what it was last worked out for */
};

/* Brings it up to date for a frame. Returns whether the extent has changed. */
bool framing_update(struct framing *framing, const struct plan *plan, const struct view *view);

/* Where a step's camera stands, in the frame that the state describes. `size` is its target's, or zero if it has none.
 */
struct viewpoint framing_viewpoint(const struct framing *framing, const struct step *step, struct size size,
                                   const struct builtin_state *state, int face);

void framing_finish(struct framing *framing);
