#include "render/tiles.h"

#include "image/downsample.h"
#include "render/inspect/blank.h"
#include "render/inspect/finite.h"
#include "render/inspect/inspect.h"

/* In shaded pixels. A 4K picture is drawn whole, where the driver can. */
enum { MOST_PIXELS_WHOLE = 9000000, LONGEST_WHOLE = 8192, TILE_PIXELS = 3000000 };

struct tiling {
    struct driver *driver;
    const struct frame_desc *desc;
    const struct view *view; /* that one's */
    struct size tile;        /* in the picture's pixels, without the margin */
    int margin;
    struct frame drawn;
    struct warnings *warnings;
    struct finite_tally tally;
    bool cut; /* llvmpipe has cut a shader's loops short, so drawing has stopped */
};

static bool draw_window(struct tiling *tiling, struct window window, struct frame *out, struct error *err)
{
    bool ok = driver_draw(tiling->driver, tiling->desc, window, out, tiling->warnings, err);
    tiling->cut = ok && graph_find_cut(&tiling->driver->graph);
    return ok;
}

/* Drivers take derivatives in blocks of 2x2 from the bottom left, so a window starts on an even pixel from there. */
static struct rect with_margin(const struct tiling *tiling, struct rect tile)
{
    struct size size = tiling->view->resolution;
    int margin = tiling->margin, left = (tile.x - margin) & ~1,
        below = (size.height - tile.y - tile.height - margin) & ~1;
    struct rect wide = {left, tile.y - margin, tile.x + tile.width + margin - left,
                        size.height - below - (tile.y - margin)};
    return rect_intersect(wide, (struct rect){0, 0, size.width, size.height});
}

/* `out` holds `rows` rows of the picture, from its `top`. */
static bool draw_tile(struct tiling *tiling, struct rect tile, struct frame *out, int rows, struct error *err)
{
    struct window window = {with_margin(tiling, tile), tiling->view->supersample};
    if (!draw_window(tiling, window, &tiling->drawn, err))
        return false;
    out->camera = tiling->drawn.camera;
    out->stats = tiling->drawn.stats;
    for (size_t c = 0; c < CHANNEL_COUNT; c++) {
        const struct image *drawn = &tiling->drawn.images[c];
        if (!drawn->data)
            continue;
        if (!image_allocate(&out->images[c], tiling->view->resolution.width, rows, drawn->format, err))
            return false;
        out->images[c].opaque = drawn->opaque;
        image_downsample(drawn, drawn->width / window.area.width,
                         (struct rect){tile.x - window.area.x, tile.y - window.area.y, tile.width, tile.height},
                         &out->images[c], tile.x, tile.y - out->top);
    }
    return true;
}

static int even_share(int whole, int most)
{
    int count = (whole + most - 1) / most;
    return (whole + count - 1) / count;
}

/* That the driver can draw, as far as that is known. */
static int longest_side(const struct driver *driver)
{
    return driver_gpu(driver) ? driver_gpu(driver)->max_size : LONGEST_WHOLE;
}

static void choose_tiles(struct tiling *tiling)
{
    struct size size = tiling->view->resolution;
    int scale = tiling->view->supersample, least = 8;
    tiling->margin = inspect_window_margin(&tiling->driver->graph);
    int extra = 2 * tiling->margin + 1, side = longest_side(tiling->driver) / scale - extra;
    /* Wide margins would be most of a flat tile. */
    int widest =
        (int)fmin(side, fmax((double)TILE_PIXELS / scale / scale / fmin(size.height, 4 * extra + 64), 2 * extra));
    tiling->tile.width = even_share(size.width, widest > least ? widest : least);
    int tallest = (int)fmin(side, fmax((double)TILE_PIXELS / scale / scale / tiling->tile.width, extra));
    tiling->tile.height = even_share(size.height, tallest > least ? tallest : least);
}

/* Looks over the rows of a picture that is drawn in floats. One that is so only to be painted gets its own format. */
static bool check_finite(struct tiling *tiling, struct frame *frame, struct error *err)
{
    const struct frame_desc *desc = tiling->desc;
    struct image *colour = &frame->images[CHANNEL_COLOR];
    frame->not_finite = 0;
    if (!(desc->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR)) || colour->format != IMAGE_FLOAT)
        return true;
    finite_count(&tiling->tally, colour->floats, image_area(colour), 4);
    frame->not_finite = tiling->tally.count;
    if (desc->window.scale || frame->top + colour->height == tiling->view->resolution.height)
        finite_warn(&tiling->tally, "the picture", colour->width, IN_FILE(desc->setup->scene->path),
                    tiling->view->show_nan ? "NaN is painted magenta, and infinity cyan" : "--show-nan paints them",
                    tiling->warnings);
    if (!tiling->view->show_nan)
        return true;
    finite_paint(colour);
    struct image painted = *colour;
    *colour = (struct image){0};
    bool ok = image_convert(&painted, desc->outputs.colour_format, colour, err);
    image_finish(&painted);
    return ok;
}

