#include "shape/conversion.h"

static const struct {
    double factor;
    const char *small, *large;
} units[] = {
    {1000, "millimetres", "metres"}, {25.4, "millimetres", "inches"}, {10, "millimetres", "centimetres"},
    {100, "centimetres", "metres"},  {2.54, "centimetres", "inches"}, {1 / 0.0254, "inches", "metres"},
    {304.8, "millimetres", "feet"},  {1 / 0.3048, "feet", "metres"},  {12, "inches", "feet"},
};

/* As model_upright turns it, and back. */
static struct point to_y_up(enum axis up, struct point p)
{
    return up == AXIS_X ? (struct point){-p.y, p.x, p.z} : up == AXIS_Z ? (struct point){p.x, p.z, -p.y} : p;
}

static struct point from_y_up(enum axis up, struct point p)
{
    return up == AXIS_X ? (struct point){p.y, -p.x, p.z} : up == AXIS_Z ? (struct point){p.x, -p.z, p.y} : p;
}

struct point conversion_apply(const struct conversion *conversion, struct point point)
{
    return point_along(conversion->shift, from_y_up(conversion->to, to_y_up(conversion->from, point)),
                       conversion->scale);
}

struct box conversion_apply_box(const struct conversion *conversion, struct box box)
{
    struct box out = BOX_EMPTY;
    box_widen(&out, conversion_apply(conversion, box.low));
    box_widen(&out, conversion_apply(conversion, box.high));
    return out;
}

struct shape conversion_apply_shape(const struct conversion *conversion, const struct shape *shape)
{
    struct shape out = *shape;
    out.points = memory_resize(NULL, shape->point_count, sizeof *out.points);
    for (size_t i = 0; i < shape->point_count; i++)
        out.points[i] = conversion_apply(conversion, shape->points[i]);
    out.box = conversion_apply_box(conversion, shape->box);
    out.noise *= conversion->scale;
    out.rounding *= conversion->scale;
    out.chordal_error *= conversion->scale;
    out.volume *= conversion->scale * conversion->scale * conversion->scale;
    return out;
}

/* 1, or the factor between two units, whichever is nearest to the ratio. */
static double nearest_scale(double ratio)
{
    double best = 1;
    for (size_t i = 0; i < 2 * COUNT_OF(units); i++) {
        double scale = i % 2 ? 1 / units[i / 2].factor : units[i / 2].factor;
        best = fabs(scale / ratio - 1) < fabs(best / ratio - 1) ? scale : best;
    }
    return best;
}

static bool takes_to(const struct conversion *conversion, struct box first, struct box second, double within)
{
    second = conversion_apply_box(conversion, second);
    return point_magnitude(point_sub(first.low, second.low)) <= within &&
           point_magnitude(point_sub(first.high, second.high)) <= within;
}

size_t conversion_guess(struct box first, struct box second, double within,
                        struct conversion out[CONVERSION_MOST_GUESSES])
{
    double scale = nearest_scale(box_diagonal(first) / box_diagonal(second));
    struct point shift = point_sub(box_centre(first), box_centre(second));
    const struct conversion guesses[CONVERSION_MOST_GUESSES] = {
        {.scale = scale}, {.scale = 1, .shift = shift}, {AXIS_Y, AXIS_Z, scale}, {AXIS_Z, AXIS_Y, scale}};
    const bool change_nothing[CONVERSION_MOST_GUESSES] = {scale == 1, point_magnitude(shift) <= within / 4};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(guesses); i++)
        if (!change_nothing[i] && takes_to(&guesses[i], first, second, within))
            out[count++] = guesses[i];
    return count;
}

bool conversion_name_units(double scale, const char *names[2])
{
    bool grows = scale > 1;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (scale != (grows ? units[i].factor : 1 / units[i].factor))
            continue;
        names[!grows] = units[i].small;
        names[grows] = units[i].large;
        return true;
    }
    return false;
}
