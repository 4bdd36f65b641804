/* Cameras from a transforms.json, as NeRF, Instant NGP and Nerfstudio write it. */
#pragma once

#include "base/memory.h"
#include "image/image.h"
#include "scene/cameras/pinhole.h"

struct sized_camera {
    struct pinhole pinhole;
    struct size size;
};

/* As the file has it. What it does not give is 0 or, for the principal point, NaN. */
struct file_camera {
    struct pinhole pinhole;
    double angle_x, angle_y; /* fields of view, in radians */
    struct size size;
};

struct file_cameras {
    const char *path;
    const struct file_camera *items;
    size_t count;
    double side; /* the longest of the model's box, if `views` centred and scaled that; otherwise 0 */
};

/* The cameras belong to the arena. */
bool camera_file_read(const char *path, struct file_cameras *out, struct arena *arena, struct warnings *warnings,
                      struct error *err);

/* Fills in what the file left out. `size` serves if it gave none; with `resize`, the picture is scaled to that. */
struct sized_camera file_camera_settle(const struct file_camera *camera, struct size size, bool resize);
