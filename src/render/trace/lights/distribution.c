#include "render/trace/lights/distribution.h"

struct distribution distribution_make(const float *weights, size_t count, struct arena *arena)
{
    float *cumulative = arena_zeroed(arena, count + 1, sizeof *cumulative);
    uint32_t *guide = arena_zeroed(arena, count, sizeof *guide);
    double total = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        total += clamp(weights[i], 0, 1e30F);
    for (size_t i = 0; total > 0 && i < count; i++) {
        sum += clamp(weights[i], 0, 1e30F);
        cumulative[i + 1] = (float)(sum / total);
    }
    for (uint32_t step = 0, index = 0; total > 0 && step < count; step++) {
        while (cumulative[index + 1] <= (double)step / (double)count)
            index++;
        guide[step] = index;
    }
    return (struct distribution){cumulative, guide, (uint32_t)count, (float)total};
}
