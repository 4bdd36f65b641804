/* The engine's front door: a request in, a frame out.
 *
 * No call has to come before another, and no frame depends on those before it. A renderer keeps its contexts, and what
 * it made for the last request, only to save time. It and a scene may be finished in either order. */
#pragma once

#include "render/request.h"
#include "scene/setup.h"

struct render_options {
    struct gpu_choice choice;
    bool expects_gpu; /* a guess, by which work starts before the context is there */
};

struct renderer;

/* Returns at once. The context starts meanwhile, and a failure to do so shows when it is first needed. */
struct renderer *renderer_create(const struct render_options *options);
void renderer_destroy(struct renderer *renderer);

/* Waits for the context. NULL on failure. */
const struct gpu_info *renderer_gpu(struct renderer *renderer, struct error *err);

/* The scene's warnings are among those that it gives. */
bool renderer_draw(struct renderer *renderer, const struct request *request, struct frame *frame,
                   struct warnings *warnings, struct error *err);

/* Frees what was made from the last scene now, and not only when another is drawn. */
void renderer_trim(struct renderer *renderer);

/* What can be known without drawing. */

/* Needs no context. The setup lasts until the renderer's next call. NULL on failure. */
const struct setup *renderer_setup(struct renderer *renderer, const struct request *request, struct error *err);

/* Does all that drawing needs short of drawing: reads shaders and textures, compiles, and uploads. Only drawing tells
 * whether the picture has to go to softpipe. */
bool renderer_prepare(struct renderer *renderer, const struct request *request, struct frame_info *info,
                      struct warnings *warnings, struct error *err);

/* Where the objects are. */
bool renderer_measure(struct renderer *renderer, const struct request *request, struct world_bounds *out,
                      struct error *err);

/* How far they reach from the centre of those bounds, as the greatest dot product with each of some vectors. */
bool renderer_measure_reaches(struct renderer *renderer, const struct request *request, struct world_reach *reaches,
                              size_t count, struct error *err);

struct inventory;

/* Fills a zeroed inventory: see render/inspect/inventory.h. */
bool renderer_inventory(struct renderer *renderer, const struct request *request, struct inventory *out,
                        struct error *err);

/* Fails if drawing would refuse the request at that time, in seconds. */
bool renderer_check_time(struct renderer *renderer, const struct request *request, double time, struct error *err);

/* What drawing leaves behind. Each of these draws the request, unless it is the one that was drawn last. */

bool renderer_read_pass(struct renderer *renderer, const struct request *request, struct pass_output output,
                        struct words *out, struct error *err);
bool renderer_read_buffer(struct renderer *renderer, const struct request *request, const struct scene_buffer *buffer,
                          struct words *out, struct error *err);

/* Warns of each pass and buffer that should be finite and is not. */
bool renderer_check_finite(struct renderer *renderer, const struct request *request, struct warnings *warnings,
                           struct error *err);

/* Adds the paths of the user's shaders that are compiled as desktop GLSL, or else of those compiled as OpenGL ES. */
bool renderer_list_shaders(struct renderer *renderer, const struct request *request, bool desktop,
                           struct strings *paths, struct error *err);

/* Whether the picture is made to change with time. A failure counts as no. */
bool renderer_moves(struct renderer *renderer, const struct request *request);

enum blankness { NOT_BLANK, BLANK_BARE, BLANK_NAN, BLANK_DARK };

/* Whether nothing shows in the picture; see render/inspect/blank.h. `drawn` is optional: the request's frame, which
 * mostly settles it. If not, the request is drawn over another background, and a failure of that counts as not blank.
 */
enum blankness renderer_find_blank(struct renderer *renderer, const struct request *request, const struct frame *drawn);

/* Gives the warning for that, if there is one. `what` is such as "the picture". */
void renderer_warn_blank(const struct scene *scene, enum blankness blankness, const char *what,
                         struct warnings *warnings);
