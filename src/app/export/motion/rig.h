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
    bool on_black;               /* by default, in place of a clear background */
    bool on_sheet;               /* in place of files and cameras */
    bool fills;                  /* the object is as large as these views allow, and need not fit from other sides */
    struct file_cameras cameras; /* if there are any, they stand in place of a layout */
    bool resize;                 /* the view's resolution beats theirs */
};

/* Cameras are written down in coordinates that are (world - origin) * scale. */
struct rig {
    struct size size;
    double fov, zoom, padding, angle, elevation;
    bool orthographic;
    /* Optional: in place of those that hold the bounding sphere. An orthographic camera takes only the second. */
    double radii_away, pixels_per_radius;
    struct world_bounds bounds; /* in the written coordinates */
    double origin[3], scale;
    double side; /* the longest of the bounds, which are then about the origin; 0 if they are as in the world */
    struct {
        double scale, shift[3];
    } from_file; /* takes a camera file's coordinates to the written ones */
};

struct rig rig_for_view(const struct view *view);

/* Takes the object's bounds in the world. Unless `side` is 0, they come to fill a cube of it about the origin. */
void rig_set_bounds(struct rig *rig, const struct world_bounds *bounds, double side);

/* The same once more, but a camera file's cameras go with the object, and so see what they saw. */
void rig_renormalize(struct rig *rig, const struct world_bounds *bounds, double side);

double rig_longest_side(const struct world_bounds *bounds);

/* Number `index` of a layout of `count`, in the written coordinates. */
struct sized_camera rig_camera(const struct rig *rig, const struct rig_options *options, size_t index, size_t count);

void rig_from_file(const struct rig *rig, struct pinhole *camera);
void rig_to_world(const struct rig *rig, struct pinhole *camera);

/* No point within the bounds is further from the camera. */
double rig_farthest(const struct world_bounds *bounds, const struct pinhole *camera);

/* In pixels from the top left corner, and along the camera's axis. */
struct projected {
    double x, y, depth;
};

struct projected rig_project(const struct pinhole *camera, const double point[3]);
void rig_unproject(const struct pinhole *camera, struct projected seen, double point[3]);

/* Whether taking it to be so, for both axes, would move no pixel noticeably. */
bool rig_is_centred(const struct sized_camera *camera);
bool rig_has_focal_length(const struct sized_camera *camera, double pixels);
