/* The built-in material, as an effect. Its shaders are in shaders/glshot/material. */
#pragma once

#include "render/plan/effect.h"
#include "scene/setup.h"

/* One part of an object, and the material that it is drawn with, after the object's settings and the view's shading. */
struct material_use {
    const struct object *object;
    const struct view *view;
    const struct surface *surface;
    struct material material;
    bool uber; /* its shader is to serve as many other materials as it can, at some cost for each pixel */
};

struct material_use material_use_of(const struct setup_object *given, size_t part);
bool material_has_attribute(const struct material_use *use, const char *name);

bool material_has_normals(const struct material_use *use);
bool material_has_colours(const struct material_use *use);

/* Whether its alpha can let anything show through. */
bool material_is_translucent(const struct material_use *use);

/* Whether its alpha can cut parts of it out of a channel or a shadow. */
static inline bool material_has_holes(const struct material_use *use)
{
    return use->material.alpha == ALPHA_MASK || material_is_translucent(use);
}

/* Whether it transmits light, and so needs to know what is behind it. */
bool material_is_glass(const struct material_use *use);

/* The attribute that gives one of its maps their coordinates. */
const char *material_coordinates(const struct material_use *use, const struct map_use *map);

static inline mat3s material_map_transform(const struct map_use *map)
{
    return map->transformed ? map->transform : glms_mat3_identity();
}

/* Whether it has a normal map or anisotropy. */
bool material_needs_tangents(const struct material_use *use);

/* What they are made from if the mesh has none. As in glTF, all its maps share the space of the first. */
struct tangent_space material_tangent_space(const struct material_use *use);

/* What the shader writes. */
enum material_output {
    OUTPUT_DISPLAY,      /* tone-mapped sRGB */
    OUTPUT_LINEAR,       /* light */
    OUTPUT_BEHIND_GLASS, /* light, but only of what lies behind the nearest glass. Of further glass, what it adds. */
    OUTPUT_TINT,         /* and what such glass lets through */
    OUTPUT_OPACITY,      /* as alpha: the share of light that it stops */
    OUTPUT_SOLID,        /* the same, and only where that is most of it */
    OUTPUT_GEOMETRY,     /* depth and id; and the two below, if the step has outputs of their channels' names */
    OUTPUT_NORMAL,
    OUTPUT_ALBEDO,
};

static inline bool output_is_lit(enum material_output output)
{
    return output < OUTPUT_OPACITY;
}

static inline bool output_is_behind_glass(enum material_output output)
{
    return output == OUTPUT_BEHIND_GLASS || output == OUTPUT_TINT;
}
