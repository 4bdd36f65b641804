/* One shot, drawn in one way: with no site on, and then with some, to see which of them change the picture. */
#pragma once

#include "render/inspect/inventory.h"
#include "render/renderer.h"

/* Set the first four, and zero the rest. After a failure, which fills `err`, nothing more is drawn and nothing changes.
 */
struct experiment {
    struct renderer *renderer;
    struct request request; /* its instrumentation's way and values hold throughout */
    const struct inventory *inventory;
    struct error *err;

    struct pass_output pass; /* optional: where NaN is looked for, in place of the picture */

    /* In 8 bits. Where NaN is looked for, it is painted. */
    struct image baseline, drawn;
    uint8_t *marks; /* an enum mark for each pixel */
    size_t faults;  /* pixels that count as changed, or that are not finite */
    size_t baseline_faults;
    double amount; /* by which all pixels have changed */
    struct frame frame;
};

/* Each of these draws. */

/* With no site on. */
void experiment_start(struct experiment *experiment);

/* Whether the picture changes with these sites on, for either answer. `shader` is NULL for those of every shader. Where
 * NaN is looked for, it changes if there is less. */
bool experiment_changes(struct experiment *experiment, const struct inventory_shader *shader, size_t first, size_t end);

/* For sites that change the picture: the earliest that does so together with those before it. */
size_t experiment_find_first(struct experiment *experiment, const struct inventory_shader *shader, size_t first);

/* The one that changes it most, as far as halving finds. */
size_t experiment_find_worst(struct experiment *experiment, const struct inventory_shader *shader);

/* Whether the sites that were on last still change the picture if the uniforms that nothing sets are not zero. */
bool experiment_holds_with_stand_ins(const struct experiment *experiment);

/* The baseline, the last picture and their difference, side by side. */
bool experiment_draw_diff(const struct experiment *experiment, struct image *out);

void experiment_finish(struct experiment *experiment);
