#include "api/camera.h"

#include <string.h>

#include "scene/cameras/camera_file.h"

/* The two conventions differ by half a turn about X. */
static void flip_axes(double to_world[4][4], enum glshot_convention convention)
{
    for (int i = 0; convention == GLSHOT_OPENCV && i < 6; i++)
        to_world[i / 2][1 + i % 2] = 0 - to_world[i / 2][1 + i % 2];
}

static bool read_pinhole(const struct glshot_camera *given, struct pinhole *out, struct error *err)
{
    struct rows rows;
    memcpy(&rows, given->camera_to_world, sizeof rows);
    if ((unsigned)given->convention > GLSHOT_OPENGL)
        return error_at(err, NOWHERE, "a camera's convention must be OpenCV's or OpenGL's");
    if (!(fmin(given->fx, given->fy) >= 1e-9 &&
          given->fx + given->fy + fabs(given->cx) + fabs(given->cy) <= FIELD_HUGE))
        return error_at(err, NOWHERE,
                        "a camera's focal lengths must be above 0, and they and its principal point finite");
    if (!object_check_matrix(&rows, NOWHERE, err))
        return false;
    *out = (struct pinhole){{[3][3] = 1}, given->fx, given->fy, given->cx, given->cy, given->orthographic};
    memcpy(out->to_world, rows.at, 3 * sizeof *rows.at);
    flip_axes(out->to_world, given->convention);
    if (pinhole_make_rigid(out->to_world))
        return true;
    error_at(err, NOWHERE, "`camera_to_world` must only turn and move the camera, but it mirrors, shears or flattens");
    return error_hint(err, "to change between OpenCV's axes and OpenGL's, name the convention, and flip no axis");
}

static bool read_planes(const struct glshot_camera *given, struct camera *camera, struct error *err)
{
    if (!(given->z_near >= 0 && given->z_near + given->z_far <= FIELD_HUGE &&
          (!given->z_far || given->z_far > given->z_near)))
        return error_at(err, NOWHERE, "a camera's near and far distances must be finite, above 0, and in that order");
    camera->near = given->z_near;
    camera->far = given->z_far;
    camera->given = (given->z_near ? FIELD_BIT(CAMERA_NEAR) : 0) | (given->z_far ? FIELD_BIT(CAMERA_FAR) : 0);
    return true;
}

bool camera_from_caller(const struct glshot_camera *given, const struct scene *scene, struct view *settings,
                        struct error *err)
{
    struct file_camera lens = {.size = {given->width, given->height}};
    const struct view *sized = VIEW_GIVES(settings, resolution) || given->width ? settings : &scene->view;
    if (!read_pinhole(given, &lens.pinhole, err))
        return false;
    if ((given->width || given->height) && (given->width < 1 || given->height < 1))
        return error_at(err, NOWHERE, "a camera's width and height must both be above 0");
    if (given->width && !image_check_size(given->width, given->height, err))
        return false;
    if (!given->width && !(VIEW_GIVES(sized, resolution) && sized->resolution.width)) {
        error_at(err, NOWHERE, "the camera is in pixels, so it needs the picture's size");
        return error_hint(err, "give `resolution`, as width and height");
    }
    struct sized_camera settled =
        file_camera_settle(&lens, sized->resolution, VIEW_GIVES(sized, resolution) && sized->resolution.width);
    settings->camera = camera_from_pinhole(&settled.pinhole);
    settings->resolution = settled.size;
    settings->given |= VIEW_BIT(camera) | VIEW_BIT(resolution);
    return read_planes(given, &settings->camera, err);
}

struct glshot_camera camera_to_caller(const struct pinhole *pinhole, struct size size,
                                      enum glshot_convention convention)
{
    struct pinhole own = *pinhole;
    struct glshot_camera camera = {sizeof camera, .fx = own.fl_x, own.fl_y,    own.cx,          own.cy,
                                   convention,    size.width,     size.height, own.orthographic};
    flip_axes(own.to_world, convention);
    memcpy(camera.camera_to_world, own.to_world, sizeof own.to_world);
    return camera;
}
