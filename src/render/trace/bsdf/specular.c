/* Reflection from microfacets, with Schlick's Fresnel term: that of a metal, a dielectric or a clearcoat. Turned over,
 * it is transmission through a thin wall. */
#include "render/trace/bsdf/ggx.h"
#include "render/trace/bsdf/lobe.h"

static struct scatter evaluate(const struct lobe *lobe, float4 light)
{
    if (!(light[2] > 0))
        return (struct scatter){0};
    float4 half = unit_or(lobe->view + light, (float4){0, 0, 1});
    struct ggx_terms terms = ggx_find_terms(lobe->alpha, lobe->view, half, light);
    float4 fresnel = mix(lobe->f0, lobe->f90, schlick_weight(dot(lobe->view, half)));
    return (struct scatter){lobe->colour * fresnel * terms.unmasked, terms.visible / 4};
}

static float4 sample(const struct lobe *lobe, float u, float v)
{
    float4 half = ggx_sample(lobe->alpha, lobe->view, u, v);
    return 2 * dot(lobe->view, half) * half - lobe->view;
}

const struct lobe_kind specular_lobe = {evaluate, sample};
