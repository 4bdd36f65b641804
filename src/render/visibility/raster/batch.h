/* Packs fragments' quads side by side into small images, to be shaded with no lane idle, and blends what comes back.
 * A quad keeps its 2x2 shape, so derivatives and mipmaps work as they do on a triangle. */
#pragma once

#include "render/visibility/raster/blend.h"
#include "render/visibility/raster/interpolate.h"

enum { BATCH_BANDS = 20 }; /* room for the varyings, and for what the shader adds to them */
enum { BATCH_WIDTH = 64, BATCH_HEIGHT = 512, BATCH_PIXELS = BATCH_WIDTH * BATCH_HEIGHT };

/* Rows that hold the quads of one draw. */
struct batch_run {
    const struct raster_draw *draw;
    int first_row, rows;
    size_t first_fragment, fragment_count;
};

struct shading_batch {
    const struct batch_run *runs;
    size_t run_count;
    int rows;
    float4 *varyings; /* BATCH_BANDS images. Spare quads at the end of a run repeat its last. */
    float4 *colours;  /* one such image, for the shader to fill */
};

/* The fragment stage. */
struct quad_shader {
    void (*shade)(void *user, const struct shading_batch *batch);
    void *user;
};

struct batcher;

struct batcher *batcher_create(void);
void batcher_destroy(struct batcher *batcher);
void batcher_begin(struct batcher *batcher, struct framebuffer *framebuffer, struct viewport viewport,
                   struct quad_shader shader);

/* Fragments reach the framebuffer in the order of adding. Their triangles count from `first_id`. */
void batcher_add(struct batcher *batcher, const struct raster_draw *draw, uint32_t first_id,
                 const struct fragment *fragments, size_t count);

/* Shades and blends what is waiting. */
void batcher_flush(struct batcher *batcher);
