/* glTF's material with its extensions, under the specification's own names. Colours are linear, and lengths are in the
 * units of the mesh. */
#pragma once

#include "model/maths.h"
#include "model/texture.h"

enum material_map {
    MAP_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_OPACITY, /* not glTF's: its brightness times its alpha multiplies the colour's alpha */
    MAP_CUTOUT,  /* only within a draw: the colour map at full detail, for an alpha test */
    MAP_SPECULAR_GLOSSINESS,
    MAP_SPECULAR,
    MAP_SPECULAR_COLOR,
    MAP_TRANSMISSION,
    MAP_THICKNESS,
    MAP_DIFFUSE_TRANSMISSION,
    MAP_DIFFUSE_TRANSMISSION_COLOR,
    MAP_SHEEN_COLOR,
    MAP_SHEEN_ROUGHNESS,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGHNESS,
    MAP_CLEARCOAT_NORMAL,
    MAP_IRIDESCENCE,
    MAP_IRIDESCENCE_THICKNESS,
    MAP_ANISOTROPY,
    MAP_COUNT
};

struct material_map_info {
    const char *name;
    bool srgb; /* its colours are encoded */
};

extern const struct material_map_info material_maps[MAP_COUNT];

enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND, /* drawn last, and ordered at each sample */
    ALPHA_AUTO,  /* as ALPHA_BLEND, unless a scene's own GL state depends on its place in the list */
};

struct map_use {
    const struct texture *texture; /* NULL for none */
    int uv_set;                    /* below MESH_MAX_UV_SETS */
    bool transformed;
    mat3s transform; /* of (u, v, 1) */
};

/* Start from material_neutral, since zero is not every member's default. A colour's fourth value counts only in
 * `color`. */
struct material {
    const char *name;            /* in a model's list, NULL for one that no mesh uses */
    float color[4], emissive[4]; /* emissive strength is multiplied in */
    double metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    enum alpha_mode alpha;
    bool unlit, double_sided;
    bool linear_vertex_colours; /* otherwise they are sRGB */
    bool stand_in;              /* the file gives the mesh no material */
    bool lacks_texture;         /* the file gives it one that is missing, or cannot be read */

    /* With `specular_glossiness`, `color` is the diffuse colour, `specular_color` the reflectance head-on, and
     * `glossiness` stands in for `roughness`. */
    bool specular_glossiness;
    double glossiness;

    double ior, dispersion;
    double specular;
    float specular_color[4];
    double transmission, thickness;
    double attenuation_distance; /* in the units of the scene; INFINITY for none */
    float attenuation_color[4];
    double diffuse_transmission;
    float diffuse_transmission_color[4];
    float sheen_color[4];
    double sheen_roughness;
    double clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    double iridescence, iridescence_ior;
    double iridescence_thickness_min, iridescence_thickness_max; /* nanometres */
    double anisotropy;
    double anisotropy_rotation; /* degrees, counter-clockwise from the tangent */

    struct map_use maps[MAP_COUNT];
};

/* glTF's defaults: white, fully metallic and rough, opaque, one-sided, and with no extension in effect. */
extern const struct material material_neutral;

/* For meshes that bring none: light grey, or white if vertices or a map are to colour it. */
struct material material_default(bool coloured);
