#include "model/clip.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The last key at or before the time, or the first. */
static size_t key_before(const struct track *track, double time)
{
    size_t low = 0, high = track->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(track->times[middle] <= (float)time ? &low : &high) = middle;
    }
    return low;
}

void rotation_slerp(const float *from, const float *to, double share, float *out)
{
    double cosine = 0;
    for (int c = 0; c < 4; c++)
        cosine += (double)from[c] * to[c];
    double angle = acos(fmin(fabs(cosine), 1)), sine = sin(angle);
    double a = sine > 1e-6 ? sin((1 - share) * angle) / sine : 1 - share;
    double b = sine > 1e-6 ? sin(share * angle) / sine : share;
    for (int c = 0; c < 4; c++)
        out[c] = (float)(a * from[c] + copysign(b, cosine) * to[c]);
}

void track_sample(const struct track *track, double time, float *out)
{
    bool cubic = track->interpolation == INTERPOLATE_CUBIC;
    size_t size = track->size, stride = cubic ? size * 3 : size, key = key_before(track, time);
    const float *from = track->values + key * stride + (cubic ? size : 0), *to = from + stride;
    double span = key + 1 < track->key_count ? track->times[key + 1] - track->times[key] : 0;
    double t = span > 0 ? (time - track->times[key]) / span : 0;
    if (t <= 0 || track->interpolation == INTERPOLATE_STEP) {
        memcpy(out, from, size * sizeof *out);
    } else if (cubic) {
        const float *leaving = from + size, *arriving = to - size;
        for (size_t c = 0; c < size; c++)
            out[c] = (float)((1 + 2 * t) * (1 - t) * (1 - t) * from[c] + t * (1 - t) * (1 - t) * span * leaving[c] +
                             t * t * (3 - 2 * t) * to[c] + t * t * (t - 1) * span * arriving[c]);
    } else if (track->path == TRACK_ROTATION) {
        rotation_slerp(from, to, t, out);
    } else {
        for (size_t c = 0; c < size; c++)
            out[c] = (float)(from[c] + t * (to[c] - from[c]));
    }
}
