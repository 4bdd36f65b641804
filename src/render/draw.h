/* Issuing a step's draws. */
#pragma once

#include "render/plan.h"

/* The draw's part at a time. Its instance keeps the pose, which goes into the arena, for the rest of the frame. */
const struct posed_part *draw_pose(const struct draw *draw, double time, struct arena *poses);

/* Draws into the target that has begun. */
void draws_issue(struct plan *plan, const struct step *step, const struct builtin_state *state, struct arena *poses);

/* The same for a step with a compute shader. */
void draws_dispatch(struct plan *plan, const struct step *step, struct builtin_state state);

struct ordered_draw {
    const struct draw *draw;
    const struct posed_part *part;
    enum cull cull;
    float depth;
};

/* The step's draws in the order of drawing. A two-sided one that is sorted comes once for each side. The caller frees
 * them. */
struct ordered_draw *draws_in_order(const struct step *step, const struct builtin_state *state, struct arena *poses,
                                    size_t *count);

/* Makes the draw's program the one in use, with all its uniforms. */
void draw_use_program(const struct plan *plan, const struct step *step, const struct draw *draw,
                      const struct builtin_state *state);
