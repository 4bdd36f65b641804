/* The solids that a path is in. Where they overlap, as a drink does its glass, the last that it entered counts. */
#pragma once

#include "render/trace/scene/material.h"

enum { MOST_MEDIA = 4 };

/* A zeroed list is the air. */
struct media {
    const struct trace_material *items[MOST_MEDIA];
    bool inside_out[MOST_MEDIA]; /* it was entered by a back face */
    int count;
};

/* NULL for the air. */
INLINED const struct trace_material *media_current(const struct media *media)
{
    return media->count ? media->items[media->count - 1] : NULL;
}

/* Goes through one of a solid's faces. */
void media_cross(struct media *media, const struct trace_material *material, bool front);

/* `shift` is from -1 for red light to 1 for blue. */
float media_ior(const struct media *media, float shift);
bool media_disperse(const struct media *media);

/* The share of light that is not absorbed. A ray that never ends has left an open mesh, and goes by its thickness. */
float4 media_transmittance(const struct media *media, float distance);
