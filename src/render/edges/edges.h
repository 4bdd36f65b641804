/* Lines on creases, borders and silhouettes. They are found on the CPU while a back end draws the picture, and are then
 * laid over it, so they are the same on every back end and driver. */
#pragma once

#include "render/plan/posing.h"

/* What is kept from one of a plan's frames to the next. */
struct edges;

/* Begins on the posing's frame, on a thread if that is allowed. The plan must have an `edges_step`. `*kept` may be
 * NULL, and is then made. */
void edges_start(struct edges **kept, struct posing *posing, bool threaded);

/* It is due after each start, before posing_end. `colour` is NULL if the frame has failed. */
void edges_draw(struct edges *edges, struct image *colour);

void edges_destroy(struct edges *edges);
