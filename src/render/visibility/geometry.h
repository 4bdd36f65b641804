/* The step with USE_CHANNELS, with no work for the driver. It does on the CPU what channel.frag and from_geometry.frag
 * do. */
#pragma once

#include "render/visibility/prepare.h"

/* Fills the frame's image of each of the channels but colour with what stands for nothing. */
void geometry_clear(struct frame *frame, unsigned channels);

struct geometry_pass {
    const struct plan *plan;
    const struct builtin_state *state;
    const struct posed_instance *instances; /* as the rasteriser numbers them */
    const struct framebuffer *framebuffer;  /* colourless, and of one sample */
    struct frame *frame;                    /* cleared, at its size */
};

/* Writes what shows of a run, whose maps have been read, to the frame. */
void geometry_store(const struct geometry_pass *pass, const struct visibility_draw *draw,
                    const struct packed_quads *quads, const struct quad_run *run);
