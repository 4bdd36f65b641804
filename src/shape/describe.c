#include "shape/describe.h"

static const char *const side_names[] = {"old", "new"};

/* With no digits below a precision. */
static double rounded(double value, double precision)
{
    double step = precision > 0 ? pow(10, floor(log10(precision))) : 0;
    return (step > 0 ? rint(value / step) * step : value) + 0.0;
}

static void append_point(struct buffer *out, struct point point, const char *separator, double precision)
{
    buffer_printf(out, "%.12g%s%.12g%s%.12g", rounded(point.x, precision), separator, rounded(point.y, precision),
                  separator, rounded(point.z, precision));
}

static void append_conversion(struct buffer *out, const struct conversion *conversion, double precision)
{
    const char *units[2];
    bool turns = conversion->from != conversion->to, scales = conversion_name_units(conversion->scale, units);
    if (turns)
        buffer_printf(out, "the up axis (%c in the old model, %c in the new)", "XYZ"[conversion->to],
                      "XYZ"[conversion->from]);
    if (scales)
        buffer_printf(out, "%sthe unit (a factor of %.4g, as for %s in the old model and %s in the new)",
                      turns ? " and " : "", fmax(conversion->scale, 1 / conversion->scale), units[0], units[1]);
    if (turns || scales)
        return;
    buffer_puts(out, "the position (the new model is moved by ");
    append_point(out, point_scale(conversion->shift, -1), ", ", precision);
    buffer_puts(out, ")");
}

static void append_distance(const struct difference *difference, double precision, struct buffer *out)
{
    const struct conversion *applied = &difference->applied;
    double unknown_below = fmin(difference->limit, difference->rounding);
    if (difference->identical) {
        buffer_puts(out, "the surfaces are identical");
    } else if (difference->greatest.distance <= unknown_below) {
        buffer_printf(out, "the surfaces are the same to within %.2g", unknown_below);
    } else {
        buffer_printf(out, "the surfaces are up to %.4g apart, at ", difference->greatest.distance);
        append_point(out, difference->greatest.point, ", ", precision);
        buffer_printf(out, " on the %s model (tolerance %.*g)", side_names[difference->greatest_side],
                      difference->wanted_tolerance ? 6 : 2, difference->tolerance);
    }
    if (applied->from == applied->to && applied->scale == 1)
        return;
    buffer_puts(out, ", after converting ");
    append_conversion(out, applied, precision);
}

static void append_size(const struct difference *difference, double precision, struct buffer *out)
{
    struct point old = box_size(difference->shapes[SHAPE_OLD].box), new = box_size(difference->shapes[SHAPE_NEW].box);
    buffer_puts(out, "\nsize: ");
    append_point(out, old, " x ", precision);
    if (point_magnitude(point_sub(new, old)) <= precision) {
        buffer_puts(out, ", unchanged");
        return;
    }
    buffer_puts(out, " to ");
    append_point(out, new, " x ", precision);
    buffer_puts(out, ", a change of ");
    append_point(out, point_sub(new, old), ", ", precision);
}

static void append_volume(const struct difference *difference, struct buffer *out)
{
    double old = difference->shapes[SHAPE_OLD].volume, new = difference->shapes[SHAPE_NEW].volume;
    bool is_same_part =
        difference->is_explained || difference->greatest.distance <= fmin(difference->limit, difference->rounding);
    int digits = fabs(new - old) < old * 1e-4 ? 10 : 6;
    if (old == 0 && new == 0)
        buffer_puts(out, "\nvolume: none, since neither model is closed");
    else if (old == 0 || new == 0)
        buffer_printf(out, "\nvolume: the %s model has %.6g, and the %s one is not closed", side_names[old == 0],
                      old + new, side_names[old != 0]);
    else if (fabs(new - old) <= old * (is_same_part ? 1e-3 : 1e-10))
        buffer_printf(out, "\nvolume: %.6g, unchanged", old);
    else
        buffer_printf(out, "\nvolume: %.*g to %.*g, a change of %+.4g (%+.3g%%)", digits, old, digits, new, new - old,
                      (new / old - 1) * 100);
}

/* Where the greatest distance is. Two models that glshot has meshed are about as coarse as each other there. */
static double chordal_error_at_greatest(const struct difference *difference)
{
    const struct shape *own = &difference->shapes[difference->greatest_side],
                       *other = &difference->shapes[!difference->greatest_side];
    if (!own->chordal_errors || !other->chordal_errors || difference->applied.scale != 1)
        return own->chordal_error + other->chordal_error;
    const uint32_t element = difference->greatest.element;
    float most = own->chordal_errors[element];
    for (int side = 0; side < 3; side++)
        if (own->neighbours[element][side] != SHAPE_NONE)
            most = fmaxf(most, own->chordal_errors[own->neighbours[element][side]]);
    return 2.0 * most;
}

static void append_meshing(const struct difference *difference, struct buffer *out)
{
    enum { MUCH_COARSER = 20 };
    double old = difference->shapes[SHAPE_OLD].chordal_error, new = difference->shapes[SHAPE_NEW].chordal_error;
    if (difference->match || old + new <= difference->tolerance)
        return;
    double error = chordal_error_at_greatest(difference);
    if (difference->greatest.distance <= 1.1 * error) /* it is an estimate */
        buffer_printf(out,
                      "\ncurved faces were meshed to within about %.2g, so this may be no change of the part: "
                      "--tolerance can allow for it",
                      error);
    else if ((old == 0 || new == 0) && difference->greatest.distance <= MUCH_COARSER * error)
        buffer_printf(
            out, "\ncurved faces were meshed to within about %.2g, and the %s model's own triangles may be coarser",
            error, side_names[old != 0]);
}

void difference_describe(const struct difference *difference, struct buffer *out)
{
    double precision = difference->match ? difference->rounding : fmin(difference->rounding, difference->limit);
    append_distance(difference, precision, out);
    if (difference->is_explained) {
        buffer_puts(out, "\nthe only difference is ");
        append_conversion(out, &difference->explanation, precision);
    }
    append_size(difference, precision, out);
    append_volume(difference, out);
    append_meshing(difference, out);
}
