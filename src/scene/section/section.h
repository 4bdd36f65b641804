/* A model, cut by a plane. */
#pragma once

#include "model/model.h"
#include "scene/settings/read_section.h"

struct section_result {
    const struct model *model; /* it may have no parts */
    double low, high;          /* of the whole model along the axis, at the start of its clip */
    bool open;                 /* the plane meets a mesh that is not closed, which is left open */
    bool intricate;            /* a cap is not right, since it would have taken too long */
};

/* Each of its meshes must have `points`, which are its positions. With a clip, the result holds only for that time in
 * it. It refers to the model, and otherwise belongs to the arena. */
struct section_result section_cut(const struct model *model, const struct section *section, const struct clip *clip,
                                  double time, struct arena *arena);
