#include "render/trace/scene/material.h"

#include "render/material/maps.h"
#include "render/trace/bsdf/dielectric.h"
#include "render/trace/bsdf/ggx.h"

static struct bsdf_inputs plain_inputs(const struct trace_material *material)
{
    const struct material *given = material->given;
    double angle = radians(given->anisotropy_rotation);
    return (struct bsdf_inputs){
        .f0 = load3(given->specular_color),
        .f90 = given->specular_glossiness ? 1 : (float)given->specular,
        .metallic = given->specular_glossiness ? 0 : (float)given->metallic,
        .roughness = (float)given->roughness,
        .transmission = material->glass ? (float)given->transmission : 0,
        .ior = trace_material_ior(material),
        .diffuse_transmission = (float)given->diffuse_transmission,
        .diffuse_transmission_colour = load3(given->diffuse_transmission_color),
        .sheen = load3(given->sheen_color),
        .sheen_roughness = (float)given->sheen_roughness,
        .clearcoat = (float)given->clearcoat,
        .clearcoat_roughness = (float)given->clearcoat_roughness,
        .iridescence = (float)given->iridescence,
        .iridescence_ior = (float)given->iridescence_ior,
        .iridescence_thickness = (float)given->iridescence_thickness_max,
        .anisotropy = (float)given->anisotropy,
        .anisotropy_direction = {(float)cos(angle), (float)sin(angle)},
    };
}

static void add_albedos(const struct trace_material *material, struct albedos *albedos, struct arena *arena)
{
    const struct bsdf_inputs *plain = &material->plain;
    const bool needed[ALBEDO_TABLES] = {
        [ALBEDO_SPECULAR] = true,
        [ALBEDO_ANISOTROPIC] = plain->anisotropy > 0,
        [ALBEDO_SHEEN] = max3(plain->sheen) > 0,
        [ALBEDO_DIELECTRIC] = material->solid && material->glass &&
                              (plain->roughness > 0 || plain->anisotropy > 0 || material->given->specular_glossiness),
    };
    for (enum albedo_table table = 0; table < ALBEDO_TABLES; table++)
        if (needed[table])
            albedos_add(albedos, table, arena);
}

bool trace_material_make(struct trace_material *material, const struct draw *draw, struct trace_maps *maps,
                         struct albedos *albedos, struct error *err)
{
    /* Rays find these out for themselves. */
    const unsigned unused = MAP_BIT(MAP_OCCLUSION) | MAP_BIT(MAP_THICKNESS);
    const struct material_use *use = &draw->group->use;
    const struct material *given = &use->material;
    *material = (struct trace_material){
        given,
        .colour = {given->color[0], given->color[1], given->color[2], given->color[3]},
        .emissive = load3(given->emissive),
        .cull = draw->cull,
        .always_culls = draw->mesh != &use->surface->mesh,
        .blends = material_is_translucent(use) && (draw->blend != BLEND_REPLACE || given->alpha == ALPHA_BLEND),
        .glass = material_is_glass(use),
    };
    material->has_holes = material->blends || given->alpha == ALPHA_MASK;
    material->solid = given->thickness > 0 && !given->unlit && (material->glass || given->diffuse_transmission > 0);
    material->emits = !given->unlit && max3(material->emissive) > 0;
    material->plain = plain_inputs(material);
    for (int c = 0; c < 3; c++)
        material->absorption[c] = (float)(-log(fmax(given->attenuation_color[c], 1e-20)) / given->attenuation_distance);
    for (enum material_map map = 0; map < MAP_COUNT; map++) {
        if (!given->maps[map].texture || unused & MAP_BIT(map))
            continue;
        material->maps[map] = trace_maps_add(maps, use, map, err);
        if (!material->maps[map])
            return false;
        material->uv_sets |= 1U << material->maps[map]->uv_set;
    }
    add_albedos(material, albedos, maps->arena);
    return true;
}

/* White if there is no such map. */
INLINED float4 texel_of(const struct trace_material *material, const struct surface_point *point, enum material_map map)
{
    return material->maps[map] ? trace_map_read(material->maps[map], &point->place, false) : float4_splat(1);
}

float4 trace_material_colour(const struct trace_material *material, const struct surface_point *point)
{
    float4 colour = material->colour * point->colour;
    if (material->maps[MAP_COLOR])
        colour *= trace_map_read(material->maps[MAP_COLOR], &point->place, material->has_holes);
    if (material->maps[MAP_OPACITY]) {
        float4 opacity = trace_map_read(material->maps[MAP_OPACITY], &point->place, true);
        colour[3] *= opacity[3] * max3(opacity);
    }
    if (!material->blends)
        colour[3] = !material->has_holes || colour[3] >= (float)material->given->alpha_cutoff ? 1 : 0;
    return material->given->unlit ? float4_max(colour, grey(0)) : float4_saturate(colour);
}

