/* A model, cut by a plane and capped. Each of its meshes must have `points`, which are its positions. */
#pragma once

#include "model/pose.h"
#include "scene/section/plane.h"

struct slice_span {
    double low, high;
};

/* Widens the span to how far beyond the plane the model's parts lie. */
void slice_measure(const struct model *model, const struct pose *pose, const struct section_plane *plane,
                   struct slice_span *span);

struct slice {
    const struct model *model; /* it may have no parts */
    bool open;                 /* the plane meets a mesh that is not closed, which is left open */
    bool intricate;            /* a cap is not right, since it would have taken too long */
};

/* The result holds only for that pose. It refers to the model, and otherwise belongs to the arena. */
struct slice slice_model(const struct model *model, const struct pose *pose, const struct section_plane *plane,
                         vec3s cap_colour, struct arena *arena);
