/* glTF's metallic-roughness material, and the lights that shine on it. Colours here are linear. */
#pragma once

#include "scene/maths.h"
#include "scene/texture.h"

enum material_map {
    MAP_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_OPACITY,
    MAP_COUNT
};

enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND,    /* drawn last, far to near, without writing depth */
    ALPHA_IN_ORDER, /* blended where it stands in the list of objects */
};

struct map_use {
    const struct texture *texture; /* NULL for none */
    int uv_set;                    /* 0 or 1 */
    bool transformed;
    mat3s transform; /* of (u, v, 1) */
};

struct material {
    const char *name; /* in a model's list, NULL for one that no mesh uses */
    float color[4], emissive[4];
    double metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    enum alpha_mode alpha;
    bool unlit, double_sided;
    bool linear_vertex_colours; /* otherwise they are sRGB */
    struct map_use maps[MAP_COUNT];
};

/* For meshes that bring none. Its colour gives way to vertex colours and to a colour map. */
extern const struct material material_default;

/* An object's `material` key. A zeroed one changes nothing. */
struct material_settings {
    uint32_t given;
    struct material values;
};

field_reader field_material; /* struct material_settings */

/* `base` may be NULL for the default. `coloured` says whether the vertices have colours. */
struct material material_resolve(const struct material *base, const struct material_settings *settings, bool coloured);

enum { MAX_LIGHTS = 8 };

struct light {
    bool point;
    vec3s vector; /* a point light's position, or the way that the light travels */
    float color[4];
    double intensity;
};

struct lights {
    struct light items[MAX_LIGHTS];
    size_t count;
};

field_reader field_lights; /* struct lights */
