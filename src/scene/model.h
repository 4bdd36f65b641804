/* What an object draws: meshes on a tree of joints, with materials and animation. A primitive is a model of one part.
 */
#pragma once

#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/view.h"

/* A node of the model's tree. A parent comes before its children. */
struct joint {
    const char *name;
    int parent; /* -1 for a root */
    mat4s matrix;
    /* The same in parts, which tracks replace. */
    vec3s translation, scale;
    versors rotation;
    const float *weights; /* optional: morph weights in place of the targets' own */
    size_t weight_count;
};

struct influence {
    uint32_t vertex;
    float weight;
};

struct bone {
    int joint;
    mat4s offset; /* from the mesh's space to the joint's */
    const struct influence *influences;
    size_t influence_count;
};

struct morph_target {
    const float *positions, *normals; /* whole values, not offsets; either may be NULL */
    float weight;
};

/* A mesh with all that deforms and colours it. Several joints may carry one. */
struct surface {
    struct mesh mesh;
    const struct material *material; /* NULL for the default */
    bool flat;                       /* shade each triangle by its own plane */
    const struct bone *bones;
    size_t bone_count;
    const struct morph_target *targets;
    size_t target_count;
};

struct part {
    int joint;
    const struct surface *surface;
};

enum track_path { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE, TRACK_WEIGHTS };

enum interpolation { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC };

struct track {
    int joint;
    enum track_path path;
    enum interpolation interpolation;
    size_t size;      /* floats in a value */
    size_t key_count; /* at least 1 */
    const float *times;
    const float *values; /* a cubic key is three values: the tangent in, the value, the tangent out */
};

struct clip {
    const char *name;
    double duration; /* seconds */
    const struct track *tracks;
    size_t track_count;
};

struct model {
    const char *path; /* NULL unless it came from a model file */
    enum axis up;
    struct joint *joints;
    size_t joint_count;
    const struct part *parts;
    size_t part_count;
    const struct material *materials;
    size_t material_count;
    const struct clip *clips;
    size_t clip_count;
};

const struct model *model_from_mesh(struct arena *arena, const struct mesh *mesh);

/* Finds a clip by name or index; a NULL `wanted` means the first. *out is NULL if no clip is to play. */
bool model_find_clip(const struct model *model, const char *wanted, const struct clip **out, struct error *err);

/* Writes the track's value at a time. Outside its keys, the nearest one holds. */
void track_sample(const struct track *track, double time, float *out);
