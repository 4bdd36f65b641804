/* All that a frame depends on. */
#pragma once

#include "render/frame.h"
#include "render/instrumentation.h"
#include "scene/scene.h"

/* Takes a strip of the picture's full width. Returning false ends the drawing. */
typedef bool strip_callback(void *user, const struct frame *strip, struct error *err);

/* Only the scene has to be given. A request, and all that it points to, need last only for the call that takes it. */
struct request {
    struct scene *scene;          /* its assets grow as files are first read, so it serves one call at a time */
    struct view settings;         /* over the scene's own; the camera and the size are among them */
    struct frame_outputs outputs; /* with no channels, colour alone */
    struct window window;         /* if it has a scale, only this is drawn, in place of tiles and supersampling */
    struct instrumentation instrumentation;

    /* With this, the frame holds one strip at a time, top first, so that memory is bounded. Most pictures are one. */
    strip_callback *on_strip;
    void *user;

    /* None of the rest changes the frame. */
    void (*on_slow_work)(const struct error *warning); /* gets that warning as the work begins, and not only after */
    progress_callback *on_progress;
    bool more_frames; /* others of this scene will follow */
};

/* Makes each pixel of the frame what was written last at its centre, in floats. */
static inline void request_as_written(struct request *request)
{
    struct view *settings = &request->settings;
    request->instrumentation.values = VALUES_WRITTEN;
    settings->samples = settings->supersample = 1;
    settings->forward = true;
    settings->show_nan = false;
    settings->given |= VIEW_BIT(samples) | VIEW_BIT(supersample) | VIEW_BIT(forward) | VIEW_BIT(show_nan);
}
