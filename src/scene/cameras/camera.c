#include "scene/cameras/camera.h"

#include <string.h>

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

INLINED struct point4 from_pivot(struct point4 points, vec3s pivot)
{
    return (struct point4){points.x - pivot.x, points.y - pivot.y, points.z - pivot.z};
}

INLINED float4 along(struct point4 points, vec3s direction)
{
    return points.x * direction.x + points.y * direction.y + points.z * direction.z;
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
            struct point4 p = from_pivot(cursor.points[i], extent.pivot);
            float4 heights = along(p, extent.axis);
            for (int lane = 0; lane < 4; lane++) {
                double x = p.x[lane], y = p.y[lane], z = p.z[lane], h = heights[lane], length2 = x * x + y * y + z * z;
                radius2 = length2 > radius2 ? length2 : radius2;
                reach2 = length2 - h * h > reach2 ? length2 - h * h : reach2;
                floor = h < floor ? h : floor;
            }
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
    double fade;
    bool ortho;
};

enum { SIDE_RIGHT, SIDE_LEFT, SIDE_TOP, SIDE_BOTTOM, SIDE_FRONT, SIDE_COUNT };

/* What a camera is fitted to. */
struct subject {
    const struct extent *extent;
    const struct framing_points *points;
    const struct view *view;
    bool on_ground; /* each point counts where its shadow lies */
};

/* How far the subject reaches from the pivot, at the view's angle or at any: towards the camera, and across each side
 * of a frustum with these slopes. */
static void measure_sides(const struct lens *lens, const double slopes[2], struct subject subject,
                          double reaches[SIDE_COUNT])
{
    const struct extent *extent = subject.extent;
    mat4s unturn = matrix_rotation(extent->axis, -subject.view->angle);
    vec3s level[SIDE_COUNT];
    float rise[SIDE_COUNT], run[SIDE_COUNT];
    float4 most[SIDE_COUNT];
    for (int s = 0; s < SIDE_COUNT; s++) {
        vec3s direction = lens->back;
        if (s != SIDE_FRONT)
            direction = glms_vec3_muladds(lens->back, lens->ortho ? 0 : (float)slopes[s / 2],
                                          glms_vec3_scale(s / 2 ? lens->up : lens->right, s % 2 ? -1.0F : 1.0F));
        level[s] = glms_mat4_mulv3(unturn, across(direction, extent->axis), 0);
        rise[s] = glms_vec3_dot(direction, extent->axis);
        run[s] = glms_vec3_norm(across(direction, extent->axis));
        most[s] = float4_splat(subject.points->any ? -INFINITY : 1);
    }
    bool turns = subject.view->fit == FIT_TURN;
    const vec3s axis = extent->axis;
    struct framing_cursor cursor = {0};
    for (size_t count; (count = framing_points_next(subject.points, &cursor));) {
        for (size_t i = 0; i < count; i++) {
            struct point4 p = from_pivot(cursor.points[i], extent->pivot);
            float4 height = along(p, axis), x = p.x - axis.x * height, y = p.y - axis.y * height,
                   z = p.z - axis.z * height, out = x * x + y * y + z * z;
            for (int lane = 0; lane < 4; lane++)
                out[lane] = sqrtf(out[lane]);
            height = subject.on_ground ? float4_splat((float)extent->floor) : height;
            for (int s = 0; s < SIDE_COUNT; s++)
                most[s] = float4_max((turns ? run[s] * out : along(p, level[s])) + rise[s] * height, most[s]);
        }
    }
    for (int s = 0; s < SIDE_COUNT; s++)
        reaches[s] = float4_max_lanes(most[s]);
}

/* A fitted camera's place from the pivot: along its right and its up, and back. */
struct stand {
    double shifts[2], distance;
};

static void slopes_of(const struct lens *lens, double fill, double slopes[2])
{
    slopes[0] = lens->half_height * lens->aspect * fill;
    slopes[1] = lens->half_height * fill;
}

/* Steps back, or if it may, widens an orthographic lens, until the reaches lie in this share of the picture. */
static void hold(struct lens *lens, bool widens, const double reaches[SIDE_COUNT], double fill, struct stand *stand)
{
    double slopes[2];
    slopes_of(lens, fill, slopes);
    for (size_t a = 0; a < 2; a++) {
        double half = fmax(reaches[a * 2] - stand->shifts[a], reaches[a * 2 + 1] + stand->shifts[a]);
        if (!lens->ortho)
            stand->distance = fmax(stand->distance, half / slopes[a]);
        else if (widens)
            lens->half_height = fmax(lens->half_height, (a ? half : half / lens->aspect) / fill);
    }
}

