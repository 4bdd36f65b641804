#include "render/trace/bsdf/iridescence.h"

#include "render/trace/bsdf/ggx.h"

/* Belcour and Barla's Fourier transform of the eye's sensitivities, in Rec. 709, for a path difference in nanometres.
 */
static float4 sensitivity(float difference, float4 shift)
{
    const float4 height = {5.4856F, 4.4201F, 5.2481F, 0.97470F}, middle = {1.6810F, 1.7953F, 2.2084F, 2.2399F};
    const float4 variance = (float4){4.3278F, 9.3046F, 6.6121F, 4.5282F} * 1e-3F;
    float phase = 2 * PI * difference * 1e-3F;
    float4 terms = height / 1.0685F;
    for (int i = 0; i < 4; i++)
        terms[i] *=
            sqrtf(2 * PI * variance[i]) * cosf(middle[i] * phase + shift[i % 3]) * expf(-phase * phase * variance[i]);
    return (float4){3.2404542F, -0.9692660F, 0.0556434F} * (terms[0] + terms[3]) +
           (float4){-1.5371385F, 1.8760108F, -0.2040259F} * terms[1] +
           (float4){-0.4985314F, 0.0415560F, 1.0572252F} * terms[2];
}

static float reflectance(float from_ior, float to_ior, float cosine)
{
    float root = (to_ior - from_ior) / (to_ior + from_ior);
    return root * root + (1 - root * root) * schlick_weight(cosine);
}

float4 iridescence_reflectance(float4 f0, float cosine, float ior, float thickness)
{
    ior = 1 + (ior - 1) * smoothstep(0, 0.03F, thickness);
    float inner_cosine = sqrtf(greater(1 - (1 - cosine * cosine) / (ior * ior), 0)), top = reflectance(1, ior, cosine);
    float4 shift = {0}, decay = {0}, through = {0};
    for (int c = 0; c < 3; c++) {
        float root = sqrtf(lesser(f0[c], 0.9999F)), base_ior = (1 + root) / (1 - root);
        float bottom = reflectance(ior, base_ior, inner_cosine), round_trip = clamp(top * bottom, 1e-5F, 0.9999F);
        shift[c] = (ior < 1 ? 0 : PI) + (base_ior < ior ? PI : 0); /* a thinner medium turns the phase by half */
        decay[c] = sqrtf(round_trip);
        through[c] = (1 - top) * (1 - top) * bottom / (1 - round_trip);
    }
    float4 sum = through + grey(top), amplitude = through - grey(1 - top);
    for (int order = 1; order <= 2; order++) {
        amplitude *= decay;
        sum += 2 * amplitude * sensitivity((float)order * 2 * ior * thickness * inner_cosine, shift * (float)order);
    }
    return float4_saturate(sum);
}
