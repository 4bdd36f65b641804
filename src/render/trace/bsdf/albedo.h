/* Tables of the share of even light that each kind of lobe passes on. By them, layers give each other exactly what is
 * left, so that no light is lost. They are integrals of the lobes themselves. */
#pragma once

#include "base/memory.h"
#include "render/trace/bsdf/lobe.h"

enum albedo_table { ALBEDO_SPECULAR, ALBEDO_ANISOTROPIC, ALBEDO_SHEEN, ALBEDO_DIELECTRIC, ALBEDO_TABLES };

/* A zeroed set is empty and ready. */
struct albedos {
    const float4 *tables[ALBEDO_TABLES];
};

/* Works a table out, unless that has been done. It belongs to the arena. */
void albedos_add(struct albedos *albedos, enum albedo_table table, struct arena *arena);

/* Each goes by the lobe's view, alphas and eta, and needs its table. */

/* The weights of f0 and of f90, in the first two lanes. */
float4 albedo_of_specular(const struct albedos *albedos, const struct lobe *lobe);
float albedo_of_sheen(const struct albedos *albedos, const struct lobe *lobe);

/* Of its reflection and its refraction together. */
float albedo_of_dielectric(const struct albedos *albedos, const struct lobe *lobe);
