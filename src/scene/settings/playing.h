/* A setup's textures that play. Each becomes the frame that shows at the setup's time, so planning sees only stills.
 * A shader's then keeps its source in `playing`, and the graph moves it on. A material's map or an environment goes
 * into much that is worked out ahead, so its setup serves only that time. */
#pragma once

#include "scene/scene.h"

/* Set the first five members, and zero the rest. */
struct playing {
    struct assets *assets;
    const struct view *view; /* the scene's */
    struct warnings *warnings;
    struct arena *arena;
    struct error *err;

    bool holds_time; /* a map or an environment has been stopped */
    double longest;  /* in seconds, of all so far */
    struct map stopped;
};

/* For an object whose view has its shader's textures. It may give a copy of the object. NULL on failure. */
const struct object *playing_stop_object(struct playing *playing, const struct object *object, struct view *view);

bool playing_stop_environment(struct playing *playing, struct environment *environment);
void playing_finish(struct playing *playing);

/* Gives the seconds that the longest of a scene's textures lasts, or 0 if none plays. */
bool playing_duration(struct scene *scene, const struct view *settings, double *out, struct error *err);
