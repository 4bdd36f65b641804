/* What paths bring to a pixel. It is kept in parts, so that each can be filtered and shown in its own way. All light
 * is exposed. */
#pragma once

#include "base/system/simd.h"

/* The parts that have noise. Light goes by the first lobe on its path that is no mirror or clear glass. */
enum layer {
    LAYER_DIFFUSE,
    LAYER_GLOSSY,
    LAYER_SHARP,    /* there is no such lobe */
    LAYER_BACKDROP, /* no light, but the share of a plain background that shows through glass */
    LAYER_SHADOW,   /* nor this: the share of the ground's light that is lost */
    LAYER_COUNT
};

/* A sum over samples, or their mean. The fourth lanes of `lit`, `unlit` and `background` are the shares of the pixel
 * that they cover. */
struct estimate {
    float4 layers[LAYER_COUNT];
    float4 albedos[LAYER_GLOSSY + 1]; /* of those lobes, times what their paths had left */
    float4 lit;                       /* what is tone mapped; here, only what it emits */
    float4 unlit;
    float4 background; /* with the environment's light, if that shows */
    float4 surface;    /* the normals and roughnesses of those lobes' surfaces, and of mirrors before them, times their
                          weights */
    float surface_weight;
};

/* A layer is this times something that is smooth. */
INLINED float4 estimate_albedo(const struct estimate *estimate, enum layer layer)
{
    float share = layer == LAYER_SHADOW ? estimate->background[3] : estimate->lit[3];
    return layer <= LAYER_GLOSSY ? estimate->albedos[layer] : (float4){share, share, share, 0};
}

/* Gives `sum + more * factor`. */
INLINED void estimate_add(struct estimate *sum, const struct estimate *more, float factor)
{
    for (int i = 0; i < LAYER_COUNT; i++)
        sum->layers[i] += more->layers[i] * factor;
    for (int i = 0; i <= LAYER_GLOSSY; i++)
        sum->albedos[i] += more->albedos[i] * factor;
    sum->surface += more->surface * factor;
    sum->surface_weight += more->surface_weight * factor;
    sum->lit += more->lit * factor;
    sum->unlit += more->unlit * factor;
    sum->background += more->background * factor;
}
