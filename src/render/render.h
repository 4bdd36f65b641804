/* A scene and a view in, an image out. Stills, sequences and tests all draw through this.
 *
 * A renderer keeps its contexts, its compiled shaders and the open scene's uploads from one picture to the next, but no
 * picture depends on those before it. It belongs in a worker process. */
#pragma once

#include "gpu/gpu.h"
#include "scene/scene.h"

struct render_options {
    struct gpu_choice choice;
    int threads; /* for a software driver; 0 draws on the calling thread */
};

struct renderer;

/* Returns at once. The context starts meanwhile, and a failure to do so shows when it is first needed. */
struct renderer *renderer_create(const struct render_options *options);
void renderer_destroy(struct renderer *renderer);

/* Loads a scene in place of the one before, unless it is that one. */
bool renderer_open(struct renderer *renderer, const char *path, struct error *err);

/* The scene last opened. After a failure, only its assets may be read. */
const struct scene *renderer_scene(const struct renderer *renderer);

/* Does all that drawing needs short of drawing: reads shaders and textures, compiles, and uploads.
 * What the request points to must last while the scene is open. */
bool renderer_prepare(struct renderer *renderer, const struct view *request, struct warnings *warnings,
                      struct error *err);

/* Prepares, if that is still to do, and draws. */
bool renderer_draw(struct renderer *renderer, const struct view *request, struct image *out, struct warnings *warnings,
                   struct error *err);

/* Of the context that was last prepared for. */
const struct gpu_info *renderer_gpu(const struct renderer *renderer);
