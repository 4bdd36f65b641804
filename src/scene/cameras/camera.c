#include "scene/cameras/camera.h"

/* The part of v that lies across a unit axis. */
static vec3s across(vec3s v, vec3s axis)
{
    return glms_vec3_muladds(axis, -glms_vec3_dot(v, axis), v);
}

/* A camera that is fitted, or that looks along its own up, takes its bearings from +Z; with Z up, from -Y. */
static vec3s front_of(const struct camera *camera, vec3s axis)
{
    vec3s front = across(vec3_unit(glms_vec3_sub(camera->position, camera->target)), axis);
    if (!camera_gives(camera, CAMERA_POSITION) || glms_vec3_norm(front) < 1e-5F)
        front = across(fabsf(axis.z) > 0.9F ? (vec3s){{0, -1, 0}} : (vec3s){{0, 0, 1}}, axis);
    return vec3_unit(front);
}

struct extent camera_measure(const struct camera *camera, const struct framing_points *points)
{
    bool centred = !camera_gives(camera, CAMERA_POSITION) && !camera_gives(camera, CAMERA_TARGET);
    struct extent extent = {
        .pivot = centred ? glms_vec3_center(points->low, points->high) : camera->target,
        .axis = vec3_unit(camera->up),
        .uncertain = points->uncertain,
    };
    extent.front = front_of(camera, extent.axis);
    double radius2 = 0, reach2 = 0, floor = INFINITY;
    struct framing_cursor cursor = {0};
    for (size_t count; (count = framing_points_next(points, &cursor));) {
        for (size_t i = 0; i < count; i++) {
            vec3s p = glms_vec3_sub(glms_vec3(cursor.points[i]), extent.pivot);
            double length2 = (double)p.x * p.x + (double)p.y * p.y + (double)p.z * p.z,
                   h = glms_vec3_dot(p, extent.axis);
            radius2 = length2 > radius2 ? length2 : radius2;
            reach2 = length2 - h * h > reach2 ? length2 - h * h : reach2;
            floor = h < floor ? h : floor;
        }
    }
    extent.radius = radius2 > 0 ? sqrt(radius2) : 1;
    extent.reach = reach2 > 0 ? sqrt(reach2) : extent.radius;
    extent.floor = points->any ? floor : 0;
    return extent;
}

mat4s camera_turn(const struct extent *extent, double angle)
{
    mat4s turn = matrix_rotation(extent->axis, angle);
    turn.col[3] = glms_vec4(glms_vec3_sub(extent->pivot, glms_mat4_mulv3(turn, extent->pivot, 0)), 1);
    return turn;
}

/* A camera's own axes, its place, and half the height that it sees: at distance 1, or everywhere if orthographic. */
struct lens {
    vec3s right, up, back, eye;
    double half_height, aspect;
    double shift[2]; /* of the picture's middle from the axis, in the same unit */
    bool ortho;
};

enum { SIDE_RIGHT, SIDE_LEFT, SIDE_TOP, SIDE_BOTTOM, SIDE_FRONT, SIDE_COUNT };

/* For each direction, how far the objects reach along it from the pivot: at the view's angle, or at any. */
static void measure_along(const vec3s directions[SIDE_COUNT], const struct extent *extent,
                          const struct framing_points *points, const struct view *view, double reaches[SIDE_COUNT])
{
    mat4s unturn = matrix_rotation(extent->axis, -view->angle);
    vec3s level[SIDE_COUNT];
    float rise[SIDE_COUNT], run[SIDE_COUNT], most[SIDE_COUNT];
    for (int s = 0; s < SIDE_COUNT; s++) {
        level[s] = glms_mat4_mulv3(unturn, across(directions[s], extent->axis), 0);
        rise[s] = glms_vec3_dot(directions[s], extent->axis);
        run[s] = glms_vec3_norm(across(directions[s], extent->axis));
        most[s] = points->any ? -INFINITY : 1;
    }
    /* A shop's picture is to be well filled, so there the shadow's faint rim may lie in the padding. */
    float spread = (float)(extent->reach * SHADOW_SPREAD * (view->preset == PRESET_PRODUCT ? 0.5 : 1)),
          floor = (float)extent->floor;
    struct framing_cursor cursor = {0};
    for (size_t count; (count = framing_points_next(points, &cursor));) {
        for (size_t i = 0; i < count; i++) {
            vec3s p = glms_vec3_sub(glms_vec3(cursor.points[i]), extent->pivot);
            float height = glms_vec3_dot(p, extent->axis), out = glms_vec3_norm(across(p, extent->axis));
            for (int s = 0; s < SIDE_COUNT; s++) {
                float sideways = view->fit == FIT_TURN ? run[s] * out : glms_vec3_dot(level[s], p);
                most[s] = glm_max(most[s], sideways + rise[s] * height);
                if (view->shadow)
                    most[s] = glm_max(most[s], sideways + run[s] * spread + rise[s] * floor);
            }
        }
    }
    for (int s = 0; s < SIDE_COUNT; s++)
        reaches[s] = most[s];
}

