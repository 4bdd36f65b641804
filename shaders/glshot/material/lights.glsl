// Punctual lights. One of intensity 1 shows a matte surface that faces it in its own colour.
#pragma once
#ifdef LIGHTS
#include "shadows.glsl"

uniform vec4 glshot_lightPositions[LIGHTS]; // w is 1 for a point, and 0 for a direction
uniform vec4 glshot_lightDirections[LIGHTS];
uniform vec4 glshot_lightColors[LIGHTS];
uniform vec4 u_lightFalloffs[LIGHTS]; // the slope and offset of a spot's edge; 1 over the range

// What reaches the surface, and from where.
vec3 light_arriving(int index, Surface s, out vec3 to_light)
{
    vec3 offset = glshot_lightPositions[index].xyz - s.position * glshot_lightPositions[index].w;
    float square = max(dot(offset, offset), 1e-30);
    to_light = offset * inversesqrt(square);
    vec3 arriving = glshot_lightColors[index].rgb / square;
#ifdef LIGHT_FALLOFF
    vec3 falloff = u_lightFalloffs[index].xyz;
    float cone = clamp(-dot(glshot_lightDirections[index].xyz, to_light) * falloff.x + falloff.y, 0.0, 1.0);
    float reach = square * falloff.z * falloff.z;
    arriving *= cone * cone * clamp(1.0 - reach * reach, 0.0, 1.0);
#endif
#ifdef SHADOWS
    if (index < SHADOWS && u_shadowTiles[min(index, SHADOWS - 1)] >= 0.0)
        arriving *= light_visibility(index, s, to_light);
#endif
    return arriving;
}
#endif
