/* A material's maps, as samplers and macros. */
#pragma once

#include "model/assets.h"
#include "render/material/material.h"
#include "render/plan/effect.h"

#define MAP_BIT(map) (1U << (map))

/* A bit for each. */
struct wanted_maps {
    unsigned own;     /* if the material has them */
    unsigned white;   /* in an uber shader: whatever it has. Those of its own that it lacks are white too. */
    unsigned located; /* the shader reads their coordinates itself, as COLOR_UV and the like */
};

/* A back end's own way of sampling maps. */
struct map_sampler {
    /* Gives the GLSL for a map's value, or NULL if only the driver can sample it. A NULL texture is white. */
    const char *(*add)(void *user, enum material_map map, const struct texture *texture, int uv_set, mat3s transform);
    void *user;
};

/* Adds those of the wanted maps that the material has, last of all the effect's textures. For the map `color`,
 * COLOR_MAP is then its value. Those that would
 * be past ES 3.0's 16 samplers share one array texture. A `sampler` takes those that it can. *uv_sets gets a bit for
 * each set that is read. */
bool maps_add(struct effect *effect, const struct material_use *use, struct wanted_maps maps,
              const struct map_sampler *sampler, struct assets *assets, unsigned *uv_sets, struct error *err);

/* Has each map decoded as its use needs, where its file says that it holds linear colours, or two channels of normals.
 */
void maps_heed_files(struct material *material, struct assets *assets, struct arena *arena);

/* One that the material has, as it is to be sampled. If it does not decode, a neutral value takes its place, which for
 * most is white. */
struct texture maps_texture(const struct material_use *use, enum material_map map, struct arena *arena);

/* The set that it really reads: the first, if the mesh lacks its own. */
int maps_uv_set(const struct material_use *use, const struct map_use *map);
