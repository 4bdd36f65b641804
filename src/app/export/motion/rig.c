#include "app/export/motion/rig.h"

enum { DEFAULT_FOV = 35 };

#define RADIANS (M_PI / 180)
#define UNNOTICED 0.01 /* pixels */

struct rig rig_for_view(const struct view *view)
{
    return (struct rig){view->resolution,    view->fov ? view->fov : DEFAULT_FOV,
                        view->zoom,          view->padding,
                        view->angle,         view->elevation,
                        view->ortho,         .scale = 1,
                        .from_file.scale = 1};
}

double rig_longest_side(const struct world_bounds *bounds)
{
    double longest = 0;
    for (int i = 0; i < 3; i++)
        longest = fmax(longest, bounds->high[i] - bounds->low[i]);
    return longest;
}

void rig_set_bounds(struct rig *rig, const struct world_bounds *bounds, double side)
{
    double longest = rig_longest_side(bounds);
    for (int i = 0; i < 3; i++)
        rig->origin[i] = side ? (bounds->low[i] + bounds->high[i]) / 2 : 0;
    rig->side = side;
    rig->scale = side && longest > 0 ? side / longest : 1;
    rig->bounds = *bounds;
    rig->bounds.radius = bounds->radius > 0 ? bounds->radius * rig->scale : 1;
    for (int i = 0; i < 3; i++) {
        rig->bounds.low[i] = (bounds->low[i] - rig->origin[i]) * rig->scale;
        rig->bounds.high[i] = (bounds->high[i] - rig->origin[i]) * rig->scale;
        rig->bounds.centre[i] = (bounds->centre[i] - rig->origin[i]) * rig->scale;
    }
}

void rig_renormalize(struct rig *rig, const struct world_bounds *bounds, double side)
{
    struct rig old = *rig;
    rig_set_bounds(rig, bounds, side);
    rig->from_file.scale *= rig->scale / old.scale;
    for (int i = 0; i < 3; i++)
        rig->from_file.shift[i] = (old.from_file.shift[i] / old.scale + (old.origin[i] - rig->origin[i])) * rig->scale;
}

