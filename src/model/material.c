#include "model/material.h"

#include <string.h>

const struct material_map_info material_maps[MAP_COUNT] = {
    [MAP_COLOR] = {"color", true},
    [MAP_METALLIC_ROUGHNESS] = {"metallic_roughness"},
    [MAP_NORMAL] = {"normal"},
    [MAP_OCCLUSION] = {"occlusion"},
    [MAP_EMISSIVE] = {"emissive", true},
    [MAP_OPACITY] = {"opacity"},
    [MAP_CUTOUT] = {"cutout", true},
    [MAP_SPECULAR_GLOSSINESS] = {"specular_glossiness", true},
    [MAP_SPECULAR] = {"specular"},
    [MAP_SPECULAR_COLOR] = {"specular_color", true},
    [MAP_TRANSMISSION] = {"transmission"},
    [MAP_THICKNESS] = {"thickness"},
    [MAP_DIFFUSE_TRANSMISSION] = {"diffuse_transmission"},
    [MAP_DIFFUSE_TRANSMISSION_COLOR] = {"diffuse_transmission_color", true},
    [MAP_SHEEN_COLOR] = {"sheen_color", true},
    [MAP_SHEEN_ROUGHNESS] = {"sheen_roughness"},
    [MAP_CLEARCOAT] = {"clearcoat"},
    [MAP_CLEARCOAT_ROUGHNESS] = {"clearcoat_roughness"},
    [MAP_CLEARCOAT_NORMAL] = {"clearcoat_normal"},
    [MAP_IRIDESCENCE] = {"iridescence"},
    [MAP_IRIDESCENCE_THICKNESS] = {"iridescence_thickness"},
    [MAP_ANISOTROPY] = {"anisotropy"},
};

const struct material material_neutral = {
    .name = "",
    .color = {1, 1, 1, 1},
    .metallic = 1,
    .roughness = 1,
    .normal_scale = 1,
    .occlusion_strength = 1,
    .alpha_cutoff = 0.5,
    .glossiness = 1,
    .ior = 1.5,
    .specular = 1,
    .specular_color = {1, 1, 1, 1},
    .attenuation_distance = INFINITY,
    .attenuation_color = {1, 1, 1, 1},
    .diffuse_transmission_color = {1, 1, 1, 1},
    .clearcoat_normal_scale = 1,
    .iridescence_ior = 1.3,
    .iridescence_thickness_min = 100,
    .iridescence_thickness_max = 400,
};

struct material material_default(bool coloured)
{
    static const float grey[4] = {0.56F, 0.58F, 0.62F, 1};
    struct material material = material_neutral;
    if (!coloured)
        memcpy(material.color, grey, sizeof grey);
    material.metallic = 0;
    material.roughness = 0.45;
    material.alpha = ALPHA_AUTO;
    material.double_sided = material.stand_in = true;
    return material;
}
