// KHR_materials_transmission: what is behind the surface shows through it. With REFRACTS, that is read from the step that
// src/render/steps/glass.c makes. Otherwise the surface is blended over it.
#pragma once
#ifdef TRANSMISSION
#include "../tone_map.glsl"
#include "dispersion.glsl"
#include "incoming.glsl"
#include "volume.glsl"

uniform vec4 u_transmission; // share, index of refraction, dispersion, 1 over the size of the mesh

float transmission_share()
{
#ifdef TRANSMISSION_MAP
    return u_transmission.x * TRANSMISSION_MAP.r;
#else
    return u_transmission.x;
#endif
}

// A rough surface bends no light if its index is that of the air.
float transmission_roughness(Surface s)
{
    return s.roughness * sqrt(clamp(u_transmission.y * 2.0 - 2.0, 0.0, 1.0));
}

// From the surface to where the light went in.
vec3 refracted_path(Surface s, float ior)
{
    vec3 direction = refract(-s.view, s.normal, 1.0 / ior);
    return direction * path_length(direction);
}

// Times pi and n_dot_l, for a light behind a thin wall: the reflected lobe, mirrored.
float transmission_btdf(Surface s, vec3 to_light)
{
    Incidence i = incidence(s.normal, s.view, reflect(to_light, s.normal));
    return DV_GGX(transmission_roughness(s), s.n_dot_v, i) * i.n_dot_l;
}

struct Behind {
    vec3 light; // exposed
    vec3 plain; // a background colour, which is not tone mapped
    vec3 clear; // the share that is left to whatever the picture is put over
};

#ifdef REFRACTS
const float BLUR = 0.15; // the radius at roughness 1, in units of the scene's diameter
uniform sampler2D u_behind;
uniform vec4 u_background; // premultiplied
uniform mat4 u_viewProjectionMatrix;
uniform float glshot_sceneRadius, u_blurs;

// `radius` is a share of the picture's height. A ring of taps hides the squares of the mipmap.
vec4 blurred_behind(vec2 at, float radius)
{
#ifdef BLURS
    radius *= float(BLURS); // smooth glass stays clear, however much its highlights are filtered
    vec2 size = vec2(textureSize(u_behind, 0)), reach = radius * vec2(size.y / size.x, 1.0);
    float level = log2(max(radius * size.y, 1.0));
    vec4 sum = 2.0 * textureLod(u_behind, at, max(level - 1.0, 0.0));
    for (float tap = 0.0; tap < 6.0; tap++)
        sum += textureLod(u_behind, at + reach * vec2(cos(tap * PI / 3.0 + 0.3), sin(tap * PI / 3.0 + 0.3)), level);
    return sum / 8.0;
#else
    return textureLod(u_behind, at, 0.0);
#endif
}

// Premultiplied light, and its coverage. How far away it is cannot be known, so the blur goes by the scene's size.
vec4 seen_along(Surface s, vec3 path)
{
    vec4 clip = u_viewProjectionMatrix * vec4(s.position + path, 1.0);
    vec2 at = clip.xy / max(clip.w, 1e-20) * 0.5 + 0.5;
    float roughness = transmission_roughness(s);
    vec4 seen = blurred_behind(at, min(roughness * roughness * BLUR * glshot_sceneRadius * u_projectionMatrix[1][1] / abs(clip.w), 0.5));
    // The background is taken out again.
    return vec4(max(seen.rgb - (1.0 - seen.a) * (u_background.rgb + 1.0 - u_background.a), 0.0), seen.a);
}

// The share of the light that does not come from the background, as if that were a sheet behind the subject. Towards its
// outline, curved glass turns rays past the sheet; if it is solid, it does so further in. A flat pane turns none.
float turned_aside(Surface s)
{
    vec3 normal = s.geometry.normal;
    float curvature = length(abs(dFdx(normal)) + abs(dFdy(normal))) / (length(fwidth(v_offset) / glshot_sceneRadius) + 1e-20);
    float solid = smoothstep(0.0, 0.5, thickness() * u_transmission.w), outline = mix(0.5, 0.85, solid);
    float bends = max(smoothstep(0.05, 0.3, curvature), solid) * clamp(u_transmission.y * 3.0 - 3.0, 0.0, 1.0);
    return bends * (1.0 - smoothstep(0.3 * outline, outline, abs(dot(normal, s.view))));
}

// What such a ray shows, if it turns as much again where it leaves.
vec3 seen_aside(Surface s)
{
    vec3 inside = refract(-s.view, s.normal, 1.0 / max(u_transmission.y, 1.0));
    float roughness = transmission_roughness(s);
    return environment_radiance(reflect(s.view, inside), roughness * roughness) * u_exposure;
}

Behind find_behind(Surface s)
{
#ifdef DISPERSION
    vec3 ior = dispersed_ior(u_transmission.y, u_transmission.z), light, open;
    for (int c = 0; c < 3; c++) {
        vec4 seen = seen_along(s, refracted_path(s, ior[c]));
        light[c] = seen[c];
        open[c] = 1.0 - seen.a;
    }
#else
    vec4 seen = seen_along(s, refracted_path(s, u_transmission.y));
    vec3 light = seen.rgb, open = vec3(1.0 - seen.a);
#endif
    float aside = turned_aside(s);
    light += open * aside * seen_aside(s);
    open *= 1.0 - aside;
    return Behind(light, open * u_background.rgb, open * (1.0 - u_background.a));
}
#else
Behind find_behind(Surface s)
{
    return Behind(vec3(0.0), vec3(0.0), vec3(1.0));
}
#endif

// Premultiplied. One alpha cannot tint what the picture is later put over. So the glass is worked out over black and
// over white: alpha is the most that it hides of any colour, and the colour is what makes it right over white.
vec4 glass_colour(Surface s, vec3 light, vec3 transmittance)
{
    Behind behind = find_behind(s);
    light += transmittance * behind.light;
    vec3 over_black = encode(light, transmittance * behind.plain);
    vec3 over_white = encode(light, transmittance * (behind.plain + behind.clear));
#ifdef LINEAR_OUTPUT
    float clear = min3(transmittance * behind.clear);
#else
    over_white = min(over_white, 1.0);
    float clear = max(min3(over_white - over_black), 0.0);
#endif
    return vec4(over_white - clear, 1.0 - clear);
}
#endif
