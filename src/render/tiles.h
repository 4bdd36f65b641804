/* Whole pictures of any size, on one driver: in tiles where they are large, and supersampled where the view asks. */
#pragma once

#include "render/driver.h"
#include "render/request.h"

/* Where the picture goes. */
struct tile_output {
    struct frame *frame;
    strip_callback *on_strip; /* optional; without it, the frame gets all the rows */
    void *user;
};

/* Prepares the driver for the picture: for windows, if it needs them. */
bool tiles_prepare(struct driver *driver, const struct frame_desc *desc, struct warnings *warnings, struct error *err);

/* Draws what has just been prepared. If graph_find_cut then finds a draw, it has stopped early, and given no strip. */
bool tiles_draw(struct driver *driver, const struct frame_desc *desc, struct tile_output *output,
                struct warnings *warnings, struct error *err);

strip_callback tiles_drop_strip;
