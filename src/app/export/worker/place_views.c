#include "app/export/worker/place_views.h"

/* NeRF samples its rays between two depths, and its own cameras stand midway. nerfstudio keeps to a cube. */
#define BLENDER_NEAR 2.0
#define BLENDER_FAR 6.0
#define BLENDER_REACH 1.5

/* Gaussian splatting draws nothing that is nearer to the camera. */
#define SPLAT_NEAR 0.2

/* In radii from the origin. Beyond it, the floats that trainers hold cameras in put a picture visibly out of place. */
#define FLOAT_REACH 1000

/* What all the cameras come to, in the written coordinates. */
struct camera_range {
    double nearest, deepest; /* along their axes, of anything within the bounds */
    double farthest;         /* see rig_farthest */
    double distance;         /* their mean, from the bounds' centre */
    double spread;           /* the most that one lies from their mean, along an axis of the world */
    size_t orthographic;
};

static void add_depths(struct camera_range *range, const struct world_bounds *bounds, const struct pinhole *camera)
{
    double nearest = INFINITY, deepest = -INFINITY, middle = rig_project(camera, bounds->centre).depth;
    for (int i = 0; i < 8; i++) {
        double corner[3];
        for (int c = 0; c < 3; c++)
            corner[c] = (i >> c & 1 ? bounds->high : bounds->low)[c];
        double depth = rig_project(camera, corner).depth;
        nearest = fmin(nearest, depth);
        deepest = fmax(deepest, depth);
    }
    range->nearest = fmin(range->nearest, fmax(nearest, middle - bounds->radius));
    range->deepest = fmax(range->deepest, fmin(deepest, middle + bounds->radius));
}

static struct camera_range measure_cameras(const struct item *item)
{
    const struct world_bounds *bounds = &item->timeline.rig.bounds;
    struct camera_range range = {.nearest = INFINITY};
    double count = (double)item->timeline.count, mean[3] = {0};
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t frame = 0; frame < item->timeline.count; frame++) {
        struct pinhole camera = item_camera(item, frame).pinhole;
        double farthest = rig_farthest(bounds, &camera);
        add_depths(&range, bounds, &camera);
        range.farthest = fmax(range.farthest, farthest);
        range.distance += (farthest - bounds->radius) / count;
        range.orthographic += camera.orthographic;
        for (int c = 0; c < 3; c++) {
            mean[c] += camera.to_world[c][3] / count;
            low[c] = fmin(low[c], camera.to_world[c][3]);
            high[c] = fmax(high[c], camera.to_world[c][3]);
        }
    }
    for (int c = 0; c < 3; c++)
        range.spread = fmax(range.spread, fmax(high[c] - mean[c], mean[c] - low[c]));
    return range;
}

/* Centres the objects, and multiplies every length. No picture changes by it. */
static void enlarge(struct item *item, const struct world_bounds *bounds, double factor)
{
    struct rig *rig = &item->timeline.rig;
    rig_renormalize(rig, bounds, rig_longest_side(&rig->bounds) * factor);
}

static bool suits_blender(const struct item *item)
{
    const struct world_bounds *bounds = &item->timeline.rig.bounds;
    const double rounding = 1e-6;
    struct camera_range range = measure_cameras(item);
    bool suits = range.nearest > BLENDER_NEAR - rounding && range.deepest < BLENDER_FAR + rounding;
    for (int c = 0; c < 3; c++)
        suits &= fmax(-bounds->low[c], bounds->high[c]) < BLENDER_REACH + rounding;
    return suits;
}

static bool check_blender_lenses(const struct item *item, struct error *err)
{
    struct sized_camera first = item_camera(item, 0);
    for (size_t frame = 0; frame < item->timeline.count; frame++) {
        struct sized_camera camera = item_camera(item, frame);
        const char *fault = camera.pinhole.orthographic                           ? "is orthographic"
                            : !rig_is_centred(&camera)                            ? "is off centre"
                            : !size_equal(camera.size, first.size)                ? "has another size than the first"
                            : !rig_has_focal_length(&camera, camera.pinhole.fl_x) ? "has pixels that are not square"
                            : !rig_has_focal_length(&camera, first.pinhole.fl_x)  ? "has another lens than the first"
                                                                                  : NULL;
        if (!fault)
            continue;
        error_at(err, NOWHERE, "camera %zu %s, and --camera-format blender has only one field of view for all", frame,
                 fault);
        return error_hint(err, "write --camera-format nerfstudio");
    }
    return true;
}

