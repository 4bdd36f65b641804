#include "scene/cameras/read_camera.h"

const struct camera camera_default = CAMERA_DEFAULT;

static bool check(const struct camera *camera, struct error *err)
{
    if (camera_gives(camera, CAMERA_POSITION) && glms_vec3_eqv(camera->position, camera->target)) {
        error_at(err, camera->place, "the camera's position is the same as its target, so it looks nowhere");
        return error_hint(err, "move `position` away from `target`, which is the origin unless given");
    }
    if (glms_vec3_eq(camera->up, 0))
        return error_at(err, camera->place, "the camera's `up` cannot be zero");
    if (camera_gives(camera, CAMERA_FOV) && camera_gives(camera, CAMERA_ORTHO))
        return error_at(err, camera->place, "a camera takes `fov` or `ortho`, not both");
    if (!camera_gives(camera, CAMERA_ORTHO) && ((camera_gives(camera, CAMERA_NEAR) && camera->near <= 0) ||
                                                (camera_gives(camera, CAMERA_FAR) && camera->far <= 0)))
        return error_at(err, camera->place, "a perspective camera's `near` and `far` must be above 0");
    if (camera_gives(camera, CAMERA_NEAR) && camera_gives(camera, CAMERA_FAR) && camera->near >= camera->far)
        return error_at(err, camera->place, "the camera's `near` must be less than its `far`");
    return true;
}

bool field_camera(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const struct field fields[] = {
        [CAMERA_POSITION] = {"position", field_floats, MEMBER(camera, position)},
        [CAMERA_TARGET] = {"target", field_floats, MEMBER(camera, target)},
        [CAMERA_UP] = {"up", field_floats, MEMBER(camera, up)},
        [CAMERA_FOV] = {"fov", field_number, MEMBER(camera, fov), 0.01, 179},
        [CAMERA_ORTHO] = {"ortho", field_number, MEMBER(camera, ortho), 1e-15, FIELD_HUGE},
        [CAMERA_NEAR] = {"near", field_number, MEMBER(camera, near), -FIELD_HUGE, FIELD_HUGE},
        [CAMERA_FAR] = {"far", field_number, MEMBER(camera, far), -FIELD_HUGE, FIELD_HUGE},
        {0},
    };
    (void)field;
    struct camera *camera = out;
    *camera = camera_default;
    camera->place = node->place;
    return fields_read_table(reader, node, "a camera", fields, camera, &camera->given) && check(camera, reader->err);
}

enum axis camera_up_axis(const struct camera *camera)
{
    vec3s up = camera->up;
    if (up.z > fmaxf(fabsf(up.x), fabsf(up.y)))
        return AXIS_Z;
    return up.x > fmaxf(fabsf(up.y), fabsf(up.z)) ? AXIS_X : AXIS_Y;
}

struct camera camera_from_pinhole(const struct pinhole *pinhole)
{
    struct camera camera = camera_default;
    camera.exact = true;
    camera.pinhole = *pinhole;
    return camera;
}
