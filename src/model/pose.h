/* A model at one moment: its meshes, deformed and placed. */
#pragma once

#include "model/model.h"

struct posed_part {
    const struct surface *surface;
    const struct mesh *mesh; /* the surface's own, or a deformed copy */
    mat4s transform;
};

struct pose {
    const struct posed_part *parts; /* one for each of the model's */
    const struct model_node *nodes; /* each matrix leads to the model's space */
    mat4s placement;
};

/* `clip` is NULL for the rest pose. The parts' transforms begin with `placement`. All belongs to the arena. */
struct pose pose_model(const struct model *model, const struct clip *clip, double time, mat4s placement,
                       struct arena *arena);

/* The same, but a deformed mesh has no attribute except its positions. */
struct pose pose_points(const struct model *model, const struct clip *clip, double time, mat4s placement,
                        struct arena *arena);
