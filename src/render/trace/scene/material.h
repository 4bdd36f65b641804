/* A draw's material, and its values at a point. */
#pragma once

#include "render/plan/step.h"
#include "render/trace/bsdf/bsdf.h"
#include "render/trace/scene/map.h"

struct trace_material {
    const struct material *given;
    const struct trace_map *maps[MAP_COUNT]; /* NULL for none */
    unsigned uv_sets;                        /* a bit for each that those read */
    struct bsdf_inputs plain;                /* with no map applied */
    float4 colour, emissive;
    float4 absorption; /* for each unit of the scene */
    enum cull cull;
    bool always_culls; /* its faces are there once for each side, so not only the camera's rays cull them */
    bool blends, has_holes, glass;
    bool solid; /* its mesh bounds a medium */
    bool emits;
};

/* A point on a surface, in the scene before its turn. Its normals are on the side that the ray comes from. */
struct surface_point {
    struct map_place place;
    float4 colour; /* of the vertices */
    float4 position;
    float4 plane;              /* the triangle's own normal */
    float4 normal;             /* the vertices' */
    float4 tangent, bitangent; /* zero if there are none */
    float4 bulge;              /* from the triangle up to the smooth surface that it stands for */
    float clearance;           /* how far from the plane a ray must start, for rounding not to put it behind that */
    bool front;                /* by its winding */
};

/* Adds its maps and the albedos that it needs. */
bool trace_material_make(struct trace_material *material, const struct draw *draw, struct trace_maps *maps,
                         struct albedos *albedos, struct error *err);

/* These need only the point's place and colour. The first gives the base colour, and as its alpha the share of rays
 * that meet the surface. */
float4 trace_material_colour(const struct trace_material *material, const struct surface_point *point);
float4 trace_material_emission(const struct trace_material *material, const struct surface_point *point, float cosine);

/* `eta` is as in the inputs. */
void trace_material_inputs(const struct trace_material *material, const struct surface_point *point, float4 view,
                           float4 colour, float eta, struct bsdf_inputs *out);

/* An index of 0 stands for an infinite one. */
INLINED float trace_material_ior(const struct trace_material *material)
{
    return material->given->ior > 0 ? (float)material->given->ior : 1000;
}
