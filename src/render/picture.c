#include "render/picture.h"

#include "image/downsample.h"
#include "render/finite.h"
#include "render/inspect.h"
#include "render/plan.h"

/* In shaded pixels. A 4K picture is drawn whole, where the driver can. */
enum { MOST_PIXELS_WHOLE = 9000000, LONGEST_WHOLE = 8192, TILE_PIXELS = 3000000 };

struct tiling {
    struct renderer *renderer;
    const struct view *view;
    struct size tile; /* in the picture's pixels, without the margin */
    int margin;
    struct frame drawn;
    struct warnings *warnings;
    struct finite_tally tally;
    bool cut; /* llvmpipe has cut a shader's loops short, so drawing has stopped */
};

static bool draw_window(struct tiling *tiling, struct window window, struct frame *out, struct error *err)
{
    bool ok = renderer_draw(tiling->renderer, tiling->view, window, out, tiling->warnings, err);
    tiling->cut = ok && plan_find_cut(renderer_plan(tiling->renderer));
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

static void choose_tiles(struct tiling *tiling)
{
    struct size size = tiling->view->resolution;
    int scale = tiling->view->supersample, least = 8;
    tiling->margin = renderer_window_margin(tiling->renderer);
    int extra = 2 * tiling->margin + 1, side = renderer_gpu(tiling->renderer)->max_size / scale - extra;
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
    const struct plan *plan = renderer_plan(tiling->renderer);
    struct image *colour = &frame->images[CHANNEL_COLOR];
    frame->not_finite = 0;
    if (!(plan->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR)) || colour->format != IMAGE_FLOAT)
        return true;
    finite_count(&tiling->tally, colour->floats, image_area(colour), 4);
    frame->not_finite = tiling->tally.count;
    if (frame->top + colour->height == tiling->view->resolution.height)
        finite_warn(&tiling->tally, "the picture", colour->width, IN_FILE(plan->setup->scene->path),
                    tiling->view->show_nan ? "NaN is painted magenta, and infinity cyan" : "--show-nan paints them",
                    tiling->warnings);
    if (!tiling->view->show_nan)
        return true;
    finite_paint(colour);
    struct image painted = *colour;
    *colour = (struct image){0};
    bool ok = image_convert(&painted, plan->outputs.colour_format, colour, err);
    image_finish(&painted);
    return ok;
}

/* The picture's steps still run, since they place the camera, but one pixel of a large picture is enough. */
static bool draw_pass(struct tiling *tiling, bool tiled, struct frame *frame, struct error *err)
{
    if (renderer_plan(tiling->renderer)->outputs.channels != CHANNEL_BIT(CHANNEL_COLOR)) {
        error_at(err, NOWHERE, "a pass has no channels but colour");
        return error_hint(err, "leave out --channels or --pass");
    }
    struct window window = tiled ? (struct window){{0, 0, 1, 1}, 2} : window_whole(tiling->view->resolution);
    frame->not_finite = 0;
    return draw_window(tiling, window, frame, err) &&
           (tiling->cut || inspect_show(tiling->renderer, frame, tiling->warnings, err));
}

/* With no taker, the frame gets all the rows. */
static bool draw_tiles(struct tiling *tiling, struct frame *frame, picture_strip_taker *take, void *user,
                       struct error *err)
{
    struct rect whole = window_whole(tiling->view->resolution).area;
    choose_tiles(tiling);
    bool ok = true;
    for (int y = 0; ok && y < whole.height && !tiling->cut; y += tiling->tile.height) {
        frame->top = take ? y : 0;
        for (int x = 0; ok && x < whole.width && !tiling->cut; x += tiling->tile.width) {
            struct rect tile = rect_intersect(whole, (struct rect){x, y, tiling->tile.width, tiling->tile.height});
            ok = draw_tile(tiling, tile, frame, take ? tile.height : whole.height, err);
        }
        ok = ok && (!take || tiling->cut || (check_finite(tiling, frame, err) && take(user, frame, err)));
    }
    frame_finish(&tiling->drawn);
    return ok && (take || tiling->cut || check_finite(tiling, frame, err));
}

static bool drop_strip(void *user, const struct frame *strip, struct error *err)
{
    (void)user, (void)strip, (void)err;
    return true;
}

/* A strip cannot be taken back, so none is handed over until all are known to be right. A picture that is too large to
 * be held is drawn twice for that. */
static bool draw_watched_tiles(struct tiling *tiling, struct frame *frame, picture_strip_taker *take, void *user,
                               struct error *err)
{
    struct size size = tiling->view->resolution;
    bool held = (double)size.width * size.height <= MOST_PIXELS_WHOLE;
    if (!draw_tiles(tiling, frame, held ? NULL : drop_strip, NULL, err))
        return false;
    tiling->tally = (struct finite_tally){0};
    return tiling->cut || (held ? take(user, frame, err) : draw_tiles(tiling, frame, take, user, err));
}

static bool needs_tiles(const struct tiling *tiling)
{
    struct size size = tiling->view->resolution;
    int longest = size.width > size.height ? size.width : size.height;
    return tiling->view->supersample > 1 || (double)size.width * size.height > MOST_PIXELS_WHOLE ||
           longest > LONGEST_WHOLE || longest > renderer_known_limit(tiling->renderer);
}

static bool draw_on_one_driver(struct tiling *tiling, struct frame *frame, picture_strip_taker *take, void *user,
                               struct error *err)
{
    bool tiled;
    do { /* the driver's limit may be known only once it is prepared */
        tiled = needs_tiles(tiling);
        if (!renderer_prepare_windows(tiling->renderer, tiled, tiling->warnings, err))
            return false;
    } while (!tiled && needs_tiles(tiling));
    const struct view *view = tiling->view;
    if (tiled && !view->pass)
        return (take && renderer_plan(tiling->renderer)->watches_loops ? draw_watched_tiles
                                                                       : draw_tiles)(tiling, frame, take, user, err);
    bool ok = view->pass ? draw_pass(tiling, tiled, frame, err)
                         : draw_window(tiling, window_whole(view->resolution), frame, err) &&
                               (tiling->cut || check_finite(tiling, frame, err));
    return ok && (!take || tiling->cut || take(user, frame, err));
}

bool picture_draw_strips(struct renderer *renderer, const struct view *view, struct frame *frame,
                         picture_strip_taker *take, void *user, struct warnings *warnings, struct error *err)
{
    struct tiling first = {renderer, view, .warnings = warnings}, second = first;
    renderer_begin_picture(renderer);
    return draw_on_one_driver(&first, frame, take, user, err) &&
           (!first.cut ||
            (renderer_lift_cap(renderer, warnings, err) && draw_on_one_driver(&second, frame, take, user, err)));
}

bool picture_draw(struct renderer *renderer, const struct view *view, struct frame *frame, struct warnings *warnings,
                  struct error *err)
{
    return picture_draw_strips(renderer, view, frame, NULL, NULL, warnings, err);
}
