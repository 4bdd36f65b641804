#include "import/curve.h"

#include <math.h>
#include <stdbool.h>

/* A frame's time is a rounded quotient, and must not fall just short of the step that is keyed on that frame. */
#define TIME_TOLERANCE 1e-6

static double bezier(double first, double second, double third, double fourth, double t)
{
    double s = 1 - t;
    return s * s * s * first + 3 * s * s * t * second + 3 * s * t * t * third + t * t * t * fourth;
}

/* The parameter at which a segment has covered this share of its time. With both handles inside, that only rises. */
static double parameter_at(double out, double in, double share)
{
    if (fabs(out - 1.0 / 3) < 1e-6 && fabs(in - 1.0 / 3) < 1e-6)
        return share;
    double low = 0, high = 1;
    for (int i = 0; i < 32; i++) {
        double middle = (low + high) / 2;
        *(bezier(0, out, 1 - in, 1, middle) < share ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

static double sample_bezier(const struct curve_key *from, const struct curve_key *to, double share)
{
    double span = to->time - from->time;
    double out = fmax(from->out.time / span, 0), in = fmax(-to->in.time / span, 0);
    return bezier(from->value, from->value + from->out.value / fmax(out, 1), to->value + to->in.value / fmax(in, 1),
                  to->value, parameter_at(fmin(out, 1), fmin(in, 1), share));
}

static double sample_within(const struct curve *curve, double time)
{
    size_t low = 0, high = curve->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(curve->keys[middle].time <= time + TIME_TOLERANCE ? &low : &high) = middle;
    }
    const struct curve_key *from = &curve->keys[low], *to = from + 1;
    if (low + 1 == curve->key_count || time <= from->time + TIME_TOLERANCE || from->interpolation == CURVE_STEP)
        return from->value;
    double share = (time - from->time) / (to->time - from->time);
    return from->interpolation == CURVE_STEP_NEXT ? to->value
           : from->interpolation == CURVE_BEZIER  ? sample_bezier(from, to, share)
                                                  : from->value + share * ((double)to->value - from->value);
}

/* With which the curve leaves its first or last key. */
static double end_slope(const struct curve *curve, bool before)
{
    const struct curve_key *from = before ? curve->keys : &curve->keys[curve->key_count - 2], *to = from + 1;
    struct curve_handle handle = before ? from->out : to->in;
    if (from->interpolation == CURVE_BEZIER)
        return handle.time != 0 ? handle.value / handle.time : 0;
    return from->interpolation == CURVE_LINEAR && to->time > from->time
               ? ((double)to->value - from->value) / (to->time - from->time)
               : 0;
}

double curve_sample(const struct curve *curve, double time)
{
    const struct curve_key *first = curve->keys, *last = first + curve->key_count - 1;
    bool before = time < first->time;
    struct curve_end end = before ? curve->before : curve->after;
    double span = last->time - first->time, beyond = before ? first->time - time : time - last->time;
    if (beyond <= TIME_TOLERANCE || span <= 0 || end.mode == CURVE_HOLD)
        return sample_within(curve, time);
    double sign = before ? -1 : 1;
    if (end.mode == CURVE_SLOPE)
        return (before ? first : last)->value + sign * beyond * end_slope(curve, before);

    beyond = end.cycles > 0 ? fmin(beyond, end.cycles * span) : beyond;
    double cycle = ceil((beyond - TIME_TOLERANCE) / span), into = beyond - (cycle - 1) * span;
    bool forwards = before == (end.mode == CURVE_MIRROR && fmod(cycle, 2) == 1);
    double value = sample_within(curve, forwards ? first->time + into : last->time - into);
    return end.mode == CURVE_REPEAT_RELATIVE ? value + sign * cycle * ((double)last->value - first->value) : value;
}
