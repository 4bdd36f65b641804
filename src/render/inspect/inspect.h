/* What can be learnt from a linked plan. */
#pragma once

#include "render/graph/graph.h"

/* Gives the info the size and the channels of the pass that the setup shows, if there is one. */
void inspect_describe_pass(const struct graph *graph, const struct view *view, struct frame_info *info);

struct world_bounds inspect_bounds(const struct graph *graph, const struct view *view);
void inspect_reaches(const struct graph *graph, const struct view *view, struct world_reach *reaches, size_t count);

/* Adds the paths of the user's desktop shaders, or else of the others. */
void inspect_shaders(const struct graph *graph, bool desktop, struct strings *paths);

/* Whether an object moves, a shader reads the clock or a texture that plays, or a pass reads an earlier frame. */
bool inspect_moves(const struct graph *graph);

/* How many pixels beyond its edges a window must reach for none of what shows in it to be clipped. */
int inspect_window_margin(const struct graph *graph);

/* The rest read what the last frame left in its passes and buffers. The plan's driver must be active. */

bool inspect_pass(const struct graph *graph, struct pass_output output, struct words *out, struct error *err);
bool inspect_buffer(const struct graph *graph, const struct scene_buffer *buffer, struct words *out, struct error *err);

/* Warns of each that should be finite and is not. */
bool inspect_finite(const struct graph *graph, struct warnings *warnings, struct error *err);

/* Makes the frame's colour from the pass that the setup shows. */
bool inspect_show(const struct graph *graph, struct frame *frame, struct warnings *warnings, struct error *err);
