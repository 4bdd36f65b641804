#include "import/fbx/pose.h"

#include <stdlib.h>

mat4s fbx_rotation(vec3s angles, int order)
{
    static const uint8_t axes[FBX_ROTATION_ORDERS][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                                         {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    mat4s matrix = glms_mat4_identity();
    for (int i = 0; i < 3; i++) {
        int axis = axes[order][i];
        vec3s direction = glms_vec3_zero();
        direction.raw[axis] = 1;
        if (angles.raw[axis] != 0)
            matrix = glms_mat4_mul(matrix_rotation(direction, angles.raw[axis]), matrix);
    }
    return matrix;
}

/* A scale of zero hides what is under it, and must still be divided by. */
static vec3s invertible(vec3s scale)
{
    for (int c = 0; c < 3; c++)
        scale.raw[c] = fabsf(scale.raw[c]) < 1e-9F ? 1e-9F : scale.raw[c];
    return scale;
}

/* A node's own scaling, and that with all that it inherits. */
struct scales {
    vec3s own, whole;
};

/* T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1. Where the parent's scale is inherited in another
 * way than by multiplying matrices, it is undone first. That does not change where the node is. */
static mat4s local_matrix(const struct fbx_node *node, const vec3s *values, struct scales parent, struct scales *out)
{
    mat4s rotation = glms_mat4_mul(glms_mat4_mul(fbx_rotation(values[FBX_PRE_ROTATION], 0),
                                                 fbx_rotation(values[FBX_ROTATION], node->rotation_order)),
                                   glms_mat4_transpose(fbx_rotation(values[FBX_POST_ROTATION], 0)));
    vec3s scaling = values[FBX_SCALING], pivot = values[FBX_SCALING_PIVOT];
    vec3s inner = glms_vec3_add(glms_vec3_sub(values[FBX_SCALING_OFFSET], values[FBX_ROTATION_PIVOT]),
                                glms_vec3_sub(pivot, glms_vec3_mul(scaling, pivot)));
    vec3s outer =
        glms_vec3_add(values[FBX_TRANSLATION], glms_vec3_add(values[FBX_ROTATION_OFFSET], values[FBX_ROTATION_PIVOT]));
    vec3s inherited = node->inherit == FBX_INHERIT_RRS ? glms_vec3_div(parent.whole, parent.own) : parent.whole;
    *out = (struct scales){invertible(scaling), invertible(glms_vec3_mul(inherited, invertible(scaling)))};

    mat4s matrix = glms_scale(rotation, scaling);
    for (int column = 0; node->inherit != FBX_INHERIT_RSRS && column < 3; column++)
        for (int row = 0; row < 3; row++)
            matrix.raw[column][row] *= node->inherit == FBX_INHERIT_RRS
                                           ? 1 / parent.own.raw[row]
                                           : parent.whole.raw[column] / parent.whole.raw[row];
    matrix.col[3] = glms_vec4(glms_vec3_add(outer, glms_mat4_mulv3(rotation, inner, 0)), 1);
    return matrix;
}

/* Past its first and last shapes, a channel goes on in a straight line. */
static void add_weights(const struct fbx_shape_channel *channel, float percent, float *weights)
{
    const struct fbx_shape_key *from = channel->keys, *last = from + channel->key_count - 1;
    while (from + 1 < last && from[1].percent <= percent)
        from++;
    float span = from[1].percent - from->percent, share = span > 0 ? (percent - from->percent) / span : 1;
    if (from->target >= 0)
        weights[from->target] += 1 - share;
    if (from[1].target >= 0)
        weights[from[1].target] += share;
}

static void set_weights(const struct fbx_morph *morph, const vec3s *values, struct model_node *node,
                        struct arena *arena)
{
    float *weights = arena_zeroed(arena, morph->target_count, sizeof *weights);
    for (size_t i = 0; i < morph->channel_count; i++)
        add_weights(&morph->channels[i], values[morph->channels[i].value].x, weights);
    node->weights = weights;
    node->weight_count = morph->target_count;
}

static void aim_nodes(const struct fbx_rest_pose *rest, struct model_node *nodes)
{
    mat4s *world = memory_zeroed(rest->node_count, sizeof *world);
    for (size_t i = 0; i < rest->node_count; i++)
        world[i] = i ? glms_mat4_mul(world[nodes[i].parent], nodes[i].matrix) : nodes[i].matrix;
    for (size_t i = 0; i < rest->node_count; i++) {
        if (!rest->nodes[i].aim)
            continue;
        mat4s parent = world[nodes[i].parent];
        vec3s eye = glms_vec3(parent.col[3]), up = glms_vec3_zero();
        vec3s back = vec3_unit(glms_vec3_sub(eye, glms_vec3(world[rest->nodes[i].aim].col[3])));
        up.raw[rest->up] = 1;
        up = fabsf(back.raw[rest->up]) < 0.9999F ? up : glms_vec3(parent.col[1]);
        if (glms_vec3_norm(glms_vec3_cross(up, back)) > 1e-6F && matrix_determinant(parent) != 0)
            nodes[i].matrix =
                glms_mat4_mul(glms_mat4_inv(parent), matrix_rigid_inverse(glms_look(eye, glms_vec3_negate(back), up)));
    }
    free(world);
}

void fbx_pose(const struct fbx_rest_pose *rest, const vec3s *values, struct model_node *nodes, struct arena *arena)
{
    struct inherited {
        struct scales scales;
        bool invisible;
    } *all = memory_zeroed(rest->node_count, sizeof *all);
    bool aims = false;
    for (size_t i = 0; i < rest->node_count; i++) {
        const struct fbx_node *node = &rest->nodes[i];
        const vec3s *own = values + i * FBX_NODE_VALUES;
        struct inherited parent = i ? all[nodes[i].parent] : (struct inherited){{glms_vec3_one(), glms_vec3_one()}};
        all[i].scales = parent.scales;
        if (!node->fixed)
            nodes[i].matrix = local_matrix(node, own, parent.scales, &all[i].scales);
        all[i].invisible =
            !(own[FBX_VISIBILITY].x > 0 || node->always_visible) || (node->inherits_visibility && parent.invisible);
        nodes[i].hidden = all[i].invisible || node->never_shown;
        if (node->morph)
            set_weights(node->morph, values, &nodes[i], arena);
        aims |= node->aim > 0;
    }
    free(all);
    if (aims)
        aim_nodes(rest, nodes);
}
