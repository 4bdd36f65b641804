/* The step with USE_CHANNELS, with no work for the driver. It does on the CPU what channel.frag and from_geometry.frag
 * do. */
#pragma once

#include "render/visibility/sampled_maps.h"

/* What channel.frag has as macros and uniforms. */
struct geometry_material {
    float4 colour;
    float alpha_cutoff, normal_scale;
    bool translucent, premultiplied_map, cutout;
};

/* `effect` is the one that shading_add has made for the material. */
struct geometry_material geometry_material(const struct effect *effect);

/* Gives the frame an image for each of the channels but colour, with nothing in it. Returns one of them, or NULL on
 * failure. */
struct image *geometry_clear(struct frame *frame, unsigned channels, struct size size, struct error *err);

struct shade_request;
struct visibility_draw;

/* Writes what shows of a run, whose maps have been read, to the request's frame. */
void geometry_store(const struct shade_request *request, const struct visibility_draw *draw,
                    const struct packed_quads *quads, const struct quad_run *run);
