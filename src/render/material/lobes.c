#include "render/material/lobes.h"

static void set_vector(struct effect *effect, const char *name, double x, double y, double z, double w)
{
    effect_set_floats(effect, name, (float[]){(float)x, (float)y, (float)z, (float)w}, 4);
}

static void set_colour(struct effect *effect, const char *name, const float colour[3], double fourth)
{
    set_vector(effect, name, colour[0], colour[1], colour[2], fourth);
}

/* Each of these sets a lobe's uniforms, and returns whether it is in effect. */

static bool specular_glossiness(struct effect *effect, const struct material_use *use)
{
    set_colour(effect, "u_specularGlossiness", use->material.specular_color, use->material.glossiness);
    return use->material.specular_glossiness;
}

static bool specular(struct effect *effect, const struct material_use *use)
{
    const struct material *material = &use->material;
    double root = (material->ior - 1) / (material->ior + 1);
    set_colour(effect, "u_specular", material->specular_color, material->specular);
    effect_set_number(effect, "u_dielectricF0", root * root);
    return !material->specular_glossiness &&
           (material->ior != material_neutral.ior || material->specular != 1 ||
            !glms_vec3_eq(vec3_at(material->specular_color, 0), 1) || material->maps[MAP_SPECULAR].texture ||
            material->maps[MAP_SPECULAR_COLOR].texture);
}

static bool transmission(struct effect *effect, const struct material_use *use)
{
    const struct material *material = &use->material;
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_negate(low);
    if (material_is_glass(use))
        mesh_widen_bounds(&use->surface->mesh, &low, &high);
    /* An index of 0 stands for an infinite one. */
    set_vector(effect, "u_transmission", material->transmission, material->ior > 0 ? material->ior : 1000,
               material->dispersion, 1 / fmax(glms_vec3_max(glms_vec3_sub(high, low)), 1e-20));
    return material_is_glass(use);
}

static bool volume(struct effect *effect, const struct material_use *use)
{
    const struct material *material = &use->material;
    float absorption[3];
    for (int c = 0; c < 3; c++)
        absorption[c] = (float)(-log(fmax(material->attenuation_color[c], 1e-20)) / material->attenuation_distance);
    set_colour(effect, "u_volume", absorption, material->thickness);
    return material->thickness > 0 && (material_is_glass(use) || material->diffuse_transmission > 0);
}

static bool dispersion(struct effect *effect, const struct material_use *use)
{
    (void)effect;
    return use->material.dispersion > 0 && use->material.thickness > 0 && material_is_glass(use);
}

static bool diffuse_transmission(struct effect *effect, const struct material_use *use)
{
    set_colour(effect, "u_diffuseTransmission", use->material.diffuse_transmission_color,
               use->material.diffuse_transmission);
    return use->material.diffuse_transmission > 0;
}

static bool sheen(struct effect *effect, const struct material_use *use)
{
    set_colour(effect, "u_sheen", use->material.sheen_color, use->material.sheen_roughness);
    return glms_vec3_max(vec3_at(use->material.sheen_color, 0)) > 0;
}

static bool clearcoat(struct effect *effect, const struct material_use *use)
{
    const struct material *material = &use->material;
    set_vector(effect, "u_clearcoat", material->clearcoat, material->clearcoat_roughness,
               material->maps[MAP_CLEARCOAT_NORMAL].texture ? material->clearcoat_normal_scale : 0, 0);
    return material->clearcoat > 0;
}

static bool iridescence(struct effect *effect, const struct material_use *use)
{
    const struct material *material = &use->material;
    set_vector(effect, "u_iridescence", material->iridescence, material->iridescence_ior,
               material->iridescence_thickness_min, material->iridescence_thickness_max);
    return material->iridescence > 0;
}

static bool anisotropy(struct effect *effect, const struct material_use *use)
{
    double angle = radians(use->material.anisotropy_rotation);
    set_vector(effect, "u_anisotropy", cos(angle), sin(angle), use->material.anisotropy, 0);
    return use->material.anisotropy > 0 && mesh_has_surface(&use->surface->mesh);
}

static const struct {
    const char *macro;
    bool (*set)(struct effect *effect, const struct material_use *use);
    unsigned maps;
    bool common, tints; /* an uber shader has all the common lobes or none; it can colour the reflection */
} lobes[] = {
    {"SPECULAR_GLOSSINESS", specular_glossiness, MAP_BIT(MAP_SPECULAR_GLOSSINESS), .tints = true},
    {"SPECULAR", specular, MAP_BIT(MAP_SPECULAR) | MAP_BIT(MAP_SPECULAR_COLOR), true, true},
    {"TRANSMISSION", transmission, MAP_BIT(MAP_TRANSMISSION), true},
    {"VOLUME", volume, MAP_BIT(MAP_THICKNESS), true},
    {"DISPERSION", dispersion},
    {"DIFFUSE_TRANSMISSION", diffuse_transmission,
     MAP_BIT(MAP_DIFFUSE_TRANSMISSION) | MAP_BIT(MAP_DIFFUSE_TRANSMISSION_COLOR)},
    {"SHEEN", sheen, MAP_BIT(MAP_SHEEN_COLOR) | MAP_BIT(MAP_SHEEN_ROUGHNESS), true},
    {"CLEARCOAT", clearcoat, MAP_BIT(MAP_CLEARCOAT) | MAP_BIT(MAP_CLEARCOAT_ROUGHNESS) | MAP_BIT(MAP_CLEARCOAT_NORMAL),
     true},
    {"IRIDESCENCE", iridescence, MAP_BIT(MAP_IRIDESCENCE) | MAP_BIT(MAP_IRIDESCENCE_THICKNESS), true, true},
    {"ANISOTROPY", anisotropy, MAP_BIT(MAP_ANISOTROPY)},
};

struct wanted_maps lobes_add(struct effect *effect, const struct material_use *use)
{
    struct wanted_maps maps = {0};
    bool used[COUNT_OF(lobes)], all_common = false, tints = false;
    for (size_t i = 0; i < COUNT_OF(lobes); i++) {
        size_t before = effect->uniforms.count;
        used[i] = lobes[i].set(effect, use);
        effect->uniforms.count = used[i] ? effect->uniforms.count : before;
        maps.own |= used[i] ? lobes[i].maps : 0;
        all_common |= use->uber && used[i] && lobes[i].set != specular_glossiness;
        tints |= used[i] && lobes[i].tints;
    }
    struct material_use neutral = {use->object, use->view, use->surface, material_neutral};
    for (size_t i = 0; i < COUNT_OF(lobes); i++) {
        bool idle = all_common && lobes[i].common && !used[i];
        effect_define_if(effect, lobes[i].macro, used[i] || idle);
        if (idle)
            lobes[i].set(effect, &neutral);
        maps.white |= idle ? lobes[i].maps : 0;
    }
    effect_set_number(effect, "u_tintsReflection", tints);
    return maps;
}
