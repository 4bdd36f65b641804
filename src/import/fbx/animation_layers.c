/* Blends an animation stack's layers, from the lowest up. */
#include <stdlib.h>
#include <string.h>

#include "import/fbx/pose.h"

static vec3s sample(const struct fbx_curve_node *node, double time)
{
    vec3s value = node->constant;
    for (int c = 0; c < 3; c++)
        if (node->curves[c])
            value.raw[c] = (float)fmax(fmin(curve_sample(node->curves[c], time), MAX_COORDINATE), -MAX_COORDINATE);
    return value;
}

/* The inverse of fbx_rotation, for the order XYZ. */
static vec3s angles_of(versors rotation)
{
    mat4s m = glms_quat_mat4(rotation);
    float cosine = hypotf(m.m00, m.m01);
    bool locked = cosine < 1e-5F;
    vec3s angles = {{locked ? atan2f(-m.m21, m.m11) : atan2f(m.m12, m.m22), atan2f(-m.m02, cosine),
                     locked ? 0 : atan2f(m.m01, m.m00)}};
    return glms_vec3_divs(angles, (float)radians(1));
}

/* Maya takes the angles to be in the order XYZ here, whatever the node's own. */
static vec3s blend_rotation(vec3s below, vec3s value, bool additive, float weight)
{
    versors base = glms_mat4_quat(fbx_rotation(below, 0)), turn = glms_mat4_quat(fbx_rotation(value, 0)), mixed;
    rotation_slerp((additive ? glms_quat_identity() : base).raw, turn.raw, weight, mixed.raw);
    return angles_of(additive ? glms_quat_mul(base, mixed) : mixed);
}

static vec3s blend_scaling(vec3s below, vec3s value, bool additive, float weight)
{
    for (int c = 0; c < 3; c++) {
        float kept = additive ? below.raw[c] : copysignf(powf(fabsf(below.raw[c]), 1 - weight), below.raw[c]);
        below.raw[c] = kept * copysignf(powf(fabsf(value.raw[c]), weight), value.raw[c]);
    }
    return below;
}

static vec3s blend(const struct fbx_rest_pose *rest, const struct fbx_layer *layer, size_t index, vec3s below,
                   vec3s value, float weight)
{
    size_t node = index / FBX_NODE_VALUES, kind = node < rest->node_count ? index % FBX_NODE_VALUES : FBX_NODE_VALUES;
    if (kind == FBX_VISIBILITY || (!layer->additive && weight == 1))
        return value;
    if (kind == FBX_ROTATION && !layer->rotation_by_channel)
        return blend_rotation(below, value, layer->additive, weight);
    if (kind == FBX_SCALING && !layer->scale_adds)
        return blend_scaling(below, value, layer->additive, weight);
    return layer->additive ? glms_vec3_muladds(value, weight, below) : glms_vec3_lerp(below, value, weight);
}

void fbx_evaluate(const void *data, double time, struct model_node *nodes, struct arena *arena)
{
    const struct fbx_stack *stack = data;
    const struct fbx_rest_pose *rest = stack->rest;
    vec3s *values = memcpy(memory_resize(NULL, rest->value_count, sizeof *values), rest->values,
                           rest->value_count * sizeof *values);
    time += stack->start;
    for (const struct fbx_layer *layer = stack->items; layer < stack->items + stack->count; layer++) {
        float weight = glm_clamp_zo(sample(&layer->weight, time).x / 100);
        for (size_t i = 0; weight > 0 && i < layer->count; i++) {
            size_t index = layer->items[i].value;
            values[index] = blend(rest, layer, index, values[index], sample(&layer->items[i], time), weight);
        }
    }
    fbx_pose(rest, values, nodes, arena);
    free(values);
}
