#include "scene/pose.h"

#include <string.h>

bool pose_moment(const struct object *object, const struct view *view, struct moment *moment, struct error *err)
{
    const struct model *model = object->model;
    *moment = (struct moment){.up = model->path && view_gives(view, VIEW_MODEL_UP) ? view->model_up : model->up};
    if (!model_find_clip(model, view->animation, &moment->clip, err))
        return false;
    if (moment->clip && moment->clip->duration > 0)
        moment->clip_time = view->time - moment->clip->duration * floor(view->time / moment->clip->duration);
    for (size_t i = 0; i < MAX_ROTATIONS; i++)
        moment->rotation_times[i] = view->time;
    return true;
}

static mat4s placement(const struct object *object, const struct moment *moment)
{
    static const mat4s upright[] = {
        [AXIS_X] = {{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
        [AXIS_Y] = {GLM_MAT4_IDENTITY_INIT},
        [AXIS_Z] = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}},
    };
    mat4s matrix = glms_mat4_mul(glms_scale_make(object->scale), upright[moment->up]);
    for (size_t i = 0; i < object->rotate.count; i++) {
        const struct rotation *rotation = &object->rotate.items[i];
        double degrees = rotation->degrees + rotation->speed * moment->rotation_times[i];
        matrix = glms_mat4_mul(matrix_rotation(rotation->axis, degrees), matrix);
    }
    return glms_mat4_mul(glms_translate_make(object->translate), matrix);
}

static void apply_track(const struct track *track, double time, struct joint *joint, struct arena *arena)
{
    if (track->path == TRACK_WEIGHTS) {
        float *weights = arena_zeroed(arena, track->size, sizeof *weights);
        track_sample(track, time, weights);
        joint->weights = weights;
        joint->weight_count = track->size;
        return;
    }
    float *const members[] = {joint->translation.raw, joint->rotation.raw, joint->scale.raw};
    track_sample(track, time, members[track->path]);
    mat4s turned = glms_quat_mat4(glms_quat_normalize(joint->rotation));
    joint->matrix = glms_mat4_mul(glms_translate_make(joint->translation), glms_scale(turned, joint->scale));
}

/* A copy of the joints, animated, with each matrix leading to the model's space. */
static const struct joint *pose_joints(const struct model *model, const struct moment *moment, struct arena *arena)
{
    struct joint *joints = arena_copy(arena, model->joints, model->joint_count, sizeof *joints);
    for (size_t i = 0; moment->clip && i < moment->clip->track_count; i++) {
        const struct track *track = &moment->clip->tracks[i];
        apply_track(track, moment->clip_time, &joints[track->joint], arena);
    }
    for (size_t i = 0; i < model->joint_count; i++)
        if (joints[i].parent >= 0)
            joints[i].matrix = glms_mat4_mul(joints[joints[i].parent].matrix, joints[i].matrix);
    return joints;
}

static const float *values_of(const struct mesh *mesh, const char *name)
{
    const struct attribute *attribute = attributes_find(&mesh->vertices, name);
    return attribute ? attribute->values : NULL;
}

static void add_difference(float *sum, const float *target, const float *base, float weight, size_t count)
{
    for (size_t i = 0; target && i < count; i++)
        sum[i] += weight * (target[i] - base[i]);
}

static void morph(const struct surface *surface, const struct joint *joint, struct mesh *mesh, struct arena *arena)
{
    size_t count = mesh->vertices.rows * 3;
    const float *base_normals = values_of(mesh, ATTRIBUTE_NORMAL);
    float *positions = arena_copy(arena, mesh->points, count, sizeof(float));
    float *normals = base_normals ? arena_copy(arena, base_normals, count, sizeof(float)) : NULL;
    for (size_t i = 0; i < surface->target_count; i++) {
        const struct morph_target *target = &surface->targets[i];
        float weight = i < joint->weight_count ? joint->weights[i] : target->weight;
        if (weight != 0)
            add_difference(positions, target->positions, mesh->points, weight, count);
        if (weight != 0 && normals)
            add_difference(normals, target->normals, base_normals, weight, count);
    }
    attributes_put(&mesh->vertices, ATTRIBUTE_POSITION, 3, mesh->points = positions);
    if (normals)
        attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3, normals);
}

