#include "scene/cameras/world.h"

mat4s world_rotation(const struct setup *setup)
{
    return glms_mat4_transpose(setup->scene->is_model ? moment_upright(&setup->objects.items->moment)
                                                      : glms_mat4_identity());
}

static struct camera from_model(const struct setup *setup, const struct view *view)
{
    const struct model_camera *given = setup->model_camera;
    struct moment moment = moment_at(setup->camera_carrier->moment, view->time);
    mat4s placed = moment_node(setup->camera_carrier->object, &moment, given->node).matrix;
    /* A node's scale moves its camera, and does not distort it. */
    vec3s back = vec3_unit(glms_vec3(placed.col[2])),
          right = vec3_unit(glms_vec3_cross(glms_vec3(placed.col[1]), back));
    const vec3s columns[4] = {right, glms_vec3_cross(back, right), back, glms_vec3(placed.col[3])};
    struct size size = view->resolution;
    /* A picture narrower than the camera's own still holds all that it sees. */
    double rows = given->aspect > 0 ? fmin(size.height, size.width / given->aspect) : size.height;
    double focal = view->zoom * rows / (given->orthographic ? given->height : 2 * tan(radians(given->fov) / 2));
    struct pinhole pinhole = {.fl_x = focal, .fl_y = focal, size.width / 2.0, size.height / 2.0, given->orthographic};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            pinhole.to_world[row][column] = columns[column].raw[row];
    struct camera camera = camera_from_pinhole(&pinhole);
    camera.up = view->camera.up;
    camera.near = given->near;
    camera.far = given->far;
    camera.given = (given->near > 0 ? FIELD_BIT(CAMERA_NEAR) : 0) | (given->far > 0 ? FIELD_BIT(CAMERA_FAR) : 0);
    return camera;
}

static struct camera into_scene(const struct setup *setup, const struct camera *given)
{
    struct camera camera = *given;
    mat4s rotation = world_rotation(setup);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double *sum = &camera.pinhole.to_world[row][column];
            *sum = column == 3 ? -setup->origin[row] : 0;
            for (int k = 0; k < 3; k++)
                *sum += rotation.raw[row][k] * given->pinhole.to_world[k][column];
        }
    }
    return camera;
}

struct camera world_camera(const struct setup *setup, const struct view *view)
{
    if (view->camera.exact)
        return into_scene(setup, &view->camera);
    if (setup->model_camera)
        return from_model(setup, view);
    struct camera camera = view->camera;
    if (camera_gives(&camera, CAMERA_POSITION))
        camera.position = setup_point(setup, camera.position);
    if (camera_gives(&camera, CAMERA_POSITION) || camera_gives(&camera, CAMERA_TARGET))
        camera.target = setup_point(setup, camera.target);
    if (camera_gives(&camera, CAMERA_POSITION))
        return camera;
    if (view->fov > 0 && (VIEW_GIVES(view, fov) || !camera_gives(&camera, CAMERA_FOV)))
        camera.fov = view->fov;
    camera.given |= view->ortho ? FIELD_BIT(CAMERA_ORTHO) : 0;
    return camera;
}

double world_angle(const struct view *view)
{
    return view->camera.exact && !view->camera.turns ? 0 : view->angle;
}

static void to_world(const struct setup *setup, vec3s vector, bool is_point, double out[3])
{
    mat4s rotation = world_rotation(setup);
    for (int row = 0; row < 3; row++) {
        out[row] = 0;
        for (int k = 0; k < 3; k++)
            out[row] += rotation.raw[k][row] * (vector.raw[k] + (is_point ? setup->origin[k] : 0));
    }
}

struct pinhole world_pinhole(const struct setup *setup, const struct viewpoint *seen, mat4s turn, struct size size)
{
    const mat4s *projection = &seen->projection;
    bool orthographic = projection->m33 == 1;
    double x = orthographic ? projection->m30 : -projection->m20, y = orthographic ? projection->m31 : -projection->m21;
    struct pinhole pinhole = {
        .to_world[3][3] = 1,
        .fl_x = projection->m00 * (size.width / 2.0),
        .fl_y = projection->m11 * (size.height / 2.0),
        .cx = (1 + x) * size.width / 2,
        .cy = (1 - y) * size.height / 2,
        .orthographic = orthographic,
    };
    mat4s to_scene = matrix_rigid_inverse(glms_mat4_mul(seen->view, turn));
    for (int column = 0; column < 4; column++) {
        double values[3];
        to_world(setup, glms_vec3(to_scene.col[column]), column == 3, values);
        for (int row = 0; row < 3; row++)
            pinhole.to_world[row][column] = values[row];
    }
    return pinhole;
}

struct world_bounds world_bounds(const struct setup *setup, const struct framing_points *points,
                                 const struct extent *extent)
{
    struct world_bounds bounds = {.radius = extent->radius};
    double corners[2][3];
    to_world(setup, points->low, true, corners[0]);
    to_world(setup, points->high, true, corners[1]);
    for (int c = 0; c < 3; c++) {
        bounds.low[c] = fmin(corners[0][c], corners[1][c]);
        bounds.high[c] = fmax(corners[0][c], corners[1][c]);
    }
    to_world(setup, extent->pivot, true, bounds.centre);
    to_world(setup, extent->axis, false, bounds.up);
    to_world(setup, extent->front, false, bounds.front);
    return bounds;
}

void world_reaches(const struct setup *setup, const struct framing_points *points, const struct extent *extent,
                   struct world_reach *reaches, size_t count)
{
    const mat4s to_scene = glms_mat4_transpose(world_rotation(setup));
    const vec3s pivot = extent->pivot;
    for (size_t r = 0; r < count; r++)
        reaches[r].reach = points->any ? -INFINITY : 0;
    struct framing_cursor cursor = {0};
    for (size_t fours; (fours = framing_points_next(points, &cursor));) {
        for (struct world_reach *each = reaches; each < reaches + count; each++) {
            vec3s along = {{(float)each->along[0], (float)each->along[1], (float)each->along[2]}};
            along = glms_mat4_mulv3(to_scene, along, 0);
            float4 most = float4_splat((float)each->reach);
            for (const struct point4 *p = cursor.points; p < cursor.points + fours; p++)
                most = float4_max((p->x - pivot.x) * along.x + (p->y - pivot.y) * along.y + (p->z - pivot.z) * along.z,
                                  most);
            each->reach = float4_max_lanes(most);
        }
    }
}
