#include "render/ibl/studio.h"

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
