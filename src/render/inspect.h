/* The numbers in the passes and buffers of the frame that a renderer drew last. */
#pragma once

#include "render/renderer.h"

bool inspect_pass(const struct renderer *renderer, struct pass_output output, struct words *out, struct error *err);
bool inspect_buffer(const struct renderer *renderer, const struct scene_buffer *buffer, struct words *out,
                    struct error *err);

/* Warns of each that should be finite and is not. */
bool inspect_finite(const struct renderer *renderer, struct warnings *warnings, struct error *err);

/* Makes the frame's colour from the pass that the setup shows. */
bool inspect_show(const struct renderer *renderer, struct frame *frame, struct warnings *warnings, struct error *err);

/* Refuses a time that drawing would refuse, once the renderer is prepared. */
bool inspect_check_time(const struct renderer *renderer, const struct view *view, struct error *err);

/* What a pass's picture is like. It is known once the renderer is prepared. */
struct shown_pass {
    struct size size;
    int channels; /* 0 if no pass is shown; the size is then the view's */
};

struct shown_pass inspect_shown(const struct renderer *renderer, const struct view *view);
