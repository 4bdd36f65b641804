/* The draws of a scene's objects, each with its own shader or the built-in material. */
#pragma once

#include "render/plan/plan.h"

/* How a step draws objects, where that is not as in the picture. */
struct draw_style {
    enum material_output output; /* of the built-in material */
    bool material_only;          /* which also stands in for an object's own shader */
    bool solid;                  /* depths and values are written as they are, in the order of the list */
    bool unordered;              /* there is no depth: only the alpha counts, which is the same in any order */
    bool caster;                 /* both sides are drawn, and fullscreen objects are not */
};

/* Adds a draw of one of the instances' groups. Groups must come in their order. */
bool objects_add_group(struct step *step, const struct instances *instances, size_t group, struct draw_style style,
                       struct error *err);

/* The same for each group. */
bool objects_add_all(struct step *step, const struct instances *instances, struct draw_style style, struct error *err);

/* AFTER(CHANGE_TIME) unless the picture's objects keep their shape and place at all times. */
unsigned objects_reruns(const struct plan *plan);