/* Slides each side of the frustum in until it touches the objects. Unless a target is given, the camera also moves
 * sideways to centre them. */
static void fit(struct lens *lens, const struct camera *camera, const struct extent *extent,
                const struct framing_points *points, const struct view *view)
{
    double fill = 1 - 2 * view->padding;
    double slopes[2] = {lens->half_height * lens->aspect * fill, lens->half_height * fill};
    const vec3s axes[2] = {lens->right, lens->up};
    vec3s directions[SIDE_COUNT] = {[SIDE_FRONT] = lens->back};
    for (int s = 0; s < SIDE_FRONT; s++)
        directions[s] = glms_vec3_muladds(lens->back, lens->ortho ? 0 : (float)slopes[s / 2],
                                          glms_vec3_scale(axes[s / 2], s % 2 ? -1.0F : 1.0F));
    double reaches[SIDE_COUNT];
    measure_along(directions, extent, points, view, reaches);

    double distance = reaches[SIDE_FRONT] + extent->radius * (lens->ortho ? 2 : 0.1);
    double shifts[2];
    for (size_t a = 0; a < 2; a++) {
        shifts[a] = camera_gives(camera, CAMERA_TARGET) ? 0 : (reaches[a * 2] - reaches[a * 2 + 1]) / 2;
        if (!lens->ortho)
            distance = fmax(distance, fmax(reaches[a * 2] - shifts[a], reaches[a * 2 + 1] + shifts[a]) / slopes[a]);
    }
    if (lens->ortho && lens->half_height == 0) {
        double halves[2];
        for (size_t a = 0; a < 2; a++)
            halves[a] = fmax(reaches[a * 2] - shifts[a], reaches[a * 2 + 1] + shifts[a]);
        slopes[1] = fmax(fmax(halves[0] / lens->aspect, halves[1]), extent->radius * 1e-6);
        slopes[0] = slopes[1] * lens->aspect;
        lens->half_height = slopes[1] / fill;
    }
    lens->eye = extent->pivot;
    for (size_t a = 0; a < 2; a++) {
        /* The middle of a whole turn is not that of any one frame, so room to spare is spent on centring the pivot. */
        double spare = slopes[a] * (lens->ortho ? 1 : distance) - (reaches[a * 2] + reaches[a * 2 + 1]) / 2;
        double shift = copysign(fmax(fabs(shifts[a]) - (view->fit == FIT_TURN ? fmax(spare, 0) : 0), 0), shifts[a]);
        lens->eye = glms_vec3_muladds(axes[a], (float)shift, lens->eye);
    }
    lens->eye = glms_vec3_muladds(lens->back, (float)distance, lens->eye);
}

/* Planes that hold the objects and their shadow, with far more room if a vertex shader may have moved them. */
static void choose_planes(const struct lens *lens, const struct camera *camera, const struct extent *extent,
                          double *near, double *far)
{
    double depth = glms_vec3_dot(glms_vec3_sub(lens->eye, extent->pivot), lens->back);
    double room = extent->radius * 2;
    if (extent->uncertain)
        room = 20 * (extent->radius + fabs(depth));
    *far = camera_gives(camera, CAMERA_FAR) ? camera->far : fmax(depth, 0) + room;
    *near = lens->ortho ? (camera->exact ? fmax(depth - room, 0) : depth - room)
                        : fmax(depth - room, fmin(*far * 2e-4, extent->radius * 0.05));
    *near = camera_gives(camera, CAMERA_NEAR) ? camera->near : *near;
    if (*near >= *far && camera_gives(camera, CAMERA_NEAR))
        *far = *near + room;
    else if (*near >= *far)
        *near = lens->ortho ? *far - room : *far * 1e-3;
}

