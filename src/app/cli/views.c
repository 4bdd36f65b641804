#include "app/cli/console.h"
#include "app/cli/export.h"

enum { DEFAULT_VIEWS = 24 };

static const struct option_group options_views = {
    "Views",
    (const struct field[]){
        {NULL, field_whole, OPTION(export.motion.frames), .min = 1, .max = TIMELINE_MAX_FRAMES,
         .flag = {"frames", 'n', "N", "how many views; for rings, in each (24)"}},
        {NULL, field_choice, OPTION(layout), .choices = "sphere|hemisphere|ring|axes",
         .flag = {"layout", 0, "sphere|hemisphere|ring|axes", "where the cameras stand (sphere)"}},
        {NULL, option_ring, OPTION(export.motion.rings), .min = -FIELD_HUGE, .max = FIELD_HUGE,
         .flag = {"elevation", 'e', "DEG", "a ring's height; repeat it for several rings"}},
        {NULL, field_whole, OPTION(export.motion.views.seed), .min = 0, .max = INT32_MAX,
         .flag = {"seed", 0, "N", "shift the layout, differently for each number; 0 does not (0)"}},
        {NULL, field_text, OPTION(cameras), .flag = {"cameras", 0, "FILE", "take the cameras from a transforms.json"}},
        {NULL, field_bool, OPTION(export.motion.views.normalize),
         .flag = {"normalize", 0, NULL, "measure as if the model filled the unit cube about the origin"}},
        {NULL, field_choice, OPTION(export.camera_format), .choices = CAMERA_FORMAT_NAMES,
         .flag = {"camera-format", 0, CAMERA_FORMAT_NAMES, "whose loaders the folder is for (nerf)"}},
        {NULL, field_text, OPTION(export.output), .flag = {"output", 'o', "DIR", "gets a folder for each scene (.)"}},
        {NULL, field_whole, OPTION(export.columns), .min = 1, .max = IMAGE_MAX_SIDE,
         .flag = {"sheet", 0, "COLUMNS", "write one picture of them all; for axes, with labels and sizes"}},
        {NULL, option_range, OPTION(export.range),
         .flag = {"range", 0, "FIRST:LAST", "only these views, counted from 0"}},
        {0},
    }};

static bool read_cameras(struct options *options, struct warnings *warnings, struct error *err)
{
    struct motion *motion = &options->export.motion;
    const struct view *view = &options->export.view;
    const field_mask placing = VIEW_BIT(angle) | VIEW_BIT(zoom) | VIEW_BIT(fov) | VIEW_BIT(ortho) | VIEW_BIT(padding);
    if (options->layout >= 0 || motion->frames || motion->rings.count || motion->views.seed || view->given & placing ||
        view->fit == FIT_VIEW) {
        error_at(err, NOWHERE, "--cameras gives every camera, so no other option can place them");
        return error_hint(err, "leave out --layout, --frames, --seed, --angle, --elevation, --zoom, --fov, --ortho, "
                               "--fit and --padding; --range picks some of the cameras");
    }
    if (!camera_file_read(options->cameras, &motion->views.cameras, &options->arena, warnings, err))
        return false;
    motion->views.normalize |= motion->views.cameras.side > 0;
    motion->views.resize = VIEW_GIVES(view, resolution);
    return true;
}

static bool settle_layout(struct options *options, struct error *err)
{
    struct motion *motion = &options->export.motion;
    enum rig_layout layout = options->layout >= 0  ? (enum rig_layout)options->layout
                             : motion->rings.count ? RIG_RING
                                                   : RIG_SPHERE;
    if (motion->rings.count && layout != RIG_RING)
        return error_at(err, NOWHERE, "--elevation is the height of a ring, so it needs --layout ring");
    if (layout == RIG_AXES && motion->frames && motion->frames != RIG_AXES_VIEWS)
        return error_at(err, NOWHERE, "--layout axes has %d views, not %d", RIG_AXES_VIEWS, motion->frames);
    const struct view *view = &options->export.view;
    motion->views.layout = layout;
    motion->views.on_sheet = options->export.columns > 0;
    motion->views.fills = VIEW_GIVES(view, fit) ? view->fit == FIT_VIEW : motion->views.on_sheet;
    motion->frames = layout == RIG_AXES ? RIG_AXES_VIEWS : motion->frames ? motion->frames : DEFAULT_VIEWS;
    return true;
}

static void refuse_sheet(const struct options *options, struct error *err)
{
    error_fill(err, ERROR_INPUT, NOWHERE, "--sheet is one picture of a layout, so it cannot take %s",
               options->cameras ? "--cameras" : "--camera-format");
    error_fill_hint(err,
                    "leave one of them out; without --sheet, each view is a file, and the cameras are written too");
}

static enum status run(struct options *options)
{
    struct warnings warnings = {0};
    struct error err;
    /* The trainers that start from COLMAP's photographs drop alpha, or take it for where not to look. */
    options->export.motion.views.on_black = options->export.camera_format == CAMERAS_COLMAP;
    if (options->export.view.model_camera)
        error_fill(&err, ERROR_INPUT, NOWHERE, "`views` places its own cameras, so it cannot take --model-camera");
    else if (options->export.columns && (options->cameras || options->export.camera_format != CAMERAS_NERF))
        refuse_sheet(options, &err);
    else if (options->cameras ? read_cameras(options, &warnings, &err) : settle_layout(options, &err))
        return export_run(options, &warnings);
    warnings_finish(&warnings);
    return console_fail(&err);
}

static void set_defaults(struct options *options)
{
    options->export.motion.kind = MOTION_VIEWS;
    options->layout = -1;
}

const struct command command_views = {
    "views",
    "SCENE...",
    "Draw views from all round, with their cameras",
    1,
    SIZE_MAX,
    {&options_views, EXPORT_GROUPS},
    run,
    set_defaults,
    "Defaults here: -r 512, --background transparent (for colmap, black) and --light-frame world.\n"
    "--fit view brings the cameras as close as all of the views allow.\n"
    "A sheet has that by default, and --light-frame view. A sheet of axes is on white.",
};
