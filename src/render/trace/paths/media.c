#include "render/trace/paths/media.h"

void media_cross(struct media *media, const struct trace_material *material, bool front)
{
    int at = media->count - 1;
    while (at >= 0 && !(media->items[at] == material && media->inside_out[at] == front))
        at--;
    if (at >= 0 || media->count == MOST_MEDIA) {
        for (int i = at < 0 ? 1 : at + 1; i < media->count; i++) {
            media->items[i - 1] = media->items[i];
            media->inside_out[i - 1] = media->inside_out[i];
        }
        media->count--;
    }
    if (at < 0) {
        media->items[media->count] = material;
        media->inside_out[media->count++] = !front;
    }
}

/* As in dispersion.glsl. */
float media_ior(const struct media *media, float shift)
{
    const struct trace_material *current = media_current(media);
    if (!current || !current->glass)
        return 1;
    float ior = trace_material_ior(current);
    return greater(ior + (ior - 1) * 0.025F * (float)current->given->dispersion * shift, 1);
}

bool media_disperse(const struct media *media)
{
    return media->count && media_current(media)->glass && media_current(media)->given->dispersion > 0;
}

float4 media_transmittance(const struct media *media, float distance)
{
    const struct trace_material *current = media_current(media);
    if (!current || !(max3(current->absorption) > 0))
        return grey(1);
    float4 depth = current->absorption * -(distance < INFINITY ? distance : (float)current->given->thickness);
    return (float4){expf(depth[0]), expf(depth[1]), expf(depth[2])};
}