static struct viewpoint look_through(const struct lens *lens, const struct camera *camera, const struct extent *extent)
{
    struct viewpoint viewpoint = {.view = glms_mat4_identity(), .eye = lens->eye};
    const vec3s rows[3] = {lens->right, lens->up, lens->back};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            viewpoint.view.raw[column][row] = rows[row].raw[column];
        viewpoint.view.raw[3][row] = -glms_vec3_dot(rows[row], lens->eye);
    }
    double near, far;
    choose_planes(lens, camera, extent, &near, &far);
    double scale = lens->ortho ? 1 : near;
    float top = (float)(lens->half_height * scale), right = (float)(lens->half_height * lens->aspect * scale);
    float x = (float)(lens->shift[0] * scale), y = (float)(lens->shift[1] * scale);
    viewpoint.projection =
        (lens->ortho ? glms_ortho : glms_frustum)(x - right, x + right, y - top, y + top, (float)near, (float)far);
    return viewpoint;
}

static vec3s pinhole_column(const struct pinhole *pinhole, int column)
{
    const double(*rows)[4] = pinhole->to_world;
    return (vec3s){{(float)rows[0][column], (float)rows[1][column], (float)rows[2][column]}};
}

static struct lens lens_of(const struct pinhole *pinhole, struct size size)
{
    return (struct lens){
        .right = vec3_unit(pinhole_column(pinhole, 0)),
        .up = vec3_unit(pinhole_column(pinhole, 1)),
        .back = vec3_unit(pinhole_column(pinhole, 2)),
        .eye = pinhole_column(pinhole, 3),
        .half_height = size.height / (2 * pinhole->fl_y),
        .aspect = size.width / pinhole->fl_x / (size.height / pinhole->fl_y),
        .shift = {(size.width / 2.0 - pinhole->cx) / pinhole->fl_x, (pinhole->cy - size.height / 2.0) / pinhole->fl_y},
        .ortho = pinhole->orthographic,
    };
}

vec3s camera_bearing(const struct camera *camera)
{
    struct camera placed = *camera;
    if (camera->exact) {
        placed.given |= FIELD_BIT(CAMERA_POSITION);
        placed.position = pinhole_column(&camera->pinhole, 2);
    }
    return front_of(&placed, vec3_unit(camera->up));
}

struct viewpoint camera_viewpoint(const struct camera *camera, const struct extent *extent,
                                  const struct framing_points *points, const struct view *view)
{
    if (camera->exact) {
        struct lens exact = lens_of(&camera->pinhole, view->resolution);
        return look_through(&exact, camera, extent);
    }
    vec3s axis = vec3_unit(camera->up), front = front_of(camera, axis);
    vec3s offset = camera_gives(camera, CAMERA_POSITION) ? glms_vec3_sub(camera->position, camera->target) : front;
    struct lens lens = {
        .right = vec3_unit(glms_vec3_cross(axis, front)),
        .ortho = camera_gives(camera, CAMERA_ORTHO),
        .half_height = camera_gives(camera, CAMERA_ORTHO) ? camera->ortho / 2 : tan(radians(camera->fov) / 2),
        .aspect = (double)view->resolution.width / view->resolution.height,
    };
    /* The camera's up follows from its right, so it stays valid over the pole. */
    offset = glms_mat4_mulv3(matrix_rotation(lens.right, -view->elevation), offset, 0);
    lens.back = vec3_unit(offset);
    lens.up = glms_vec3_cross(lens.back, lens.right);
    lens.eye = glms_vec3_add(camera->target, offset);
    if (!camera_gives(camera, CAMERA_POSITION))
        fit(&lens, camera, extent, points, view);
    lens.half_height /= view->zoom;
    return look_through(&lens, camera, extent);
}

struct viewpoint camera_cube_face(const struct extent *extent, vec3s eye, int face)
{
    static const vec3s ups[CUBE_FACES] = {{{0, -1, 0}}, {{0, -1, 0}}, {{0, 0, 1}},
                                          {{0, 0, -1}}, {{0, -1, 0}}, {{0, -1, 0}}};
    struct lens lens = {.up = ups[face], .eye = eye, .half_height = 1, .aspect = 1};
    lens.back.raw[face / 2] = face % 2 ? 1.0F : -1.0F;
    lens.right = glms_vec3_cross(lens.up, lens.back);
    return look_through(&lens, &camera_default, extent);
}
