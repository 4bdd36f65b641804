/* A material's maps, as samplers and macros. */
#pragma once

#include "model/assets.h"
#include "render/effect.h"
#include "render/visibility/maps.h"

#define MAP_BIT(map) (1U << (map))

/* A bit for each. */
struct wanted_maps {
    unsigned own;   /* if the material has them */
    unsigned white; /* in a general shader: whatever it has. Those of its own that it lacks are white too. */
};

/* Adds those of the wanted maps that the material has, last of all the effect's textures. For the map `color`,
 * COLOR_MAP is then its value, COLOR_UV its coordinates, and COLOR_UP is -1 if those run from its top. Those that would
 * be past ES 3.0's 16 samplers share one array texture. If there is `sampled`, it takes those that it can. */
bool maps_add(struct effect *effect, const struct material_use *use, struct wanted_maps maps,
              struct sampled_maps *sampled, struct assets *assets, struct error *err);
