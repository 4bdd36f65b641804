/* The steps of a picture and all their draws, worked out once for every angle, time and size. */
#pragma once

#include "render/effect.h"
#include "render/framing.h"
#include "render/visibility/textures.h"

/* The settings that the replayed steps' contents hold for. */
struct replay {
    struct view view;
    double frames_done;
};

/* Set the first six members, and zero the rest. */
struct plan { /* NOLINT(clang-analyzer-optin.performance.Padding): a worker has one */
    const struct setup *setup;
    struct scene_cache *cache;
    struct frame_outputs outputs;
    bool windowed; /* frames may be drawn through a window that is not the whole picture */
    bool deferred; /* see deferred/prepare.h */
    bool small;    /* its pictures take less time to shade than a shader takes to compile */

    struct step **steps; /* in the order of running */
    size_t step_count;
    struct instance **instances;
    size_t instance_count;
    struct map instances_by_object;
    struct builtin *builtins; /* those that its steps bring */
    size_t builtin_count;
    struct storage *storages; /* one for each of the scene's buffers, once linked */
    size_t storage_count;
    struct mapped_pictures mapped_pictures;
    struct warnings warnings;
    bool desktop; /* a shader needs desktop GL */
    bool watches_loops;
    bool cannot_blend; /* its picture is of floats that the driver cannot blend, so what is blended must be opaque */
    const struct draw *unwatched; /* one whose loops may be cut short with no sign of it; or NULL */

    /* Kept from one run to the next. */
    bool needs_blending; /* a frame that was assumed to be opaque was not */
    int threads;         /* that it may decode on */
    bool one_frame;      /* no other is expected */
    struct frame *frame; /* being drawn */
    struct framing framing;
    struct lighting lighting;
    struct view view;
    struct window window;
    uint64_t clock, changed_at[CHANGE_COUNT];
    struct replay replay;

    struct arena arena;
};

/* Steps run in the order in which they are added. */
struct step *plan_add_step(struct plan *plan, const struct step_desc *desc);

/* A draw with its object's own state, and no shader yet. It stays where it is until the step gets another. */
struct draw *plan_add_draw(struct plan *plan, struct step *step, const struct setup_object *given, size_t part);

/* Does nothing if it is one already. */
void step_add_input(struct step *step, struct step *input);

/* Reads the shader's files, and checks its textures. It needs no context. */
bool plan_assign_shader(struct plan *plan, const struct step *step, struct draw *draw, const struct effect *effect,
                        struct error *err);

/* Adds a draw of the square from -1 to 1, which covers the target unless the effect has a vertex shader. */
bool plan_add_quad(struct plan *plan, struct step *step, const struct effect *effect, enum blend blend,
                   struct error *err);

/* Lets shaders use more built-in uniforms. The table ends with a NULL name. */
void plan_add_builtins(struct plan *plan, const struct builtin *table);

/* NULL if there is none of that name. */
const struct builtin *plan_find_builtin(const struct plan *plan, const char *name);
struct step *plan_find_step(const struct plan *plan, const char *name, bool built_in);

/* A draw whose loops llvmpipe has cut short, or may have, in the last frame or in what that was made from; or NULL. */
const struct draw *plan_find_cut(const struct plan *plan);

void plan_finish(struct plan *plan);
