/* Lambert's lobe. Turned over, it is KHR_materials_diffuse_transmission. */
#include "render/trace/bsdf/lobe.h"

static struct scatter evaluate(const struct lobe *lobe, float4 light)
{
    return light[2] > 0 ? (struct scatter){lobe->colour, light[2] * (1 / PI)} : (struct scatter){0};
}

static float4 sample(const struct lobe *lobe, float u, float v)
{
    (void)lobe;
    return sampling_at_height(sqrtf(1 - v), u);
}

const struct lobe_kind diffuse_lobe = {evaluate, sample};
