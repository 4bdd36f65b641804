/* The steps of a picture and all their draws, worked out once for every angle, time and size. render/steps/ adds them,
 * and from then on a plan is only read. */
#pragma once

#include "render/instrumentation.h"
#include "render/plan/effect.h"
#include "render/plan/step.h"

/* Set the first five members, and zero the rest. */
struct plan {
    const struct setup *setup;
    struct scene_cache *cache;
    struct frame_outputs outputs;
    bool windowed; /* frames may be drawn through a window that is not the whole picture */
    struct instrumentation instrumentation;

    const struct instances *instances; /* of the picture's objects */
    struct step **steps;               /* in the order of running */
    size_t step_count;
    const struct step *edges_step; /* optional: the one whose objects get lines on their edges */
    struct builtin *builtins;      /* those that its steps bring */
    size_t builtin_count;
    bool holds_poses; /* it was made from where the objects stand, and so cannot draw them elsewhere */
    struct warnings warnings;
    struct arena arena;
};

/* Its picture then has one draw for each group, and no step finds light or shadows for it. */
static inline bool plan_is_traced(const struct plan *plan)
{
    return plan->setup->view.trace && plan->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR);
}

/* Steps run in the order in which they are added. */
struct step *plan_add_step(struct plan *plan, const struct step_desc *desc);

/* Adds a draw of the square from -1 to 1, which covers the target unless the effect has a vertex shader. */
bool plan_add_quad(struct plan *plan, struct step *step, const struct effect *effect, enum blend blend,
                   enum depth depth, struct error *err);

/* Lets shaders use more built-in uniforms. The table ends with a NULL name. */
void plan_add_builtins(struct plan *plan, const struct builtin *table);

/* NULL if there is none of that name. */
const struct builtin *plan_find_builtin(const struct plan *plan, const char *name);
const struct step *plan_find_step(const struct plan *plan, const char *name, bool built_in);

/* One of glshot's own steps that runs before this one, or NULL. */
const struct step *plan_find_earlier(const struct step *step, const char *name);

/* Reads the files of a shader for one of the step's draws, and checks its textures. It needs no context. Without
 * `rasterised`, its vertex stage gets nothing of the draw's mesh or of the window. NULL on failure. */
const struct shader_text *plan_read_shader(const struct step *step, const struct draw *draw,
                                           const struct effect *effect, bool rasterised, struct error *err);

/* Warns of each map that its draws have, and that has turned out not to decode. */
void plan_warn_of_damage(const struct plan *plan, struct warnings *warnings);

/* Whether it was made from a model's positions, and so cannot draw others. */
bool plan_holds_positions(const struct plan *plan, const struct model *model);

void plan_finish(struct plan *plan);
