// The light from all around. Directions need no unit length, and are in its own space:
// Y is up, and a panorama's centre is at -Z.
//   prefiltered_radiance:   what a white mirror with GGX's alpha shows along a reflected ray
//   prefiltered_irradiance: what a white matte surface shows
#pragma once

const float PI = 3.14159265;

uniform mat3 glshot_environmentMatrix;

#ifdef ENVIRONMENT
uniform sampler2D u_prefiltered; // see prefilter.h and studio.h in src/render/ibl/

// atan(y, x) over pi, within 0.00001. Drivers' own are slower, and some are far less exact.
float half_turns(float y, float x)
{
    vec2 size = abs(vec2(x, y));
    float t = (size.y - size.x) / (size.y + size.x + 1e-30), s = t * t;
    float angle = 0.25 + t * (0.3182673 + s * (-0.1051376 + s * (0.0573457 + s * (-0.0271050 + s * 0.0066320))));
    angle = x < 0.0 ? 1.0 - angle : angle;
    return y < 0.0 ? -angle : angle;
}

// In units of a level's height, from its top left.
vec2 to_panorama(vec3 direction)
{
    return vec2(1.0 + half_turns(direction.x, -direction.z), half_turns(length(direction.xz), direction.y));
}

vec3 prefiltered_level(vec2 at, int level)
{
    int height = 3 << max(level, 4), top = level + 48 * min(level, 4) + height - 48;
    return textureLod(u_prefiltered, (at * float(height) + vec2(0.5, float(top) + 0.5)) / vec2(textureSize(u_prefiltered, 0)), 0.0).rgb;
}

vec3 prefiltered_radiance(vec3 direction, float alpha)
{
    // The last level is for an alpha of 0. A float's exponent and mantissa give the level, and the way to the next.
    // A division may come out a little low, which must not give a level past the last.
    float least = 12.001 / float(textureSize(u_prefiltered, 0).x - 1);
    int bits = floatBitsToInt(min(max(alpha, (alpha + least) * 0.5), 0.99999)), level = 127 - (bits >> 23);
    vec2 at = to_panorama(direction);
    float rougher = float(bits & 0x7fffff) / 8388608.0;
#ifdef GREY_ENVIRONMENT
    vec3 both = prefiltered_level(at, level);
    return vec3(mix(both.r, both.g, rougher));
#else
    return mix(prefiltered_level(at, level), prefiltered_level(at, level - 1), rougher);
#endif
}

// At an alpha of 1, the reflection's lobe is the cosine lobe.
vec3 prefiltered_irradiance(vec3 normal)
{
#ifdef GREY_ENVIRONMENT
    return prefiltered_level(to_panorama(normal), 0).rrr;
#else
    return prefiltered_level(to_panorama(normal), 0);
#endif
}

#else
vec3 prefiltered_radiance(vec3 direction, float alpha) { return vec3(0.0); }
vec3 prefiltered_irradiance(vec3 normal) { return vec3(0.0); }
#endif
