#include "app/export/worker/fit_views.h"

#include <stdlib.h>

/* Of a view: right, left, top and bottom, and then towards the camera. */
enum { SIDES = 4, REACHES = SIDES + 1 };

/* In radii, between a camera and the nearest point. */
#define CLEARANCE 0.1

/* `room` is half of the width and of the height that the object may fill, in pixels. In perspective, the reach across a
 * side is the distance at which that side of the frustum touches the object. Otherwise it is the pixel's worth of
 * length at which it does. */
static void aim_reaches(const struct pinhole *camera, double focal, const double room[2], struct world_reach *out)
{
    for (int c = 0; c < 3; c++) {
        const double *row = camera->to_world[c];
        for (int side = 0; side < SIDES; side++) {
            double across = (side % 2 ? -row[side / 2] : row[side / 2]) / room[side / 2];
            out[side].along[c] = camera->orthographic ? across : across * focal + row[2];
        }
        out[SIDES].along[c] = row[2];
    }
}

bool fit_views(struct item *item, const struct world_bounds *bounds, struct renderer *renderer,
               const struct request *request, struct error *err)
{
    struct rig *rig = &item->timeline.rig;
    rig_set_bounds(rig, bounds, 0);
    double margin =
        motion_is_drawing(&item->destination->options->motion) && rig->orthographic ? drawing_margin(rig->size) : 0;
    const double room[] = {fmin(rig->size.width * (0.5 - rig->padding), rig->size.width / 2.0 - margin),
                           fmin(rig->size.height * (0.5 - rig->padding), rig->size.height / 2.0 - margin)};
    size_t count = item->timeline.count * REACHES;
    struct world_reach *reaches = memory_zeroed(count, sizeof *reaches);
    for (size_t frame = 0; frame < item->timeline.count; frame++) {
        struct pinhole camera = item_camera(item, frame).pinhole;
        aim_reaches(&camera, camera.fl_y / rig->zoom, room, reaches + frame * REACHES);
    }
    bool ok = renderer_measure_reaches(renderer, request, reaches, count, err);
    double across = 0, towards = 0, radius = rig->bounds.radius;
    for (size_t i = 0; ok && i < count; i++) {
        double *most = i % REACHES < SIDES ? &across : &towards;
        *most = fmax(*most, reaches[i].reach);
    }
    free(reaches);
    if (across > 0 && rig->orthographic)
        rig->pixels_per_radius = radius / across;
    else if (across > 0)
        rig->radii_away = fmax(across / radius, towards / radius + CLEARANCE);
    return ok;
}