/* One matrix for each vertex. A vertex that no bone moves follows the joint that carries the mesh. */
static const mat4s *blend_bones(const struct surface *surface, const struct joint *joints, const struct joint *carrier,
                                struct arena *scratch)
{
    size_t rows = surface->mesh.vertices.rows;
    mat4s *matrices = arena_zeroed(scratch, rows, sizeof *matrices);
    for (size_t b = 0; b < surface->bone_count; b++) {
        const struct bone *bone = &surface->bones[b];
        mat4s matrix = glms_mat4_mul(joints[bone->joint].matrix, bone->offset);
        for (size_t i = 0; i < bone->influence_count; i++) {
            mat4s *sum = &matrices[bone->influences[i].vertex];
            for (int column = 0; column < 4; column++)
                sum->col[column] = glms_vec4_muladds(matrix.col[column], bone->influences[i].weight, sum->col[column]);
        }
    }
    for (size_t i = 0; i < rows; i++) {
        float total = matrices[i].m33;
        matrices[i] = total > 0 ? glms_mat4_scale(matrices[i], 1 / total) : carrier->matrix;
    }
    return matrices;
}

static void skin_attribute(struct mesh *mesh, const char *name, const mat4s *matrices, float w, struct arena *arena)
{
    const struct attribute *attribute = attributes_find(&mesh->vertices, name);
    if (!attribute)
        return;
    size_t size = (size_t)attribute->size;
    float *values = arena_copy(arena, attribute->values, mesh->vertices.rows * size, sizeof *values);
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        vec3s moved = glms_mat4_mulv3(matrices[i], vec3_at(values + i * size, 0), w);
        vec3_store(values + i * size, 0, w == 0 ? vec3_unit(moved) : moved);
    }
    attributes_put(&mesh->vertices, name, attribute->size, values);
}

static void skin(const struct part *part, const struct joint *joints, struct mesh *mesh, struct arena *arena)
{
    struct arena scratch = {0};
    const mat4s *matrices = blend_bones(part->surface, joints, &joints[part->joint], &scratch);
    skin_attribute(mesh, ATTRIBUTE_POSITION, matrices, 1, arena);
    skin_attribute(mesh, ATTRIBUTE_NORMAL, matrices, 0, arena);
    skin_attribute(mesh, ATTRIBUTE_TANGENT, matrices, 0, arena);
    mesh->points = values_of(mesh, ATTRIBUTE_POSITION);
    arena_finish(&scratch);
}

const struct piece *pose_object(const struct object *object, const struct moment *moment, struct arena *arena)
{
    const struct model *model = object->model;
    const struct joint *joints = pose_joints(model, moment, arena);
    mat4s placed = placement(object, moment);
    struct piece *pieces = arena_zeroed(arena, model->part_count, sizeof *pieces);
    for (size_t i = 0; i < model->part_count; i++) {
        const struct part *part = &model->parts[i];
        const struct surface *surface = part->surface;
        /* Skinned vertices are already in the model's space. */
        mat4s transform = surface->bone_count ? placed : glms_mat4_mul(placed, joints[part->joint].matrix);
        pieces[i] = (struct piece){surface, &surface->mesh, transform};
        if (!surface->target_count && !surface->bone_count)
            continue;
        struct mesh *deformed = arena_copy(arena, &surface->mesh, 1, sizeof *deformed);
        if (surface->target_count)
            morph(surface, &joints[part->joint], deformed, arena);
        if (surface->bone_count)
            skin(part, joints, deformed, arena);
        pieces[i].mesh = deformed;
    }
    return pieces;
}
