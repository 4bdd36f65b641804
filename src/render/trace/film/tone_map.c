#include "render/trace/film/tone_map.h"

#include "base/graphics/vectors.h"

static float4 times(const float4 rows[3], float4 c)
{
    return (float4){dot(rows[0], c), dot(rows[1], c), dot(rows[2], c)};
}

static float4 neutral(float4 c)
{
    const float knee = 0.76F, room = 1 - knee;
    float least = lesser(min3(c), 0.08F);
    c -= grey(least - 6.25F * least * least);
    float peak = greater(max3(c), knee), bent = 1 - room * room / (peak + room - knee);
    return mix(grey(bent), c * (bent / peak), 1 / (0.15F * (peak - bent) + 1));
}

static float4 aces(float4 c)
{
    static const float4 to_fit[] = {
        {0.59719F, 0.35458F, 0.04823F}, {0.07600F, 0.90834F, 0.01566F}, {0.02840F, 0.13383F, 0.83777F}};
    static const float4 from_fit[] = {
        {1.60475F, -0.53108F, -0.07367F}, {-0.10208F, 1.10813F, -0.00605F}, {-0.00327F, -0.07276F, 1.07602F}};
    c = times(to_fit, -float4_max(c / -0.6F, float4_splat(-1e6F)));
    return times(from_fit, (c * (c + 0.0245786F) - 0.000090537F) / (c * (0.983729F * c + 0.4329510F) + 0.238081F));
}

static float4 agx(float4 c)
{
    static const float4 to_2020[] = {
        {0.6274F, 0.3293F, 0.0433F}, {0.0691F, 0.9195F, 0.0113F}, {0.0164F, 0.0880F, 0.8956F}};
    static const float4 from_2020[] = {
        {1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}};
    static const float4 inset[] = {
        {0.856627F, 0.095121F, 0.048252F}, {0.137319F, 0.761242F, 0.101439F}, {0.111898F, 0.076799F, 0.811302F}};
    static const float4 outset[] = {
        {1.127101F, -0.110607F, -0.016494F}, {-0.141330F, 1.157824F, -0.016494F}, {-0.141330F, -0.110607F, 1.251936F}};
    const float darkest = -12.47393F, brightest = 4.026069F;
    float4 x = times(inset, times(to_2020, c));
    for (int i = 0; i < 3; i++)
        x[i] = clamp((log2f(greater(x[i], 1e-10F)) - darkest) / (brightest - darkest), 0, 1);
    x = times(outset,
              (((((15.5F * x - 40.14F) * x + 31.96F) * x - 6.868F) * x + 0.4298F) * x + 0.1191F) * x - 0.00232F);
    for (int i = 0; i < 3; i++)
        x[i] = powf(greater(x[i], 0), 2.2F);
    return times(from_2020, x);
}

float4 tone_map(enum tone_map kind, float4 light)
{
    return float4_saturate(kind == TONE_MAP_NEUTRAL ? neutral(light)
                           : kind == TONE_MAP_ACES  ? aces(light)
                           : kind == TONE_MAP_AGX   ? agx(light)
                                                    : light);
}
