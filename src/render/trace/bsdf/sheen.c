/* KHR_materials_sheen: Conty and Kulla's "Charlie" distribution, with their fit of its masking. */
#include "render/trace/bsdf/lobe.h"

/* The lobe is wide, and strongest near the horizon. There it is sampled 1 / LEAN times as densely as an even one. */
#define LEAN 0.2F

static float fitted(float x, float alpha)
{
    float t = (1 - alpha) * (1 - alpha);
    float4 k =
        mix((float4){21.5473F, 3.82987F, 0.19823F, -1.97760F}, (float4){25.3245F, 3.32435F, 0.16801F, -1.27393F}, t);
    return k[0] / (1 + k[1] * powf(x, k[2])) + k[3] * x - 4.32054F - 0.53913F * t;
}

static float lambda(float cosine, float alpha)
{
    return expf(cosine < 0.5F ? fitted(cosine, alpha)
                              : 2 * fitted(0.5F, alpha) - fitted(greater(1 - cosine, 0), alpha));
}

static struct scatter evaluate(const struct lobe *lobe, float4 light)
{
    if (!(light[2] > 0))
        return (struct scatter){0};
    float alpha = lobe->alpha[0], n_dot_v = lobe->view[2], n_dot_h = unit_or(lobe->view + light, light)[2];
    float D = (2 + 1 / alpha) * powf(greater(1 - n_dot_h * n_dot_h, 0), 0.5F / alpha) / (2 * PI);
    float V = 1 / ((1 + lambda(n_dot_v, alpha) + lambda(light[2], alpha)) * 4 * n_dot_v);
    float density = 1 / (2 * PI * sqrtf(LEAN * LEAN + 4 * (1 - LEAN) * light[2]));
    return (struct scatter){lobe->colour * (D * lesser(V, light[2]) / density), density};
}

static float4 sample(const struct lobe *lobe, float u, float v)
{
    (void)lobe;
    return sampling_at_height((1 - v) * (LEAN + (1 - LEAN) * (1 - v)), u);
}

const struct lobe_kind sheen_lobe = {evaluate, sample};