float4 trace_material_emission(const struct trace_material *material, const struct surface_point *point, float cosine)
{
    float4 emission = material->emissive * texel_of(material, point, MAP_EMISSIVE);
    if (material->plain.clearcoat > 0)
        emission *= 1 - material->plain.clearcoat * texel_of(material, point, MAP_CLEARCOAT)[0] *
                            (0.04F + 0.96F * schlick_weight(cosine));
    return emission;
}

static float4 mapped_normal(const struct trace_material *material, const struct surface_point *point,
                            enum material_map map, double scale)
{
    if (!material->maps[map])
        return point->normal;
    float4 texel = texel_of(material, point, map) * 2 - 1;
    return unit_or((point->tangent * texel[0] + point->bitangent * texel[1]) * (float)scale + point->normal * texel[2],
                   point->normal);
}

static void apply_reflectance(const struct trace_material *material, const struct surface_point *point,
                              struct bsdf_inputs *out)
{
    if (material->given->specular_glossiness) {
        float4 texel = texel_of(material, point, MAP_SPECULAR_GLOSSINESS);
        out->f0 = float4_saturate(out->f0 * texel);
        out->roughness = clamp(1 - (float)material->given->glossiness * texel[3], 0, 1);
        return;
    }
    float4 texel = texel_of(material, point, MAP_METALLIC_ROUGHNESS);
    out->roughness = clamp(out->roughness * texel[1], 0, 1);
    out->metallic = clamp(out->metallic * texel[2], 0, 1);
    out->f90 = clamp(out->f90 * texel_of(material, point, MAP_SPECULAR)[3], 0, 1);
    out->f0 *= texel_of(material, point, MAP_SPECULAR_COLOR) * dielectric_f0(out->eta != 0 ? out->eta : out->ior);
    out->f0 = float4_saturate(out->f0) * out->f90;
}

static void apply_layers(const struct trace_material *material, const struct surface_point *point,
                         struct bsdf_inputs *out)
{
    const struct material *given = material->given;
    if (out->transmission > 0)
        out->transmission = clamp(out->transmission * texel_of(material, point, MAP_TRANSMISSION)[0], 0, 1);
    if (out->diffuse_transmission > 0) {
        out->diffuse_transmission *= texel_of(material, point, MAP_DIFFUSE_TRANSMISSION)[3];
        out->diffuse_transmission_colour *= texel_of(material, point, MAP_DIFFUSE_TRANSMISSION_COLOR);
    }
    if (max3(out->sheen) > 0) {
        out->sheen *= texel_of(material, point, MAP_SHEEN_COLOR);
        out->sheen_roughness *= texel_of(material, point, MAP_SHEEN_ROUGHNESS)[3];
    }
    if (out->clearcoat > 0) {
        out->clearcoat *= texel_of(material, point, MAP_CLEARCOAT)[0];
        out->clearcoat_roughness *= texel_of(material, point, MAP_CLEARCOAT_ROUGHNESS)[1];
        out->clearcoat_normal = mapped_normal(material, point, MAP_CLEARCOAT_NORMAL, given->clearcoat_normal_scale);
    }
    if (out->iridescence > 0) {
        float least = (float)given->iridescence_thickness_min;
        out->iridescence_thickness =
            least + (out->iridescence_thickness - least) * texel_of(material, point, MAP_IRIDESCENCE_THICKNESS)[1];
        out->iridescence *= out->iridescence_thickness > 0 ? texel_of(material, point, MAP_IRIDESCENCE)[0] : 0;
    }
    if (out->anisotropy > 0) {
        float4 turn = out->anisotropy_direction, texel = texel_of(material, point, MAP_ANISOTROPY);
        float x = 2 * texel[0] - 1, y = material->maps[MAP_ANISOTROPY] ? 2 * texel[1] - 1 : 0;
        out->anisotropy *= texel[2];
        out->anisotropy_direction =
            point->tangent * (turn[0] * x - turn[1] * y) + point->bitangent * (turn[1] * x + turn[0] * y);
    }
}

void trace_material_inputs(const struct trace_material *material, const struct surface_point *point, float4 view,
                           float4 colour, float eta, struct bsdf_inputs *out)
{
    *out = material->plain;
    out->view = view;
    out->normal = mapped_normal(material, point, MAP_NORMAL, material->given->normal_scale);
    out->base = xyz(colour);
    out->eta = eta;
    out->least_alpha = LEAST_ALPHA;
    apply_reflectance(material, point, out);
    apply_layers(material, point, out);
}
