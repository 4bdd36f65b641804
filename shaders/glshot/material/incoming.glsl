// The environment's light as it reaches the surface. With OCCLUSION, some of it is blocked, and the blockers reflect a
// little of their own. src/render/occlusion/volume.h describes the volume.
#pragma once
#include "../environment.glsl"
#include "brdf.glsl"

vec3 environment_radiance(vec3 direction, float alpha)
{
    return prefiltered_radiance(glshot_environmentMatrix * direction, alpha);
}

vec3 environment_irradiance(vec3 normal)
{
    return prefiltered_irradiance(glshot_environmentMatrix * normal);
}

#ifdef OCCLUSION
#include "../occlusion_bins.glsl"

uniform sampler3D u_occlusionVolume;
uniform sampler2D u_binLight;

struct Occlusion {
    vec4 blocked[3], cosines[3]; // of each bin
    float share;                 // of the hemisphere
    float lost;                  // the share of the diffuse light
    vec3 bounce;                 // the blockers' radiance
} occlusion;

void find_occlusion(Surface s)
{
    vec3 normal = to_bins() * s.geometry.normal * s.geometry.side, size = vec3(textureSize(u_occlusionVolume, 0));
    vec3 at = ((glshot_occlusionMatrix * vec4(s.position, 1.0)).xyz + normal + 0.5) / size;
    vec4 sums = vec4(1e-20, 0.0, 1e-20, 0.0);
    for (int slab = 0; slab < 3; slab++) {
        vec4 blocked = textureLod(u_occlusionVolume, at + vec3(0.0, 0.0, float(slab) / 3.0), 0.0);
        // A bin is wide, so some of it is above the surface even when its middle is not.
        vec4 cosines = normal * bin_directions(slab), edge = clamp(cosines + 0.5, 0.0, 1.0);
        cosines = max(cosines, edge * edge / 2.0);
        vec4 light = cosines * texelFetch(u_binLight, ivec2(slab, 0), 0);
        sums += vec4(dot(cosines, vec4(1.0)), dot(cosines, blocked), dot(light, vec4(1.0)), dot(light, blocked));
        occlusion.blocked[slab] = blocked;
        occlusion.cosines[slab] = cosines;
    }
    occlusion.share = sums.y / sums.x;
    occlusion.lost = sums.w / sums.z;
    // The blockers are taken to have this surface's colour, a little darker, and to be lit much as it is.
    vec3 albedo = s.base * 0.7;
    occlusion.bounce = albedo * environment_irradiance(s.normal) * (1.0 - occlusion.share * occlusion.lost) / (1.0 - albedo * occlusion.share);
}

vec3 occluded_radiance(vec3 radiance, Lobe lobe)
{
    vec3 turned = to_bins() * normalize(lobe.direction);
    vec2 sums = vec2(1e-20, 0.0);
    for (int slab = 0; slab < 3; slab++) {
        vec4 weights = max(turned * bin_directions(slab) - 0.45, 0.0) * min(occlusion.cosines[slab], 0.1);
        sums += vec2(dot(weights, vec4(1.0)), dot(weights, occlusion.blocked[slab]));
    }
    float blocked = mix(sums.y / sums.x, occlusion.lost, lobe.alpha);
    return mix(radiance, occlusion.bounce, blocked);
}

vec3 occluded_irradiance(vec3 light)
{
    return light * (1.0 - occlusion.lost) + occlusion.bounce * occlusion.share;
}

#else
#define occluded_radiance(radiance, lobe) (radiance)
#define occluded_irradiance(light) (light)
#endif

vec3 incoming_radiance(Lobe lobe)
{
    return occluded_radiance(environment_radiance(lobe.direction, lobe.alpha), lobe);
}
