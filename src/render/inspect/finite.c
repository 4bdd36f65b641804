#include "render/inspect/finite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* 0 if all are finite. NaN beats infinity. */
static float worst_of(const float *values, size_t count)
{
    float worst = 0;
    for (size_t i = 0; i < count; i++)
        worst = isfinite(values[i]) || isnan(worst) ? worst : values[i];
    return worst;
}

void finite_count(struct finite_tally *tally, const float *values, size_t count, size_t each)
{
    for (size_t i = 0; i < count; i++) {
        float worst = worst_of(values + i * each, each);
        if (worst != 0 && !tally->count++) {
            tally->first = tally->seen + i;
            tally->value = worst;
        }
    }
    tally->seen += count;
}

void finite_warn(const struct finite_tally *tally, const char *what, int width, struct place place, const char *hint,
                 struct warnings *warnings)
{
    char where[64];
    if (width)
        snprintf(where, sizeof where, "%zu,%zu", tally->first % (size_t)width, tally->first / (size_t)width);
    else
        snprintf(where, sizeof where, "byte %zu", tally->first * sizeof(float));
    if (tally->count)
        warnings_note(warnings, WARNING_NOT_FINITE, place, hint,
                      "%s has NaN or infinity in %zu %s%s; the first is %s, at %s", what, tally->count,
                      width ? "pixel" : "number", text_plural(tally->count),
                      isnan(tally->value) ? "NaN"
                      : tally->value > 0  ? "infinity"
                                          : "-infinity",
                      where);
}

void finite_paint(struct image *image)
{
    static const float magenta[] = {1, 0, 1, 1}, cyan[] = {0, 1, 1, 1};
    for (size_t i = 0; i < image_area(image); i++) {
        float *pixel = image->floats + i * 4, worst = worst_of(pixel, 4);
        if (worst != 0)
            memcpy(pixel, isnan(worst) ? magenta : cyan, sizeof magenta);
    }
}
