/* From the values of an FBX's properties to its nodes' matrices, visibility and morph weights: at rest, and as layers
 * of curves change them. This is what stays of the file once the model is made. */
#pragma once

#include "import/curve.h"
#include "model/model.h"

/* The properties of a node that curves may change. */
enum fbx_node_value {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_VISIBILITY,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_NODE_VALUES
};

/* The order in which the parent's rotation and scaling, in capitals, and the child's apply. */
enum fbx_inherit { FBX_INHERIT_RRSS, FBX_INHERIT_RSRS, FBX_INHERIT_RRS };

enum { FBX_ROTATION_ORDERS = 6 };

/* A blend shape's channel passes through its shapes in turn. */
struct fbx_shape_key {
    float percent;
    int target; /* -1 for the mesh itself, at 0 percent */
};

struct fbx_shape_channel {
    size_t value;                     /* its percent, among the pose's values */
    const struct fbx_shape_key *keys; /* two or more, rising */
    size_t key_count;
};

struct fbx_morph {
    const struct fbx_shape_channel *channels;
    size_t channel_count, target_count;
};

struct fbx_node {
    int rotation_order; /* XYZ, XZY, YZX, YXZ, ZXY, ZYX: the first axis turns first */
    enum fbx_inherit inherit;
    bool fixed; /* the file has no such node, and its matrix stays as it is */
    int aim;    /* of a fixed node: one that its -Z is turned towards, or 0 */
    bool inherits_visibility;
    bool never_shown, always_visible; /* whatever its own value says */
    const struct fbx_morph *morph;    /* optional */
};

struct fbx_rest_pose {
    struct fbx_node *nodes; /* beside the model's */
    size_t node_count;
    vec3s *values; /* FBX_NODE_VALUES for each node, and then any others */
    size_t value_count;
    enum axis up;
};

/* What one layer does to one value. */
struct fbx_curve_node {
    size_t value;
    const struct curve *curves[3]; /* each may be NULL */
    vec3s constant;                /* for those that are */
};

struct fbx_layer {
    struct fbx_curve_node weight; /* in percent */
    bool additive, rotation_by_channel, scale_adds;
    struct fbx_curve_node *items;
    size_t count;
};

struct fbx_stack {
    const struct fbx_rest_pose *rest;
    double start; /* the curves' time at the clip's zero */
    struct fbx_layer *items;
    size_t count;
};

/* Of angles in degrees. */
mat4s fbx_rotation(vec3s angles, int order);

/* Sets each node's `matrix`, `hidden` and `weights`. */
void fbx_pose(const struct fbx_rest_pose *rest, const vec3s *values, struct model_node *nodes, struct arena *arena);

/* A clip's `evaluate`, for a struct fbx_stack. */
void fbx_evaluate(const void *data, double time, struct model_node *nodes, struct arena *arena);