/* The picture's steps still run, since they place the camera, but one pixel of a large picture is enough. */
static bool draw_pass(struct tiling *tiling, bool tiled, struct frame *frame, struct error *err)
{
    if (tiling->desc->outputs.channels != CHANNEL_BIT(CHANNEL_COLOR)) {
        error_at(err, NOWHERE, "a pass has no channels but colour");
        return error_hint(err, "leave out --channels or --pass");
    }
    struct window window = tiled ? (struct window){{0, 0, 1, 1}, 2} : window_whole(tiling->view->resolution);
    frame->not_finite = 0;
    return draw_window(tiling, window, frame, err) &&
           (tiling->cut || inspect_show(&tiling->driver->graph, frame, tiling->warnings, err));
}

static bool hand_over(struct tile_output *output, struct error *err)
{
    return !output->on_strip || output->on_strip(output->user, output->frame, err);
}

static bool draw_tiles(struct tiling *tiling, struct tile_output *output, struct error *err)
{
    struct rect whole = window_whole(tiling->view->resolution).area;
    struct frame *frame = output->frame;
    bool ok = true, in_strips = output->on_strip != NULL;
    choose_tiles(tiling);
    for (int y = 0; ok && y < whole.height && !tiling->cut; y += tiling->tile.height) {
        if (in_strips && y && frame->above != STRIP_SHOWS)
            frame->above = (enum strip_content)fmax(frame->above, blank_classify(tiling->desc, frame));
        frame->top = in_strips ? y : 0;
        for (int x = 0; ok && x < whole.width && !tiling->cut; x += tiling->tile.width) {
            struct rect tile = rect_intersect(whole, (struct rect){x, y, tiling->tile.width, tiling->tile.height});
            ok = draw_tile(tiling, tile, frame, in_strips ? tile.height : whole.height, err);
        }
        ok = ok && (!in_strips || tiling->cut || (check_finite(tiling, frame, err) && hand_over(output, err)));
    }
    frame_finish(&tiling->drawn);
    return ok && (in_strips || tiling->cut || check_finite(tiling, frame, err));
}

bool tiles_drop_strip(void *user, const struct frame *strip, struct error *err)
{
    (void)user, (void)strip, (void)err;
    return true;
}

/* A strip cannot be taken back, so none is handed over until all are known to be right. A picture that is too large to
 * be held is drawn twice for that. */
static bool draw_watched_tiles(struct tiling *tiling, struct tile_output *output, struct error *err)
{
    struct size size = tiling->view->resolution;
    bool held = (double)size.width * size.height <= MOST_PIXELS_WHOLE;
    if (!draw_tiles(tiling, &(struct tile_output){output->frame, held ? NULL : tiles_drop_strip}, err))
        return false;
    tiling->tally = (struct finite_tally){0};
    return tiling->cut || (held ? hand_over(output, err) : draw_tiles(tiling, output, err));
}

static bool needs_windows(const struct driver *driver, const struct frame_desc *desc)
{
    struct size size = desc->view.resolution;
    int longest = size.width > size.height ? size.width : size.height;
    return desc->window.scale || desc->view.supersample > 1 || (double)size.width * size.height > MOST_PIXELS_WHOLE ||
           longest > LONGEST_WHOLE || longest > longest_side(driver);
}

bool tiles_prepare(struct driver *driver, const struct frame_desc *desc, struct warnings *warnings, struct error *err)
{
    bool windowed = needs_windows(driver, desc);
    /* The driver's limit may be known only once it is prepared. */
    return driver_prepare(driver, desc, windowed, warnings, err) &&
           (windowed || !needs_windows(driver, desc) || driver_prepare(driver, desc, true, warnings, err));
}

static bool draw_picture(struct tiling *tiling, struct tile_output *output, struct error *err)
{
    const struct graph *graph = &tiling->driver->graph;
    struct window window = tiling->desc->window;
    struct frame *frame = output->frame;
    if (graph->plan->windowed && !window.scale && !tiling->view->pass)
        return (output->on_strip && graph->watches_loops ? draw_watched_tiles : draw_tiles)(tiling, output, err);
    bool ok = tiling->view->pass
                  ? draw_pass(tiling, graph->plan->windowed, frame, err)
                  : draw_window(tiling, window.scale ? window : window_whole(tiling->view->resolution), frame, err) &&
                        (tiling->cut || check_finite(tiling, frame, err));
    return ok && (tiling->cut || hand_over(output, err));
}

bool tiles_draw(struct driver *driver, const struct frame_desc *desc, struct tile_output *output,
                struct warnings *warnings, struct error *err)
{
    struct tiling tiling = {driver, desc, &desc->view, .warnings = warnings};
    output->frame->above = STRIP_BARE;
    bool ok = draw_picture(&tiling, output, err);
    driver->drawn = ok ? *desc : (struct frame_desc){0};
    return ok;
}
