#include "render/trace/bsdf/dielectric.h"

#include "render/trace/bsdf/ggx.h"

/* By Snell's law. It is below 0 where the reflection is total. */
static float refracted_cosine_squared(float cosine, float eta)
{
    return 1 - (1 - cosine * cosine) / (eta * eta);
}

float4 dielectric_reflectance(const struct lobe *lobe, float cosine)
{
    float eta = lobe->eta, square = refracted_cosine_squared(cosine, eta);
    if (square <= 0)
        return grey(1);
    float beyond = sqrtf(square), f0 = dielectric_f0(eta);
    float s = (cosine - eta * beyond) / (cosine + eta * beyond), p = (eta * cosine - beyond) / (eta * cosine + beyond);
    return float4_saturate(mix(lobe->f0, lobe->f90, ((s * s + p * p) / 2 - f0) / (1 - f0)));
}

static struct scatter evaluate_reflection(const struct lobe *lobe, float4 light)
{
    if (!(light[2] > 0))
        return (struct scatter){0};
    float4 half = unit_or(lobe->view + light, (float4){0, 0, 1});
    struct ggx_terms terms = ggx_find_terms(lobe->alpha, lobe->view, half, light);
    return (struct scatter){lobe->colour * dielectric_reflectance(lobe, dot(lobe->view, half)) * terms.unmasked,
                            terms.visible / 4};
}

static float4 sample_reflection(const struct lobe *lobe, float u, float v)
{
    return specular_lobe.sample(lobe, u, v);
}

/* Radiance is not scaled by the square of the index, since that is undone where the light leaves. */
static struct scatter evaluate_refraction(const struct lobe *lobe, float4 light)
{
    float4 through = light * (float4){1, 1, -1}, sum = lobe->view + through * lobe->eta;
    float4 half = unit_or(sum[2] < 0 ? -sum : sum, (float4){0, 0, 1});
    float v_dot_h = dot(lobe->view, half), l_dot_h = -dot(through, half);
    if (!(light[2] > 0 && v_dot_h > 0 && l_dot_h > 0))
        return (struct scatter){0};
    struct ggx_terms terms = ggx_find_terms(lobe->alpha, lobe->view, half, light);
    return (struct scatter){lobe->colour * (1 - max3(dielectric_reflectance(lobe, v_dot_h))) * terms.unmasked,
                            terms.visible * v_dot_h * l_dot_h * lobe->eta * lobe->eta / dot(sum, sum)};
}

static float4 sample_refraction(const struct lobe *lobe, float u, float v)
{
    float4 half = ggx_sample(lobe->alpha, lobe->view, u, v);
    float cosine = dot(lobe->view, half), square = refracted_cosine_squared(cosine, lobe->eta);
    if (square <= 0)
        return (float4){0, 0, -1};
    return (half * (cosine / lobe->eta - sqrtf(square)) - lobe->view / lobe->eta) * (float4){1, 1, -1};
}

const struct lobe_kind dielectric_reflection_lobe = {evaluate_reflection, sample_reflection},
                       refraction_lobe = {evaluate_refraction, sample_refraction};
