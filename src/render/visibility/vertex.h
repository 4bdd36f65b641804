/* The built-in material's vertex stage on the CPU. It does what surface.vert does, and packs the varyings into bands of
 * four floats. */
#pragma once

#include "render/material/shading.h"
#include "render/visibility/raster/draw.h"

enum varying {
    VARYING_OFFSET,
    VARYING_NORMAL,
    VARYING_TANGENT,
    VARYING_COLOUR,
    VARYING_UV,
    VARYING_COUNT = VARYING_UV + MESH_MAX_UV_SETS
};

/* Where a draw's varyings lie. The vertex stage, the sampler and the shader all follow it. */
struct varying_layout {
    int slots[VARYING_COUNT][4]; /* of each component, in floats; the first is -1 if there is no such varying */
    int bands;
    const char *sources[VARYING_COUNT]; /* the attribute of each; NULL for its default */
    bool linear_colours;
};

struct varying_layout vertex_layout(struct varyings varyings, const struct material_use *use, bool uber);

/* The statements that unpack it, for varyings.glsl. */
const char *vertex_unpacking(const struct varying_layout *layout, struct arena *arena);

/* One instance in one frame. Set `layout`, and zero the rest. */
struct vertex_stage {
    const struct varying_layout *layout;
    const struct mesh *mesh;
    const struct attribute *attributes[VARYING_COUNT];
    mat4s to_clip, model, for_normals;
    vec4s camera;
    float handedness;
};

void vertex_select(struct vertex_stage *stage, const struct mesh *posed, const struct builtin_state *state);

/* For coarse shading: one for each band. */
void vertex_tolerances(const struct vertex_stage *stage, struct merge_tolerance out[MOST_VARYINGS]);

/* For a raster_draw whose `user` begins with a vertex_stage. */
void vertex_place(const struct raster_draw *draw, size_t first, size_t count, float4 *positions);
void vertex_vary(const struct raster_draw *draw, size_t vertex, float4 *bands);
