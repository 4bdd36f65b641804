#version 300 es
// The share of light that the material stops, as alpha. src/render/occlusion/opacity.c does the same on the CPU.
#include "base.glsl"

uniform float u_transmission, u_leastOpacity;
out vec4 colour;

void main()
{
    load_varyings();
    vec4 base = base_colour();
    colour = vec4(1.0);
#ifdef TRANSLUCENT
    colour.a = bool(TRANSLUCENT) ? base.a : 1.0;
#endif
#ifdef TRANSMISSION
    float transmission = u_transmission, metallic = u_metallic;
#ifdef TRANSMISSION_MAP
    transmission *= TRANSMISSION_MAP.r;
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    metallic *= METALLIC_ROUGHNESS_MAP.b;
#endif
    // Even the clearest glass reflects and bends some of the light away.
    colour.a *= 1.0 - transmission * (1.0 - metallic) * mix(0.55, 0.85, dot(base.rgb, vec3(1.0 / 3.0)));
#endif
#if defined(COVERAGE) && defined(SHADOW_MAP)
    // Jimenez's interleaved gradient noise, which is even over the filter's 3x3 texels. Each depth has its own.
    float noise = 52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)));
    if (colour.a <= fract(noise + 0.618034 * floor(gl_FragCoord.z * 128.0)))
        discard;
#elif defined(TRANSLUCENT) || defined(TRANSMISSION)
    if (colour.a < u_leastOpacity)
        discard;
#endif
    cut_out(base.a);
}
