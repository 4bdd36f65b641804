/* An object at one moment: its meshes, deformed and placed. */
#pragma once

#include "scene/object.h"

struct piece {
    const struct surface *surface;
    const struct mesh *mesh; /* the surface's own, or a deformed copy */
    mat4s transform;         /* to the scene's space, before the view's angle */
};

/* Each of an object's movements has a clock of its own, so that framing can try them in any combination. */
struct moment {
    const struct clip *clip; /* NULL for the rest pose */
    double clip_time;
    double rotation_times[MAX_ROTATIONS];
    enum axis up;
};

/* The moment that a view names. The clip loops. */
bool pose_moment(const struct object *object, const struct view *view, struct moment *moment, struct error *err);

/* One piece for each of the model's parts. They belong to the arena. */
const struct piece *pose_object(const struct object *object, const struct moment *moment, struct arena *arena);
