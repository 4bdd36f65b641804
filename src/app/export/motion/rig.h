/* The cameras of `views`: all at one distance from an object's centre, and looking at it. */
#pragma once

#include "scene/cameras/camera_file.h"
#include "scene/settings/view.h"

enum rig_layout { RIG_SPHERE, RIG_HEMISPHERE, RIG_RING, RIG_AXES };
enum { RIG_AXES_VIEWS = 6 };

struct rig_options {
    enum rig_layout layout;
    int seed;
    bool normalize;
    struct file_cameras cameras; /* if there are any, they stand in place of a layout */
    bool resize;                 /* the view's resolution beats theirs */
};

/* Cameras are written down in coordinates that are (world - origin) * scale. */
struct rig {
    struct size size;
    double fov, zoom, padding, angle, elevation;
    bool orthographic;
    struct world_bounds bounds; /* in the written coordinates */
    double origin[3], scale;
};

struct rig rig_for_view(const struct view *view);

/* Takes the object's bounds in the world. With `normalize`, they come to fill the unit cube about the origin. */
void rig_set_bounds(struct rig *rig, const struct world_bounds *bounds, bool normalize);

/* Number `index` of a layout of `count`, in the written coordinates. */
struct sized_camera rig_camera(const struct rig *rig, const struct rig_options *options, size_t index, size_t count);

void rig_to_world(const struct rig *rig, struct pinhole *camera);

/* No point within the bounds is further from the camera. */
double rig_farthest(const struct world_bounds *bounds, const struct pinhole *camera);
