#include "render/ibl/studio.h"

#include <math.h>

/* The build makes the file first, and names it. It holds a struct size, and then the pixels. */
__asm__(".pushsection .rodata\n"
        ".balign 4\n"
        "baked_studio: .incbin \"" BAKED_STUDIO "\"\n"
        ".popsection");
extern const struct size baked_studio[] __attribute__((visibility("hidden")));

struct image studio_prefiltered(void)
{
    return (struct image){baked_studio->width, baked_studio->height, .data = (void *)(baked_studio + 1)};
}

struct panorama studio_panorama(float alpha, struct arena *arena)
{
    const struct image levels = studio_prefiltered();
    int exponent = 0;
    float rougher = alpha > 0 ? 2 * frexpf(alpha, &exponent) - 1 : 0;
    struct panorama panorama = panorama_create(alpha > 0 ? PANORAMA_LEAST_HEIGHT : levels.width / 2, arena);
    int top = alpha > 0 ? (1 - exponent) * (panorama.height + 1) : levels.height - panorama.height - 1;
    for (int y = 0; y <= panorama.height; y++) {
        for (int x = 0; x < 2 * panorama.height; x++) {
            uint32_t bits = *(const uint32_t *)image_at(&levels, x, top + y);
            float own = (float)(bits & 511), before = (float)(bits >> 9 & 511);
            panorama_row(&panorama, 0, y)[x] = ldexpf(own + (before - own) * rougher, (int)(bits >> 27) - 24);
        }
    }
    panorama.planes[1] = panorama.planes[2] = panorama.planes[0];
    return panorama;
}
