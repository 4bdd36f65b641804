/* The GGX distribution of microfacets, with Smith's height-correlated masking. The normal is +Z. */
#pragma once

#include "render/trace/sampling.h"

INLINED float D_GGX(const float alpha[2], float4 half)
{
    float4 slope = half / (float4){alpha[0], alpha[1], 1, 1};
    float square = dot(slope, slope);
    return 1 / (PI * alpha[0] * alpha[1] * square * square);
}

/* The cosine times 1 + 2 Lambda. */
INLINED float ggx_stretch(const float alpha[2], float4 direction)
{
    return length(direction * (float4){alpha[0], alpha[1], 1});
}

struct ggx_terms {
    float visible;  /* the density of the microfacet among those that are seen, over its cosine with the view */
    float unmasked; /* the share of those that the light reaches too: G2 over G1 */
};

/* The light is on the side of the normal, or has been mirrored to it. */
INLINED struct ggx_terms ggx_find_terms(const float alpha[2], float4 view, float4 half, float4 light)
{
    float of_view = ggx_stretch(alpha, view), seen = view[2] + of_view;
    return (struct ggx_terms){2 * D_GGX(alpha, half) / seen,
                              light[2] * seen / (light[2] * of_view + view[2] * ggx_stretch(alpha, light))};
}

/* A microfacet's normal, by how much of the view it takes. It is Dupuy and Benyoub's spherical cap. */
INLINED float4 ggx_sample(const float alpha[2], float4 view, float u, float v)
{
    const float4 stretch = {alpha[0], alpha[1], 1}, up = {0, 0, 1};
    float4 stretched = unit_or(view * stretch, up);
    return unit_or((sampling_at_height((1 - v) * (1 + stretched[2]) - stretched[2], u) + stretched) * stretch, up);
}

/* The weight of f90 in F_Schlick. */
INLINED float schlick_weight(float cosine)
{
    float x = clamp(1 - cosine, 0, 1), square = x * x;
    return square * square * x;
}
