#include "import/collada/motion.h"

#include <string.h>

#include "base/text.h"

mat4s transform_matrix(const float *values)
{
    mat4s matrix = glms_mat4_identity();
    for (int i = 0; i < 12; i++)
        matrix.raw[i % 4][i / 4] = values[i];
    return matrix;
}

static mat4s translate(const float *values)
{
    return glms_translate_make(vec3_at(values, 0));
}

static mat4s scale(const float *values)
{
    return glms_scale_make(vec3_at(values, 0));
}

static mat4s rotate(const float *values)
{
    vec3s axis = vec3_unit(vec3_at(values, 0));
    return glms_vec3_eq(axis, 0) ? glms_mat4_identity() : matrix_rotation(axis, values[3]);
}

/* Axes with `back` as Z, and Y as near to `up` as it can be. */
static mat4s axes(vec3s back, vec3s up)
{
    back = glms_vec3_eq(back, 0) ? GLMS_ZUP : vec3_unit(back);
    vec3s right = vec3_unit(glms_vec3_cross(vec3_unit(up), back));
    if (glms_vec3_eq(right, 0))
        right = vec3_unit(glms_vec3_cross(fabsf(back.y) < 0.9F ? GLMS_YUP : GLMS_ZUP, back));
    return (mat4s){
        .col = {glms_vec4(right, 0), glms_vec4(glms_vec3_cross(back, right), 0), glms_vec4(back, 0), {{0, 0, 0, 1}}}};
}

static mat4s lookat(const float *values)
{
    vec3s eye = vec3_at(values, 0);
    return glms_mat4_mul(glms_translate_make(eye), axes(glms_vec3_sub(eye, vec3_at(values, 1)), vec3_at(values, 2)));
}

/* Points slide along the first axis, by how far they lie along the second. The specification has the axes the other
 * way round, but this is what Maya's exporters write, and what Khronos's conformance pictures show. */
static mat4s skew(const float *values)
{
    vec3s along = vec3_unit(vec3_at(values + 1, 0)), by = vec3_unit(vec3_at(values + 1, 1));
    mat4s matrix = glms_mat4_identity();
    for (int i = 0; i < 9; i++)
        matrix.raw[i / 3][i % 3] += (float)(tan(radians(values[0])) * along.raw[i % 3] * by.raw[i / 3]);
    return matrix;
}

const struct transform_kind *transform_kind_named(const char *name)
{
    static const struct transform_kind kinds[] = {{"matrix", 16, transform_matrix},
                                                  {"translate", 3, translate},
                                                  {"rotate", 4, rotate},
                                                  {"scale", 3, scale},
                                                  {"lookat", 9, lookat},
                                                  {"skew", 7, skew}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(name, kinds[i].name))
            return &kinds[i];
    return NULL;
}

/* Splits a matrix into a turn and what comes before that, which keeps its shear and any mirroring. */
static versors split(const float *values, mat4s *stretch)
{
    mat4s matrix = transform_matrix(values), turn = axes(glms_vec3(matrix.col[2]), glms_vec3(matrix.col[1]));
    *stretch = glms_mat4_mul(glms_mat4_transpose(turn), matrix);
    return glms_mat4_quat(turn);
}

void transform_mix(const float *from, const float *to, float share, float *out)
{
    mat4s first, second;
    versors turns[] = {split(from, &first), split(to, &second)}, turn;
    rotation_slerp(turns[0].raw, turns[1].raw, share, turn.raw);
    for (int c = 0; c < 3; c++)
        first.col[c] = glms_vec4_lerp(first.col[c], second.col[c], share);
    mat4s matrix = glms_mat4_mul(glms_quat_mat4(turn), first);
    for (int i = 0; i < 16; i++)
        out[i] = i % 4 == 3 ? glm_lerp(from[i], to[i], share) : matrix.raw[i % 4][i / 4];
}

mat4s variable_matrix(const struct variable *variable, const float *values)
{
    mat4s matrix = glms_mat4_identity();
    for (size_t i = 0, at = 0; at < variable->size; at += variable->transforms[i++]->size)
        matrix = glms_mat4_mul(matrix, variable->transforms[i]->matrix(values + at));
    return matrix;
}

static void sample(const struct channel *channel, double time, float *out)
{
    if (!channel->matrices) {
        for (size_t i = 0; i < channel->member.count; i++)
            out[i] = (float)curve_sample(&channel->curves[i], time);
        return;
    }
    double place = fmin(fmax(curve_sample(channel->curves, time), 0), (double)channel->curves->key_count - 1);
    const float *from = channel->matrices + (size_t)place * 16;
    if (place == floor(place))
        memcpy(out, from, 16 * sizeof *out);
    else
        transform_mix(from, from + 16, (float)(place - floor(place)), out);
}

static void drive(const struct driven *driven, double time, struct model_node *nodes, struct arena *arena)
{
    const struct variable *variable = driven->variable;
    float *values = arena_copy(arena, variable->values, variable->size, sizeof *values);
    for (size_t i = 0; i < driven->channels.count; i++)
        sample(&driven->channels.items[i], time, values + driven->channels.items[i].member.first);
    mat4s matrix = variable->role == VARIABLE_TRANSFORMS ? variable_matrix(variable, values) : glms_mat4_identity();
    for (size_t i = 0; i < variable->nodes.count; i++) {
        struct model_node *node = &nodes[variable->nodes.items[i]];
        if (variable->role == VARIABLE_TRANSFORMS) {
            node->matrix = matrix;
        } else if (variable->role == VARIABLE_WEIGHTS) {
            node->weights = values;
            node->weight_count = variable->size;
        } else {
            node->hidden = *values <= 0;
        }
    }
}

void motion_evaluate(const void *data, double time, struct model_node *nodes, struct arena *arena)
{
    const struct motion *motion = data;
    for (size_t i = 0; motion->hidden && i < motion->node_count; i++)
        nodes[i].hidden = motion->hidden[i];
    for (size_t i = 0; i < motion->driven.count; i++)
        drive(&motion->driven.items[i], motion->start + time, nodes, arena);
    for (size_t i = 1; motion->hidden && i < motion->node_count; i++)
        nodes[i].hidden |= nodes[nodes[i].parent].hidden;
}
