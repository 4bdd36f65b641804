/* A setup and a view in, a frame out. Stills, sequences and tests all draw through this.
 *
 * A renderer keeps its contexts, its compiled shaders and the open scene's uploads from one picture to the next, but no
 * picture depends on those before it. It belongs in a worker process. */
#pragma once

#include "gpu/gpu.h"
#include "image/origin.h"
#include "render/frame.h"
#include "scene/setup.h"

struct render_options {
    struct gpu_choice choice;
    int threads;      /* for a software driver; 0 draws on the calling thread */
    bool expects_gpu; /* a guess, by which work starts before the context is there */
};

struct renderer;

/* Returns at once. The context starts meanwhile, and a failure to do so shows when it is first needed. */
struct renderer *renderer_create(const struct render_options *options);
void renderer_destroy(struct renderer *renderer);

/* Makes a setup the one to draw. It must last until the next call, or until renderer_forget_scene. `assets` are its
 * scene's, and take the files that shaders and textures read. */
void renderer_use(struct renderer *renderer, const struct setup *setup, struct assets *assets);

/* `notice` gets a warning of slow work as that work begins, and not only once it is done. */
void renderer_listen(struct renderer *renderer, void (*notice)(const struct error *warning));

/* Says what frames are to hold from now on. At first that is colour alone, in 8 bits. */
void renderer_want(struct renderer *renderer, struct frame_outputs outputs);

/* Says whether the open scene will be drawn more than once. It changes only the time and the memory taken. */
void renderer_expect(struct renderer *renderer, bool many_frames);

/* Lets the next preparing choose the shaders that this view will need. */
void renderer_expect_size(struct renderer *renderer, const struct view *view);

/* Drops all that was made from a scene. It is due before that scene is finished, or another is used. */
void renderer_forget_scene(struct renderer *renderer);

/* Does all that drawing needs short of drawing: reads shaders and textures, compiles, and uploads. `windowed` says
 * whether windows will be drawn in place of whole pictures. */
bool renderer_prepare_windows(struct renderer *renderer, bool windowed, struct warnings *warnings, struct error *err);

/* Goes back to the driver that was chosen, which each picture is first drawn on. */
void renderer_begin_picture(struct renderer *renderer);

/* For when plan_find_cut finds a draw: makes a driver with no cap on loops the one to draw with, until the next picture
 * begins, and says so. Fails if there is none. */
bool renderer_lift_cap(struct renderer *renderer, struct warnings *warnings, struct error *err);

/* Begins a picture, and prepares for windows or whole pictures, whichever came last. */
bool renderer_prepare(struct renderer *renderer, struct warnings *warnings, struct error *err);

/* Prepares, if that is still to do, and draws. `view` has every setting, and only those that are per frame may differ
 * from the setup's. */
bool renderer_draw(struct renderer *renderer, const struct view *view, struct window window, struct frame *out,
                   struct warnings *warnings, struct error *err);

/* Where the objects are in that view. */
bool renderer_measure(struct renderer *renderer, const struct view *view, struct world_bounds *out,
                      struct warnings *warnings, struct error *err);

/* How many pixels beyond its edges a window must reach for none of what shows in it to be clipped. Only once prepared.
 */
int renderer_window_margin(const struct renderer *renderer);

/* The longest side that the driver can draw. INT_MAX until something has been prepared. */
int renderer_known_limit(const struct renderer *renderer);

/* Of the context that was last prepared for. */
const struct gpu_info *renderer_gpu(const struct renderer *renderer);

/* Only once prepared, as is the next. */
struct origin renderer_origin(const struct renderer *renderer);

/* Adds the paths of the user's shaders that are compiled as desktop GLSL, or else of those compiled as OpenGL ES. */
void renderer_list_shaders(const struct renderer *renderer, bool desktop, struct strings *paths);

/* For this folder alone. It holds the last frame's targets and buffers. */
const struct plan *renderer_plan(const struct renderer *renderer);
