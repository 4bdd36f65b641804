#include "model/dual_quaternion.h"

#include <stdlib.h>

/* A stretch, which is blended linearly, and then a rigid motion. */
struct motion {
    vec4s real, dual;
    mat4s stretch;
};

static versors as_quaternion(vec4s v)
{
    return (versors){{v.x, v.y, v.z, v.w}};
}

static vec4s product(vec4s a, vec4s b)
{
    versors q = glms_quat_mul(as_quaternion(a), as_quaternion(b));
    return (vec4s){{q.x, q.y, q.z, q.w}};
}

static struct motion motion_of(mat4s joint)
{
    mat4s turn = glms_mat4_identity();
    vec3s x = vec3_unit(glms_vec3(joint.col[0])), z = vec3_unit(glms_vec3_cross(x, glms_vec3(joint.col[1])));
    if (!glms_vec3_eq(z, 0))
        turn = (mat4s){.col = {glms_vec4(x, 0), glms_vec4(glms_vec3_cross(z, x), 0), glms_vec4(z, 0), turn.col[3]}};
    versors q = glms_mat4_quat(turn);
    vec4s real = {{q.x, q.y, q.z, q.w}}, moved = glms_vec4(glms_vec3(joint.col[3]), 0);
    joint.col[3] = turn.col[3];
    return (struct motion){real, glms_vec4_scale(product(moved, real), 0.5F),
                           glms_mat4_mul(glms_mat4_transpose(turn), joint)};
}

static mat4s matrix_of(const struct motion *sum)
{
    float length = glms_vec4_norm(sum->real);
    vec4s real = glms_vec4_divs(sum->real, length), inverse = {{-real.x, -real.y, -real.z, real.w}};
    mat4s rigid = glms_quat_mat4(as_quaternion(real));
    rigid.col[3] = glms_vec4(glms_vec3(product(glms_vec4_scale(sum->dual, 2 / length), inverse)), 1);
    return glms_mat4_mul(rigid, glms_mat4_scale(sum->stretch, 1 / sum->stretch.m33));
}

void dual_quaternion_blend(const struct surface *surface, const mat4s *joints, size_t joint_count, mat4s *matrices)
{
    size_t rows = surface->mesh.vertices.rows;
    struct motion *motions = memory_zeroed(joint_count, sizeof *motions), *sums = memory_zeroed(rows, sizeof *sums);
    for (size_t i = 0; i < joint_count; i++)
        motions[i] = motion_of(joints[i]);
    for (size_t i = 0; i < surface->influence_count; i++) {
        const struct influence *influence = &surface->influences[i];
        const struct motion *joint = &motions[influence->joint];
        struct motion *sum = &sums[influence->vertex];
        /* A quaternion and its negative are one turn. The nearer gives the shorter way. */
        float weight = glms_vec4_dot(sum->real, joint->real) < 0 ? -influence->weight : influence->weight;
        sum->real = glms_vec4_muladds(joint->real, weight, sum->real);
        sum->dual = glms_vec4_muladds(joint->dual, weight, sum->dual);
        for (int c = 0; c < 4; c++)
            sum->stretch.col[c] = glms_vec4_muladds(joint->stretch.col[c], influence->weight, sum->stretch.col[c]);
    }
    for (size_t i = 0; i < rows; i++) {
        if (!(sums[i].stretch.m33 > 0 && glms_vec4_norm(sums[i].real) > 0))
            continue;
        mat4s blended = matrix_of(&sums[i]);
        for (int c = 0; c < 4; c++)
            matrices[i].col[c] = glms_vec4_lerp(matrices[i].col[c], blended.col[c], surface->dual_quaternion[i]);
    }
    free(motions);
    free(sums);
}
