#include "app/export/drawing/drawing.h"

#include <stdio.h>
#include <sys/param.h>

#include "app/export/drawing/lettering.h"

/* The axis that a column of the camera's matrix lies along; -1 for none. */
static int axis_of(const struct pinhole *camera, int column)
{
    for (int c = 0; c < 3; c++)
        if (fabs(camera->to_world[c][column]) > 1 - 1e-9)
            return c;
    return -1;
}

static struct drawing_view plan_view(const struct world_bounds *bounds, const struct pinhole *camera)
{
    struct projected a = rig_project(camera, bounds->low), b = rig_project(camera, bounds->high);
    struct drawing_view view = {false,
                                {axis_of(camera, 0), axis_of(camera, 1)},
                                {fmin(a.x, b.x), fmin(a.y, b.y)},
                                {fmax(a.x, b.x), fmax(a.y, b.y)}};
    view.measured = camera->orthographic && view.axes[0] >= 0 && view.axes[1] >= 0;
    return view;
}

struct drawing drawing_plan(const struct timeline *timeline, const struct motion *motion, const char *unit)
{
    const struct rig *rig = &timeline->rig;
    const double rounding = 1e-6 * rig_longest_side(&rig->bounds); /* which gives a flat part that is turned a depth */
    struct drawing drawing = {0};
    snprintf(drawing.unit, sizeof drawing.unit, "%s", unit ? unit : "");
    for (int c = 0; c < 3; c++) {
        double side = rig->bounds.high[c] - rig->bounds.low[c];
        drawing.size[c] = side > rounding ? side / rig->scale : 0;
    }
    for (size_t i = 0; i < RIG_AXES_VIEWS; i++) {
        struct pinhole camera = timeline_camera(timeline, motion, i).pinhole;
        drawing.views[i] = plan_view(&rig->bounds, &camera);
        drawing.pixels_per_unit = camera.orthographic ? camera.fl_x * rig->scale : 0;
    }
    return drawing;
}

/* The height of the figures in pixels, which all other lengths follow. */
static int text_height(struct size view)
{
    return MAX(LETTERING_LEAST_HEIGHT, MIN(view.width, view.height) / 32);
}

/* From the object to a dimension line, and from that to its figures. */
static int line_gap(int height)
{
    return height * 3 / 4;
}

static int text_gap(int height)
{
    return height * 3 / 8;
}

/* A view that is too small for dimension lines leaves the sizes to the foot. */
int drawing_margin(struct size view)
{
    int height = text_height(view), margin = line_gap(height) + 2 * text_gap(height) + height + 1;
    return MIN(view.width, view.height) >= 4 * margin ? margin : 0;
}

int drawing_band(struct size view)
{
    return text_height(view) * 5 / 2;
}

static const char *format_length(double length, struct arena *arena)
{
    return text_format(arena, length >= 1e4 && length < 1e9 ? "%.0f" : "%.5g", length);
}

static const char *with_unit(const struct drawing *drawing, const char *text, struct arena *arena)
{
    return *drawing->unit ? text_format(arena, "%s %s", text, drawing->unit) : text;
}

static struct pen_point point_at(int direction, double along, double across)
{
    return direction ? (struct pen_point){across, along} : (struct pen_point){along, across};
}

