// Layers the lobes as glTF does: clearcoat over sheen and emission, over the specular reflection, over what is diffuse or
// transmitted.
#pragma once
#include "anisotropy.glsl"
#include "clearcoat.glsl"
#include "diffuse_transmission.glsl"
#include "incoming.glsl"
#include "iridescence.glsl"
#include "lights.glsl"
#include "sheen.glsl"
#include "specular.glsl"
#include "specular_glossiness.glsl"
#include "transmission.glsl"

uniform float u_tintsReflection;

struct Lobes {
    vec3 diffuse;     // what is reflected of the light that enters
    vec3 transmitted; // and what goes straight through
    float under_sheen, under_coat;
#ifdef DIFFUSE_TRANSMISSION
    vec3 from_behind;
#endif
#ifdef IRIDESCENCE
    vec4 film;
#endif
#ifdef ANISOTROPY
    Anisotropy anisotropy;
#endif
#ifdef SHEEN
    vec4 sheen;
#endif
#ifdef CLEARCOAT
    Clearcoat coat;
#endif
};

Surface find_surface(vec3 base)
{
    Surface s;
    s.position = v_offset + u_camera;
    s.view = view_direction();
    s.geometry = find_geometry(s.view);
    s.normal = shading_normal(s.geometry);
    s.n_dot_v = clamp(dot(s.normal, s.view), 1e-3, 1.0);
    vec2 roughness_metallic = vec2(u_roughness, u_metallic);
#ifdef METALLIC_ROUGHNESS_MAP
    roughness_metallic *= METALLIC_ROUGHNESS_MAP.gb;
#endif
    s.roughness = roughness_metallic.x;
    s.metallic = roughness_metallic.y;
    s.base = base;
    s.diffuse = base * (1.0 - s.metallic);
    s.f0 = vec3(0.04);
    s.f90 = 1.0;
#ifdef SPECULAR
    apply_specular(s);
#endif
#ifdef SPECULAR_GLOSSINESS
    apply_specular_glossiness(s);
#endif
    s.roughness = filtered_roughness(s.roughness, s.normal);
    return s;
}

Lobes find_lobes(Surface s)
{
    Lobes lobes;
    lobes.diffuse = s.diffuse;
    lobes.transmitted = vec3(0.0);
    lobes.under_sheen = lobes.under_coat = 1.0;
#ifdef DIFFUSE_TRANSMISSION
    vec4 through = find_diffuse_transmission(s);
    lobes.diffuse *= 1.0 - through.a;
    lobes.from_behind = through.rgb;
#endif
#ifdef TRANSMISSION
    float share = transmission_share();
    lobes.transmitted = s.diffuse * share * attenuation(length(refracted_path(s, u_transmission.y)));
    lobes.diffuse *= 1.0 - share;
#ifdef DIFFUSE_TRANSMISSION
    lobes.from_behind *= 1.0 - share;
#endif
#endif
#ifdef IRIDESCENCE
    lobes.film = find_iridescence(s);
#endif
#ifdef ANISOTROPY
    lobes.anisotropy = find_anisotropy(s);
#endif
#ifdef SHEEN
    lobes.sheen = find_sheen();
    lobes.under_sheen = under_sheen(lobes.sheen, s.n_dot_v);
#endif
#ifdef CLEARCOAT
    lobes.coat = find_clearcoat(s);
    lobes.under_coat = 1.0 - lobes.coat.reflectance;
#endif
    return lobes;
}

// What enters the surface. A tinted reflection takes as much from every colour, or the base would get its opposite.
vec3 entering(vec3 unreflected)
{
#if defined(SPECULAR) || defined(SPECULAR_GLOSSINESS) || defined(IRIDESCENCE)
    return u_tintsReflection > 0.0 ? vec3(min3(unreflected)) : unreflected;
#else
    return unreflected;
#endif
}

// What the microfacets of a metal or of a dielectric reflect of even light. Light that bounces more than once among them
// is added as Fdez-Aguera does, so that no energy is lost: a white surface in even light cannot be seen.
struct Reflection {
    vec3 single_scatter, multi_scatter, mean_fresnel;
};

Reflection find_reflection(Lobes lobes, vec2 dfg, vec3 f0, float f90)
{
    vec3 single_scatter = f0 * dfg.x + f90 * dfg.y, mean_fresnel = f0 + (f90 - f0) / 21.0;
#ifdef IRIDESCENCE
    single_scatter = mix(single_scatter, lobes.film.rgb * (dfg.x + dfg.y), lobes.film.a);
    mean_fresnel = mix(mean_fresnel, lobes.film.rgb, lobes.film.a);
#endif
    float missed = 1.0 - dfg.x - dfg.y;
    return Reflection(single_scatter, missed * single_scatter * mean_fresnel / (1.0 - mean_fresnel * missed), mean_fresnel);
}

