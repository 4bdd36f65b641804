#version 300 es
// The share of light that the material stops, as alpha. src/render/occlusion/opacity.c does the same on the CPU.
#include "base.glsl"

uniform float u_transmission, u_metallic, u_leastOpacity;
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
#if defined(TRANSLUCENT) || defined(TRANSMISSION)
    if (colour.a < u_leastOpacity)
        discard;
#endif
    cut_out(base.a);
}