/* Sides that do not touch the objects leave unequal margins, in perspective. So they are narrowed until they do. */
static void centre(const struct lens *lens, struct subject subject, const double first[SIDE_COUNT], struct stand *stand)
{
    enum { ROUNDS = 3 };
    double reaches[SIDE_COUNT], slopes[2];
    memcpy(reaches, first, sizeof reaches);
    for (int round = 0; !lens->ortho && round < ROUNDS; round++) {
        for (size_t a = 0; a < 2; a++)
            slopes[a] = (reaches[a * 2] + reaches[a * 2 + 1]) / 2 / stand->distance;
        measure_sides(lens, slopes, subject, reaches);
    }
    for (size_t a = 0; a < 2; a++)
        stand->shifts[a] = (reaches[a * 2] - reaches[a * 2 + 1]) / 2;
}

/* Slides each side of the frustum in until it touches the objects. Unless a target is given, the camera also moves
 * sideways to align them. */
static void fit(struct lens *lens, const struct camera *camera, struct subject subject)
{
    const struct view *view = subject.view;
    const struct extent *extent = subject.extent;
    bool aimed = camera_gives(camera, CAMERA_TARGET), widens = lens->half_height == 0;
    bool on_baseline = view->align == ALIGN_BASELINE && !aimed;
    double fill = 1 - 2 * view->padding, slopes[2], reaches[SIDE_COUNT];
    lens->half_height = widens ? extent->radius * 1e-6 : lens->half_height;
    slopes_of(lens, fill, slopes);
    measure_sides(lens, slopes, subject, reaches);
    struct stand stand = {.distance = reaches[SIDE_FRONT] + extent->radius * (lens->ortho ? 2 : 0.1)};
    for (size_t a = 0; !aimed && a < 2; a++)
        stand.shifts[a] = (reaches[a * 2] - reaches[a * 2 + 1]) / 2;
    hold(lens, widens, reaches, fill, &stand);

    /* The ground under the objects may lie in the padding. On a baseline it has no say, so that sizes are even. */
    if (view->shadow && !on_baseline) {
        double ground[SIDE_COUNT];
        slopes_of(lens, 1, slopes);
        measure_sides(lens, slopes, (struct subject){extent, subject.points, view, true}, ground);
        hold(lens, widens, ground, 1, &stand);
    }
    slopes_of(lens, fill * (lens->ortho ? 1 : stand.distance), slopes);
    if (!aimed && (on_baseline || view->shadow)) {
        centre(lens, subject, reaches, &stand);
    } else if (view->fit == FIT_TURN) {
        /* The middle of a whole turn is not that of any one frame, so room to spare is spent on centring the pivot. */
        for (size_t a = 0; a < 2; a++) {
            double spare = fmax(slopes[a] - (reaches[a * 2] + reaches[a * 2 + 1]) / 2, 0);
            stand.shifts[a] = copysign(fmax(fabs(stand.shifts[a]) - spare, 0), stand.shifts[a]);
        }
    }
    if (on_baseline)
        stand.shifts[1] = slopes[1] - reaches[SIDE_BOTTOM];
    lens->eye = glms_vec3_muladds(lens->right, (float)stand.shifts[0], extent->pivot);
    lens->eye = glms_vec3_muladds(lens->up, (float)stand.shifts[1], lens->eye);
    lens->eye = glms_vec3_muladds(lens->back, (float)stand.distance, lens->eye);
    /* A picture that crops the objects may crop their shadow. */
    double margin = 1 - fill * view->zoom;
    lens->fade = margin < 0 ? 0 : fmin(fmax(margin, 0.1), 0.2);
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
    struct viewpoint viewpoint = {.view = glms_mat4_identity(), .eye = lens->eye, .fade = (float)lens->fade};
    const vec3s rows[3] = {lens->right, lens->up, lens->back};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            viewpoint.view.raw[column][row] = rows[row].raw[column];
        viewpoint.view.raw[3][row] = -glms_vec3_dot(rows[row], lens->eye);
    }
    choose_planes(lens, camera, extent, &viewpoint.near, &viewpoint.far);
    double scale = lens->ortho ? 1 : viewpoint.near;
    float top = (float)(lens->half_height * scale), right = (float)(lens->half_height * lens->aspect * scale);
    float x = (float)(lens->shift[0] * scale), y = (float)(lens->shift[1] * scale);
    viewpoint.projection = (lens->ortho ? glms_ortho : glms_frustum)(x - right, x + right, y - top, y + top,
                                                                     (float)viewpoint.near, (float)viewpoint.far);
    return viewpoint;
}

vec2s camera_depth_terms(bool orthographic, double near, double far, double low, double high)
{
    double slope = (high - low) / (orthographic ? far - near : 1 / far - 1 / near);
    if (orthographic)
        return (vec2s){{(float)-slope, (float)(low - slope * near)}};
    return (vec2s){{(float)(slope / far - high), (float)slope}};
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
        fit(&lens, camera, (struct subject){extent, points, view});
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
