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

/* The inverse of fbx_rotation. */
static vec3s angles_of(versors rotation, int order)
{
    mat4s m = glms_quat_mat4(rotation);
    int i = fbx_rotation_axes[order][0], j = fbx_rotation_axes[order][1], k = fbx_rotation_axes[order][2];
    float sign = (i + 1) % 3 == j ? 1 : -1, cosine = hypotf(m.raw[i][i], m.raw[i][j]);
    bool locked = cosine < 1e-5F;
    vec3s angles;
    angles.raw[i] = locked ? atan2f(-sign * m.raw[k][j], m.raw[j][j]) : atan2f(sign * m.raw[j][k], m.raw[k][k]);
    angles.raw[j] = atan2f(-sign * m.raw[i][k], cosine);
    angles.raw[k] = locked ? 0 : atan2f(sign * m.raw[i][j], m.raw[i][i]);
    return glms_vec3_divs(angles, (float)radians(1));
}

static versors mix_rotations(versors from, versors to, float weight)
{
    float values[8], times[] = {0, 1};
    memcpy(values, from.raw, sizeof from.raw);
    memcpy(values + 4, to.raw, sizeof to.raw);
    track_sample(&(struct track){.path = TRACK_ROTATION, .size = 4, .key_count = 2, times, values}, weight, from.raw);
    return from;
}

static vec3s blend_rotation(vec3s below, vec3s value, bool additive, float weight, int order)
{
    versors base = glms_mat4_quat(fbx_rotation(below, order)), turn = glms_mat4_quat(fbx_rotation(value, order));
    return angles_of(additive ? glms_quat_mul(base, mix_rotations(glms_quat_identity(), turn, weight))
                              : mix_rotations(base, turn, weight),
                     order);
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
        return blend_rotation(below, value, layer->additive, weight, rest->nodes[node].rotation_order);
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
