/* One term of a BSDF, for one direction of view. Each kind has a file, and bsdf.c layers them. */
#pragma once

#include "render/trace/sampling.h"

/* Three unit vectors at right angles. */
struct basis {
    float4 x, y, z;
};

/* Duff and others' way, which has no singular direction. */
INLINED struct basis basis_about(float4 z)
{
    float sign = copysignf(1, z[2]), a = -1 / (sign + z[2]), b = z[0] * z[1] * a;
    return (struct basis){{1 + sign * z[0] * z[0] * a, sign * b, -sign * z[0]}, {b, sign + z[1] * z[1] * a, -z[1]}, z};
}

INLINED float4 basis_to_local(const struct basis *basis, float4 v)
{
    return (float4){dot(basis->x, v), dot(basis->y, v), dot(basis->z, v)};
}

INLINED float4 basis_to_world(const struct basis *basis, float4 v)
{
    return basis->x * v[0] + basis->y * v[1] + basis->z * v[2];
}

/* What a lobe gives for one direction of light. Both are zero outside it. */
struct scatter {
    float4 weight; /* the BSDF times the cosine, over the density */
    float density; /* with which `sample` gives the direction, in solid angle */
};

struct lobe;

/* Directions are unit vectors in the lobe's basis, and lead away from the surface. */
struct lobe_kind {
    struct scatter (*evaluate)(const struct lobe *lobe, float4 light);
    /* From two numbers below 1. It gives a direction outside the lobe for light that the microfacets lose. */
    float4 (*sample)(const struct lobe *lobe, float u, float v);
};

/* Its light comes from above its basis, which is turned over in one that transmits. */
struct lobe {
    struct basis basis;
    float4 view;    /* in the basis as it was before that */
    float4 colour;  /* a factor */
    float4 f0, f90; /* the reflectance of a microfacet head-on, and at a grazing angle */
    float4 albedo;  /* about the share of even light that it passes on */
    float alpha[2]; /* GGX's, along x and y; 1 for a diffuse lobe */
    float eta;      /* of a solid: the index of refraction beyond the surface, over that before it */
    bool transmits, diffuse;
    const struct lobe_kind *kind;
};

/* A mirror has this much, so that every lobe has a density. */
#define LEAST_ALPHA 1e-4F

INLINED void lobe_turn_over(struct lobe *lobe)
{
    lobe->basis.z = -lobe->basis.z;
    lobe->transmits = true;
}

extern const struct lobe_kind diffuse_lobe, specular_lobe, sheen_lobe, dielectric_reflection_lobe, refraction_lobe;