/* From 0 to 1, by SplitMix64's finaliser, so that it is the same on every machine. */
static double random_share(int seed, uint64_t which)
{
    uint64_t bits = ((uint64_t)seed * 2 + which) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/* In degrees, as --angle and --elevation. */
struct bearing {
    double angle, elevation;
};

/* A sphere is covered by a Fibonacci lattice, from the top down. A seed shifts it, which keeps it even. */
static struct bearing bearing_of(const struct rig *rig, const struct rig_options *options, size_t index, size_t count)
{
    static const struct bearing axes[RIG_AXES_VIEWS] = {{0, 0}, {-90, 0}, {180, 0}, {90, 0}, {0, 90}, {0, -90}};
    if (options->layout == RIG_AXES)
        return axes[index];
    double turn = options->seed ? random_share(options->seed, 0) : 0, place = (double)index;
    if (options->layout == RIG_RING)
        return (struct bearing){360 * (place + turn) / (double)count, rig->elevation};
    double down = (place + (options->seed ? random_share(options->seed, 1) : 0.5)) / (double)count;
    return (struct bearing){360 * fmod(turn + place * (3 - sqrt(5)) / 2, 1),
                            asin(1 - down * (options->layout == RIG_SPHERE ? 2 : 1)) / RADIANS};
}

/* Exact at right angles, so that an axis has no stray digits. */
static double cosine(double degrees)
{
    return fmod(fabs(degrees), 180) == 90 ? 0 : cos(degrees * RADIANS);
}

struct sized_camera rig_camera(const struct rig *rig, const struct rig_options *options, size_t index, size_t count)
{
    const double *up = rig->bounds.up, *front = rig->bounds.front, radius = rig->bounds.radius;
    double focal = rig->size.height / 2.0 / tan(rig->fov / 2 * RADIANS);
    double room = fmin(rig->size.width, rig->size.height) * (0.5 - rig->padding); /* the sphere's radius, in pixels */
    double distance = rig->radii_away ? radius * rig->radii_away : radius * hypot(focal, room) / room;
    room = rig->pixels_per_radius ? rig->pixels_per_radius : room;
    focal = (rig->orthographic ? room / radius : focal) * rig->zoom;
    struct pinhole camera = {
        .to_world[3][3] = 1, focal, focal, rig->size.width / 2.0, rig->size.height / 2.0, rig->orthographic};
    struct bearing bearing = bearing_of(rig, options, index, count);
    double angle = fmod(bearing.angle + rig->angle, 360), cos_a = cosine(angle), sin_a = cosine(angle - 90),
           cos_e = cosine(bearing.elevation), sin_e = cosine(bearing.elevation - 90);
    for (int i = 0; i < 3; i++) {
        double right = up[(i + 1) % 3] * front[(i + 2) % 3] - up[(i + 2) % 3] * front[(i + 1) % 3];
        /* Turning the object's near side to the right is walking to the left. */
        double outward = front[i] * cos_a - right * sin_a, *row = camera.to_world[i];
        row[0] = right * cos_a + front[i] * sin_a;
        row[1] = up[i] * cos_e - outward * sin_e;
        row[2] = outward * cos_e + up[i] * sin_e;
        row[3] = rig->bounds.centre[i] + row[2] * distance;
        for (int j = 0; j < 4; j++)
            row[j] += 0.0; /* turns -0 into 0, as it is when it has been written and read back */
    }
    return (struct sized_camera){camera, rig->size};
}

void rig_from_file(const struct rig *rig, struct pinhole *camera)
{
    for (int i = 0; i < 3; i++)
        camera->to_world[i][3] = camera->to_world[i][3] * rig->from_file.scale + rig->from_file.shift[i];
    if (camera->orthographic) {
        camera->fl_x /= rig->from_file.scale;
        camera->fl_y /= rig->from_file.scale;
    }
}

void rig_to_world(const struct rig *rig, struct pinhole *camera)
{
    for (int i = 0; i < 3; i++)
        camera->to_world[i][3] = camera->to_world[i][3] / rig->scale + rig->origin[i];
    if (camera->orthographic) {
        camera->fl_x *= rig->scale;
        camera->fl_y *= rig->scale;
    }
}

double rig_farthest(const struct world_bounds *bounds, const struct pinhole *camera)
{
    double distance = 0;
    for (int i = 0; i < 3; i++)
        distance = hypot(distance, camera->to_world[i][3] - bounds->centre[i]);
    return distance + bounds->radius;
}

struct projected rig_project(const struct pinhole *camera, const double point[3])
{
    double local[3] = {0};
    for (int i = 0; i < 9; i++)
        local[i % 3] += camera->to_world[i / 3][i % 3] * (point[i / 3] - camera->to_world[i / 3][3]);
    double reach = camera->orthographic ? 1 : -local[2];
    return (struct projected){camera->cx + local[0] / reach * camera->fl_x,
                              camera->cy - local[1] / reach * camera->fl_y, -local[2]};
}

void rig_unproject(const struct pinhole *camera, struct projected seen, double point[3])
{
    double reach = camera->orthographic ? 1 : seen.depth;
    double x = (seen.x - camera->cx) / camera->fl_x * reach, y = (camera->cy - seen.y) / camera->fl_y * reach;
    for (int i = 0; i < 3; i++) {
        const double *row = camera->to_world[i];
        point[i] = row[0] * x + row[1] * y - row[2] * seen.depth + row[3];
    }
}

bool rig_is_centred(const struct sized_camera *camera)
{
    return hypot(camera->pinhole.cx - camera->size.width / 2.0, camera->pinhole.cy - camera->size.height / 2.0) <
           UNNOTICED;
}

bool rig_has_focal_length(const struct sized_camera *camera, double pixels)
{
    return hypot((pixels / camera->pinhole.fl_x - 1) * camera->size.width / 2,
                 (pixels / camera->pinhole.fl_y - 1) * camera->size.height / 2) < UNNOTICED;
}
