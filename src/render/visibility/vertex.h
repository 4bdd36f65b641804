/* The built-in material's vertex stage on the CPU. It does what surface.vert does, and packs the varyings as
 * varyings.glsl reads them. */
#pragma once

#include "render/effect.h"
#include "render/material/material.h"
#include "render/visibility/raster/draw.h"

enum { MATERIAL_VARYINGS = 6 };

/* What a draw's fragment shader reads. */
struct varying_layout {
    bool tangents, colours; /* there is a varying for them */
    bool has_normals, has_colours, linear_colours;
    int uv_sets, second_uvs, count; /* the middle one is the varying that holds sets 1 and 2 */
};

struct varying_layout vertex_layout(const struct effect *effect, const struct material_use *use);

/* One draw in one frame. */
struct vertex_stage {
    const struct varying_layout *layout;
    const struct attribute *position, *normal, *tangent, *colour, *uv[MESH_MAX_UV_SETS];
    mat4s to_clip, model, for_normals;
    vec4s camera;
    float handedness;
};

struct vertex_stage vertex_stage_make(const struct varying_layout *layout, const struct mesh *posed, mat4s model,
                                      mat4s view, mat4s projection, vec3s camera);

/* For coarse shading. */
void vertex_tolerances(const struct vertex_stage *stage, struct merge_tolerance out[MATERIAL_VARYINGS]);

/* For a raster_draw whose `user` begins with a vertex_stage. */
void vertex_place(const struct raster_draw *draw, size_t first, size_t count, float4 *positions);
void vertex_vary(const struct raster_draw *draw, size_t vertex, float4 *varyings);