static bool fit_blender(struct item *item, const struct world_bounds *bounds, struct error *err)
{
    const struct rig_options *views = &item->destination->options->motion.views;
    if (item->timeline.count < SPLIT_COUNT) {
        error_at(err, NOWHERE, "--camera-format blender needs %d views: one each to train, validate and test with",
                 SPLIT_COUNT);
        return error_hint(err, "give more, or write --camera-format nerfstudio");
    }
    if (!check_blender_lenses(item, err))
        return false;
    if ((views->normalize || views->cameras.count) && suits_blender(item))
        return true;
    struct camera_range range = measure_cameras(item);
    double most = fmin(BLENDER_FAR / range.deepest, 2 * BLENDER_REACH / rig_longest_side(&item->timeline.rig.bounds));
    if (range.nearest > 0) {
        double midway = (BLENDER_NEAR + BLENDER_FAR) / 2 / range.distance;
        enlarge(item, bounds, fmin(fmax(midway, BLENDER_NEAR / range.nearest), most));
    }
    if (suits_blender(item))
        return true;
    error_at(err, NOWHERE, "at no scale do these cameras see the whole model between NeRF's depths of %g and %g",
             BLENDER_NEAR, BLENDER_FAR);
    return error_hint(err, "%s, or write --camera-format nerfstudio",
                      views->cameras.count ? "give cameras that stand further off, at like distances" : "lower --fov");
}

static bool fit_colmap(struct item *item, const struct world_bounds *bounds, struct error *err)
{
    struct camera_range range = measure_cameras(item);
    if (range.orthographic) {
        error_at(err, NOWHERE, "COLMAP has no orthographic camera");
        return error_hint(err, "leave out --ortho, or write --camera-format nerfstudio");
    }
    /* Where a camera stands within the bounds or just by them, there is no telling how near the surface is. */
    if (range.nearest > range.deepest / 1000 && range.nearest < SPLAT_NEAR)
        enlarge(item, bounds, 1 / range.nearest);
    return true;
}

/* nerfstudio scales the cameras' positions to a spread of 1, and leaves their lenses alone. That changes what an
 * orthographic camera sees, unless the spread is 1 already. */
static bool fit_nerfstudio(struct item *item, const struct world_bounds *bounds, struct error *err)
{
    const double rounding = 1e-6;
    struct camera_range range = measure_cameras(item);
    if (range.orthographic && range.orthographic < item->timeline.count) {
        error_at(err, NOWHERE, "nerfstudio cannot have orthographic and perspective cameras in one set");
        return error_hint(err, "give each kind a camera file and a folder of its own");
    }
    if (range.orthographic && range.spread > rounding * range.distance && fabs(range.spread - 1) > rounding)
        enlarge(item, bounds, 1 / range.spread);
    return true;
}

static bool check_millimetres(const struct item *item, struct error *err)
{
    const double fewest_levels = 100; /* across the model */
    double deepest = measure_cameras(item).deepest, across = 2 * item->timeline.rig.bounds.radius;
    if (deepest >= (UINT16_MAX - 1) * MILLIMETRE)
        error_at(err, NOWHERE, "depths reach %g, but a PNG of millimetres ends at %g", deepest,
                 UINT16_MAX * MILLIMETRE);
    else if (across < fewest_levels * MILLIMETRE)
        error_at(err, NOWHERE, "the model is %g across, which is too small for a PNG of millimetres", across);
    else
        return true;
    return error_hint(err, "write depth:npy, or give --normalize");
}

bool place_views(struct item *item, const struct world_bounds *bounds, struct error *err)
{
    static bool (*const fit[CAMERAS_COUNT])(struct item *, const struct world_bounds *, struct error *) = {
        [CAMERAS_COLMAP] = fit_colmap, [CAMERAS_NERFSTUDIO] = fit_nerfstudio, [CAMERAS_BLENDER] = fit_blender};
    const struct encoding *encoding = &item->destination->encoding;
    const struct rig_options *views = &item->destination->options->motion.views;
    enum camera_format format = item->destination->options->camera_format;
    struct rig *rig = &item->timeline.rig;
    rig_set_bounds(rig, bounds, views->cameras.side ? views->cameras.side : views->normalize);
    item->frames.size = item_camera(item, 0).size;
    for (size_t frame = 0; frame < item->timeline.count; frame++)
        if (!channels_check_size(encoding, item_camera(item, frame).size, err))
            return false;
    const double *centre = rig->bounds.centre;
    if (fit[format] && hypot(hypot(centre[0], centre[1]), centre[2]) > FLOAT_REACH * rig->bounds.radius)
        enlarge(item, bounds, 1);
    if (fit[format] && !fit[format](item, bounds, err))
        return false;
    bool levels = depth_has_levels(encoding), millimetres = dataset_has_millimetres(format, encoding);
    item->depth_scale = millimetres ? MILLIMETRE : levels ? depth_scale_for(measure_cameras(item).farthest) : 0;
    return !millimetres || !levels || check_millimetres(item, err);
}
