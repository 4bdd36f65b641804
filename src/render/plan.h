/* All the draws of a picture, worked out once for every angle, time and size. */
#pragma once

#include "render/builtin.h"
#include "render/store.h"

/* An object as one step draws it. */
struct actor {
    const struct object *object;
    struct view view;
    bool prop;                  /* glshot put it there, not the scene */
    const struct piece *pieces; /* in the frame being drawn; NULL until first needed */
};

struct step;

struct texture_use {
    const struct texture *texture; /* NULL for none */
    struct gpu_texture *uploaded;
    struct step *step; /* in place of `uploaded` */
    struct size size;  /* of the picture, unless there is a step */
};

/* Where a uniform's value comes from. One member is set, or none for a uniform of an unsupported type. */
struct binding {
    const double *values;
    const struct builtin *builtin;
    const struct texture_use *uses; /* one for each element: a sampler's textures, or those whose sizes are wanted */
    const struct step *seen_by;     /* a step whose camera matrix is wanted */
};

/* Where an attribute's values come from. */
struct input {
    const char *name; /* in the mesh; NULL for a constant or for instances */
    struct gpu_feed feed;
};

/* One part of one actor. */
struct call {
    struct actor *actor;
    size_t part;
    const struct mesh *mesh; /* at rest */
    struct store_shader *shader;
    struct entries uniforms, textures;
    enum cull cull;
    enum depth depth;
    enum blend blend;
    bool sorted;        /* drawn after the others, far to near */
    bool in_clip_space; /* its vertex shader gets identity matrices */
    vec3s centre;       /* of the mesh, if sorted */
    struct binding *bindings;
    struct input *inputs;
};

enum step_role {
    STEP_ENVIRONMENT, /* blurs the environment for each roughness */
    STEP_PASS,
    STEP_UNDERSIDE, /* the picture's objects, seen from the ground */
    STEP_TOPSIDE,   /* and from above it */
    STEP_OCCLUSION, /* the shadow that those two imply */
    STEP_PICTURE,
};

/* Draws into one target. */
struct step {
    enum step_role role;
    const struct pass *pass; /* NULL for the picture */
    struct call *calls;
    size_t call_count;
    uint64_t reads;                    /* a bit for each of the scene's passes */
    bool uses_view;                    /* its draws depend on the camera or the angle */
    bool replayed;                     /* it is drawn for each frame from 0, since a later frame depends on it */
    bool drawn;                        /* for a step that need not be drawn in every frame */
    struct gpu_target *target, *spare; /* a step that reads itself draws into the spare, and they swap */
};

/* The settings that the replayed steps' contents hold for. */
struct replay {
    struct view view;
    double frames_done;
};

/* A zeroed plan is empty. */
struct plan {
    struct store *store;
    struct view view; /* only the settings that plan_key covers hold for every picture */
    struct step steps[MAX_PASSES + 5];
    size_t step_count;
    struct step *passes; /* the scene's, among the steps */
    struct actor **actors;
    size_t actor_count;
    bool desktop;
    struct warnings warnings;

    /* Kept from one picture to the next. */
    struct cloud cloud;
    struct extent extent;
    struct viewpoint viewpoint;
    struct view framed; /* what those three were last worked out for; it gives nothing at first */
    struct replay replay;
    double shadow_time, shadow_fps;
    bool needs_blending; /* a bet that it does not has been lost */

    struct arena arena;
};

/* Requests with equal keys can share a plan. */
void plan_key(const struct view *request, struct buffer *key);

/* Fills a zeroed plan, and reads the files that it needs, with no context. plan_finish is due in any case. */
bool plan_build(struct plan *plan, struct store *store, const struct view *request, struct error *err);

/* Compiles and uploads, and finds the source of every uniform and attribute. */
bool plan_link(struct plan *plan, struct error *err);
void plan_finish(struct plan *plan);

/* The step that draws a texture. */
struct step *plan_find_step(struct plan *plan, const struct texture *texture, struct error *err);
