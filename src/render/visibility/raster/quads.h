/* Packs fragments' quads side by side into small images, to be shaded with no lane idle, and blends what comes back.
 * A quad keeps its 2x2 shape, so derivatives and mipmaps work as they do on a triangle. */
#pragma once

#include "render/visibility/raster/blend.h"
#include "render/visibility/raster/interpolate.h"

enum { MOST_BANDS = 20 }; /* room for the varyings, and for what the shader adds to them */
enum { BAND_WIDTH = 64, BAND_HEIGHT = 256, BAND_PIXELS = BAND_WIDTH * BAND_HEIGHT };

/* Rows that hold the quads of one draw. */
struct quad_run {
    const struct raster_draw *draw;
    size_t instance; /* the first */
    int first_row, rows;
    size_t first_fragment, fragment_count;
};

struct packed_quads {
    const struct quad_run *runs;
    size_t run_count;
    int rows;
    float4 *varyings; /* MOST_BANDS images. Spare quads at the end of a run repeat its last. */
    const struct shaded_fragment *fragments;
};

/* The fragment stage. Each batch goes through its calls in turn. The next batch is packed and sampled between `start`
 * and `finish`, so that a driver's threads can shade meanwhile. */
struct quad_shader {
    void (*sample)(void *user, const struct packed_quads *quads); /* for a colourless framebuffer, it does all */
    void (*start)(void *user, const struct packed_quads *quads);  /* optional */
    void (*finish)(void *user, int rows, float4 *colours);        /* fills so many rows of a band */
    int rows; /* the most in a batch; even, and at most BAND_HEIGHT */
    void *user;
};

struct quad_packer;

struct quad_packer *quad_packer_create(void);
void quad_packer_destroy(struct quad_packer *packer);
void quad_packer_begin(struct quad_packer *packer, struct framebuffer *framebuffer, struct viewport viewport,
                       struct quad_shader shader);

/* Fragments reach the framebuffer in the order of adding. Their triangles count from `first_id`. The instance must be
 * selected. */
void quad_packer_add(struct quad_packer *packer, const struct raster_draw *draw, size_t instance, uint32_t first_id,
                     const struct fragment *fragments, size_t count);

/* Flushes. From then on, fragments are not blended but kept there, as by blend_keep, until it is NULL. */
void quad_packer_keep(struct quad_packer *packer, float4 *kept);

/* Shades and blends what is waiting. */
void quad_packer_flush(struct quad_packer *packer);
