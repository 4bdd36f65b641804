/* A plan in one frame: where its camera, its lights and its instances are. Every back end starts from this. */
#pragma once

#include "render/plan/depth_planes.h"

/* Set `plan`, and zero the rest. */
struct posing {
    const struct plan *plan;
    struct depth_planes planes; /* for glshot's own steps that have the picture's camera */
    struct view view;
    struct window window;
    struct scene_edits edits;
    struct framing framing;
    struct lighting lighting;
    struct map poses; /* of each list of objects, once it is needed */
    struct arena arena;
};

/* Moves to another frame. Returns AFTER(change) for each change from the last. */
unsigned posing_begin(struct posing *posing, const struct view *view, struct window window);

/* Frees the frame's poses. The camera and the lights stay. */
void posing_end(struct posing *posing);

/* For a step whose target has this size. The viewpoint is that of its first face. */
struct builtin_state posing_state(const struct posing *posing, const struct step *step, struct size size);

/* A pose for each of the objects. They last until posing_end. */
const struct pose *posing_objects(struct posing *posing, const struct instances *instances);

/* The step's instances in the order of drawing. The layered ones are in a row, in the order of the list, where the
 * furthest of them belongs. Any other that is sorted and two-sided comes once for each side. The caller frees the list,
 * and its parts last until posing_end. */
struct posed_instance *posing_list(struct posing *posing, const struct step *step, const struct builtin_state *state,
                                   size_t *count);

/* Makes the state that of an instance. */
void posing_select(struct builtin_state *state, const struct posed_instance *instance);

struct pinhole posing_camera(const struct posing *posing);

void posing_finish(struct posing *posing);
