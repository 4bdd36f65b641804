#include "scene/objects/moment.h"

/* In the model's own units. Floats then round its place to a thousandth of one. */
#define FAR_TRANSLATION 1e4

/* Half a turn, which brings the other end of an axis to the top. It is about X, so right stays right; for X, about Z.
 */
static const mat4s *upside_down(enum axis up)
{
    static const mat4s about_x = {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, 1}}},
                       about_z = {{{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    return up == AXIS_X ? &about_z : &about_x;
}

bool moment_start(const struct object *object, const struct view *view, enum axis scene_up, struct moment *moment,
                  struct error *err)
{
    const struct model *model = object->model;
    bool overridden = VIEW_GIVES(view, model_up);
    enum axis up = overridden ? (enum axis)(view->model_up % UP_MINUS_X) : object->matrix ? scene_up : model->up;
    *moment = (struct moment){.up = model->path ? up : scene_up, .scene_up = scene_up};
    moment->turn = overridden || object->matrix ? NULL : model->turn;
    if (overridden && model->path && view->model_up >= UP_MINUS_X)
        moment->turn = upside_down(up);
    return model_find_clip(model, view->animation, &moment->clip, err);
}

struct moment moment_at(struct moment moment, double time)
{
    if (moment.clip && moment.clip->duration > 0)
        moment.clip_time = time - moment.clip->duration * floor(time / moment.clip->duration);
    for (size_t i = 0; i < MAX_ROTATIONS; i++)
        moment.rotation_times[i] = time;
    return moment;
}

mat4s moment_upright(const struct moment *moment)
{
    return moment->turn ? glms_mat4_mul(model_upright(moment->up), *moment->turn) : model_upright(moment->up);
}

static mat4s scale_and_turn(const struct object *object, const struct moment *moment)
{
    mat4s upright = glms_mat4_mul(glms_mat4_transpose(model_upright(moment->scene_up)), moment_upright(moment));
    mat4s matrix = glms_scale_make(object->scale);
    for (int i = 0; object->matrix && i < 9; i++)
        matrix.raw[i % 3][i / 3] = (float)object->matrix->at[i / 3][i % 3];
    matrix = glms_mat4_mul(matrix, upright);
    for (size_t i = 0; i < object->rotate.count; i++) {
        const struct rotation *rotation = &object->rotate.items[i];
        double degrees = rotation->degrees + rotation->speed * moment->rotation_times[i];
        matrix = glms_mat4_mul(matrix_rotation(rotation->axis, degrees), matrix);
    }
    return matrix;
}

static double placed_origin(const struct object *object, const mat4s *matrix, int axis)
{
    double sum = object->matrix ? object->matrix->at[axis][3] : object->translate.raw[axis];
    for (int c = 0; c < 3; c++)
        sum += matrix->raw[c][axis] * object->model->origin[c];
    return sum;
}

bool moment_far_origin(const struct object *object, const struct moment *moment, double out[3])
{
    mat4s matrix = scale_and_turn(object, moment);
    bool far = model_is_recentred(object->model);
    for (int c = 0; object->matrix && !object_has_own_shader(object) && c < 3; c++)
        far |= fabs(object->matrix->at[c][3]) > FAR_TRANSLATION * glms_vec4_norm(matrix.col[c]);
    for (int c = 0; far && c < 3; c++)
        out[c] = placed_origin(object, &matrix, c);
    return far;
}

static mat4s placement(const struct object *object, const struct moment *moment)
{
    mat4s matrix = scale_and_turn(object, moment);
    for (int c = 0; c < 3; c++)
        matrix.raw[3][c] = (float)(placed_origin(object, &matrix, c) - moment->origin[c]);
    return matrix;
}

struct rows moment_matrix(const struct object *object, const struct moment *moment)
{
    struct rows rows = {.at[3][3] = 1};
    mat4s matrix = scale_and_turn(object, moment);
    for (int i = 0; i < 12; i++)
        rows.at[i / 4][i % 4] = i % 4 < 3 ? matrix.raw[i % 4][i / 4] : object->translate.raw[i / 4];
    return object->matrix ? *object->matrix : rows;
}

struct pose moment_pose(const struct object *object, const struct moment *moment, struct arena *arena)
{
    return pose_model(object->model, moment->clip, moment->clip_time, placement(object, moment), arena);
}

struct pose moment_points(const struct object *object, const struct moment *moment, struct arena *arena)
{
    return pose_points(object->model, moment->clip, moment->clip_time, placement(object, moment), arena);
}

struct model_node moment_node(const struct object *object, const struct moment *moment, int node)
{
    struct arena arena = {0};
    struct model nodes_alone = *object->model;
    nodes_alone.part_count = 0;
    struct pose pose = pose_model(&nodes_alone, moment->clip, moment->clip_time, placement(object, moment), &arena);
    struct model_node posed = pose.nodes[node];
    posed.matrix = glms_mat4_mul(pose.placement, posed.matrix);
    posed.weights = NULL;
    posed.weight_count = 0;
    arena_finish(&arena);
    return posed;
}
