/* A step's instances at one moment, in the scene before its turn, with their hierarchy. */
#pragma once

#include "rays/hierarchy.h"
#include "render/plan/posing.h"
#include "render/trace/scene/material.h"

struct trace_mesh {
    const struct trace_material *material;
    struct hierarchy_mesh triangles;
    const struct attribute *normals, *tangents, *uvs[MESH_MAX_UV_SETS]; /* each is optional */
    const float4 *colours;                                              /* optional; linear */
};

struct trace_instance {
    const struct trace_mesh *mesh;
    float4 matrix[4]; /* columns */
    bool mirrored;
};

/* A zeroed geometry is empty. */
struct geometry {
    struct trace_mesh *meshes;
    size_t mesh_count;
    struct trace_instance *instances; /* in the order of the list */
    size_t instance_count;
    struct hierarchy *hierarchy;
    bool has_holes, has_glass, always_culls; /* some material does */
    struct posing posing;                    /* its own, since the meshes must outlast a frame */
    struct arena arena;
};

/* Fills a zeroed geometry; geometry_finish is due in any case. There is a material for each of the step's draws. */
bool geometry_make(struct geometry *geometry, const struct step *step, const struct trace_material *materials,
                   const struct view *view, int threads, struct error *err);
void geometry_finish(struct geometry *geometry);

INLINED float4 instance_turn(const struct trace_instance *instance, float4 v)
{
    return instance->matrix[0] * v[0] + instance->matrix[1] * v[1] + instance->matrix[2] * v[2];
}

/* A triangle's corners, counter-clockwise from its front unless the instance is mirrored. */
INLINED void instance_corners(const struct trace_instance *instance, uint32_t triangle, float4 out[3])
{
    const struct hierarchy_mesh *mesh = &instance->mesh->triangles;
    for (size_t c = 0; c < 3; c++)
        out[c] = instance_turn(instance, load3(mesh->points + (size_t)3 * mesh->corners[(size_t)3 * triangle + c])) +
                 instance->matrix[3];
}