/* Under the object for direction 0, and to its right for 1. Arrows with no room between the ends stand outside them. */
static void add_dimension(struct pen *pen, const struct drawing *drawing, const struct drawing_view *view,
                          int direction, struct size size)
{
    int height = text_height(size), axis = view->axes[direction];
    double edge = view->high[!direction], line = pen_snap(pen, edge + line_gap(height));
    double ends[] = {pen_snap(pen, view->low[direction]), pen_snap(pen, view->high[direction])};
    double arrow = height * 0.6, inward = ends[1] - ends[0] > 3 * arrow ? 1 : -1, beyond = inward > 0 ? 0 : 1.6 * arrow;
    pen_line(pen, point_at(direction, ends[0] - beyond, line), point_at(direction, ends[1] + beyond, line));
    for (int end = 0; end < 2; end++) {
        pen_line(pen, point_at(direction, ends[end], edge + height / 4.0),
                 point_at(direction, ends[end], line + height / 4.0));
        for (int barb = -1; barb <= 1; barb += 2)
            pen_line(pen, point_at(direction, ends[end], line),
                     point_at(direction, ends[end] + (end ? -inward : inward) * arrow, line + barb * arrow / 3.5));
    }
    struct arena arena = {0};
    const char *figures = format_length(drawing->size[axis], &arena);
    const char *text = with_unit(drawing, text_format(&arena, "%c %s", "XYZ"[axis], figures), &arena);
    if (lettering_width(text, height) > (direction ? size.height : size.width) - 2 * drawing_margin(size))
        text = figures;
    lettering_write(pen, text, point_at(direction, (ends[0] + ends[1]) / 2, line + text_gap(height) + 1 + height / 2.0),
                    height, direction);
    arena_finish(&arena);
}

/* --zoom may push the object's ends out of the view. */
static bool has_room(const struct drawing_view *view, struct size size)
{
    double margin = drawing_margin(size);
    return view->measured && margin && view->high[0] <= size.width - margin + 1 &&
           view->high[1] <= size.height - margin + 1;
}

/* A text that is too wide is made smaller while it can still be read, and is otherwise left out: a part of a number
 * would be a wrong one. */
static bool write_in_band(struct image *image, struct rect band, const char *text, int height,
                          const uint8_t background[4])
{
    while (height >= LETTERING_LEAST_HEIGHT && lettering_width(text, height) > band.width - 2)
        height--;
    if (height < LETTERING_LEAST_HEIGHT)
        return false;
    struct pen pen = pen_start(image, band, lettering_pen_width(height), background);
    lettering_write(&pen, text, (struct pen_point){band.width / 2.0, band.height / 2.0}, height, false);
    pen_finish(&pen);
    return true;
}

void drawing_write_view(const struct drawing *drawing, size_t index, struct size view, const uint8_t background[4],
                        struct image *row, int left)
{
    static const char *const names[RIG_AXES_VIEWS] = {"FRONT", "RIGHT", "BACK", "LEFT", "TOP", "BOTTOM"};
    const struct drawing_view *planned = &drawing->views[index];
    struct rect band = {left, view.height, view.width, row->height - view.height};
    int height = text_height(view);
    image_fill(row, band, background);
    write_in_band(row, band, names[index], height * 5 / 4, background);
    struct pen pen =
        pen_start(row, (struct rect){left, 0, view.width, view.height}, lettering_pen_width(height), background);
    for (int direction = 0; has_room(planned, view) && direction < 2; direction++)
        if (drawing->size[planned->axes[direction]] > 0)
            add_dimension(&pen, drawing, planned, direction, view);
    pen_finish(&pen);
    static const uint8_t grey[4] = {128, 128, 128, UINT8_MAX};
    image_fill(row, (struct rect){left, row->height - 1, view.width, 1}, grey);
    if (left + view.width < row->width)
        image_fill(row, (struct rect){left + view.width - 1, 0, 1, row->height}, grey);
}

void drawing_write_foot(const struct drawing *drawing, struct size view, const uint8_t background[4],
                        struct image *foot)
{
    struct rect band = {0, 0, foot->width, foot->height};
    image_fill(foot, band, background);
    if (drawing->size[0] + drawing->size[1] + drawing->size[2] == 0)
        return;
    struct arena arena = {0};
    const char *x = format_length(drawing->size[0], &arena), *y = format_length(drawing->size[1], &arena),
               *z = format_length(drawing->size[2], &arena);
    const char *const texts[] = {text_format(&arena, "X %s  ×  Y %s  ×  Z %s", x, y, z),
                                 text_format(&arena, "%s×%s×%s", x, y, z)};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (write_in_band(foot, band, with_unit(drawing, texts[i], &arena), text_height(view) * 5 / 4, background))
            break;
    arena_finish(&arena);
}
