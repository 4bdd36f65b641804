/* Cameras as they are asked for. */
#pragma once

#include "config/field.h"
#include "model/maths.h"
#include "scene/cameras/pinhole.h"

enum camera_key { CAMERA_POSITION, CAMERA_TARGET, CAMERA_UP, CAMERA_FOV, CAMERA_ORTHO, CAMERA_NEAR, CAMERA_FAR };

/* With no position and no pinhole, a camera is fitted to the objects. */
struct camera {
    struct place place;
    field_mask given;
    vec3s position, target, up;
    double fov;   /* vertical, in degrees */
    double ortho; /* the visible height; if it is given as 0, that is fitted too */
    double near, far;
    bool exact; /* it is the pinhole, and no other setting moves it */
    bool turns; /* but the angle still turns the scene in front of it */
    struct pinhole pinhole;
};

#define CAMERA_DEFAULT               \
    {                                \
        .up = {{0, 1, 0}}, .fov = 35 \
    }

extern const struct camera camera_default;

static inline bool camera_gives(const struct camera *camera, enum camera_key key)
{
    return camera->given & FIELD_BIT(key);
}

field_reader field_camera; /* struct camera */

/* X or Z if its `up` leans most to that. Otherwise Y, since a negative one is given to turn the picture. */
enum axis camera_up_axis(const struct camera *camera);

struct camera camera_from_pinhole(const struct pinhole *pinhole);