// The split sum. `gain` is how much brighter those bounces make the metal's reflection.
vec3 indirect_light(Surface s, Lobes lobes, out vec3 entered, out vec3 gain)
{
    vec3 irradiance = occluded_irradiance(environment_irradiance(s.normal));
#ifdef ANISOTROPY
    vec2 dfg = dfg_GGX(sqrt(length(lobes.anisotropy.alpha) * 0.7071), s.n_dot_v);
    vec3 radiance = anisotropic_radiance(lobes.anisotropy, s);
#else
    vec2 dfg = dfg_GGX(s.roughness, s.n_dot_v);
    Lobe lobe = reflected_lobe(s.normal, s.view, s.roughness, sqrt(max(max3(mix(s.f0, s.base, s.metallic)) - 0.04, 0.0)));
    vec3 radiance = incoming_radiance(lobe);
#ifdef NORMAL_MAP
    // A map can turn a reflection into the surface, which then shows itself.
    float below = clamp(3.0 * (min(dot(lobe.direction, s.normal), 0.0) - dot(lobe.direction, s.geometry.normal) * s.geometry.side), 0.0, 1.0);
    radiance = mix(radiance, s.base * irradiance, below);
#endif
#endif
    Reflection dielectric = find_reflection(lobes, dfg, s.f0, s.f90), metal = find_reflection(lobes, dfg, s.base, 1.0);
    vec3 single_scatter = mix(dielectric.single_scatter, metal.single_scatter, s.metallic);
    vec3 multi_scatter = mix(dielectric.multi_scatter, metal.multi_scatter, s.metallic);
    gain = 1.0 + s.metallic * metal.multi_scatter / (single_scatter + 1e-6);
    entered = entering(1.0 - dielectric.single_scatter - dielectric.multi_scatter);
    // glTF keeps the mean Fresnel from the base, as direct_light does. What a rough surface does not reflect of that
    // reaches the base after one more bounce.
    vec3 bounced = max(entered + dielectric.mean_fresnel - 1.0, 0.0);
    vec3 light = single_scatter * radiance + (multi_scatter + lobes.diffuse * (entered - bounced * (1.0 - s.base))) * irradiance;
#ifdef DIFFUSE_TRANSMISSION
    light += lobes.from_behind * entered * environment_irradiance(-s.normal);
#endif
#ifdef SHEEN
    light = light * lobes.under_sheen + lobes.sheen.rgb * sheen_albedo(lobes.sheen.a, s.n_dot_v) * sheen_irradiance(s, lobes.sheen.a);
#endif
#ifdef CLEARCOAT
    light = light * lobes.under_coat + clearcoat_indirect(lobes.coat, s.view);
#endif
    return light;
}

// The BSDF, times pi and the cosine.
vec3 direct_light(Surface s, Lobes lobes, vec3 to_light, vec3 entered, vec3 gain)
{
    Incidence i = incidence(s.normal, s.view, to_light);
    vec3 fresnel = F_Schlick(s.f0, s.f90, i.v_dot_h), reflected = mix(fresnel, F_Schlick(s.base, 1.0, i.v_dot_h), s.metallic);
#ifdef IRIDESCENCE
    fresnel = mix(fresnel, lobes.film.rgb, lobes.film.a);
    reflected = mix(reflected, lobes.film.rgb, lobes.film.a);
#endif
#ifdef ANISOTROPY
    float specular = DV_anisotropic(lobes.anisotropy, s, i);
#else
    float specular = DV_GGX(s.roughness, s.n_dot_v, i);
#endif
    vec3 light = (lobes.diffuse * entering(1.0 - fresnel) + reflected * gain * specular) * i.n_dot_l;
#ifdef DIFFUSE_TRANSMISSION
    light += lobes.from_behind * entered * max(-dot(s.normal, to_light), 0.0);
#endif
#ifdef TRANSMISSION
    light += lobes.transmitted * entered * transmission_btdf(s, to_light);
#endif
#ifdef SHEEN
    light *= lobes.under_sheen;
    light += lobes.sheen.rgb * sheen_brdf(lobes.sheen.a, s.n_dot_v, i);
#endif
#ifdef CLEARCOAT
    light = light * lobes.under_coat + clearcoat_brdf(lobes.coat, s.view, to_light);
#endif
    return light;
}

// The light that leaves the surface. `transmittance` is the share of what is behind it that comes through as well.
vec3 shade(Surface s, out vec3 transmittance)
{
#ifdef OCCLUSION
    find_occlusion(s);
#endif
    Lobes lobes = find_lobes(s);
    vec3 entered, gain, light = indirect_light(s, lobes, entered, gain), emission = u_emissive;
#ifdef OCCLUSION_MAP
    float open = mix(1.0, OCCLUSION_MAP.r, u_occlusionStrength);
#ifdef OCCLUSION
    open = min(open / max(1.0 - occlusion.share, 1e-3), 1.0); // both tell of the same blockers, so the darker counts
#endif
    light *= open;
#endif
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {
        vec3 to_light, arriving = light_arriving(i, s, to_light);
        light += direct_light(s, lobes, to_light, entered, gain) * arriving;
    }
#endif
#ifdef EMISSIVE_MAP
    vec4 emitted = EMISSIVE_MAP;
#ifdef PREMULTIPLIED_EMISSION
    emitted.rgb /= bool(PREMULTIPLIED_EMISSION) ? max(emitted.a, 1e-5) : 1.0;
#endif
    emission *= emitted.rgb;
#endif
    transmittance = lobes.transmitted * entered * lobes.under_sheen * lobes.under_coat;
    return max(light + emission * lobes.under_coat, 0.0);
}
