/* Where in a triangle a map is not clear. */
#pragma once

#include "model/assets.h"
#include "render/material/material.h"

/* A map that scales alpha. It refers to the material's use, and lasts until the assets are trimmed. */
struct alpha_map {
    const struct map_use *use;
    const struct image *image; /* NULL if it leaves alpha as it is */
    const struct attribute *coordinates;
    bool brightness; /* that counts too, as in MAP_OPACITY */
    int64_t budget;  /* of clear texels that may yet be read. Past it, all count as seen. */
};

/* Decodes the map, if there is one. */
struct alpha_map alpha_bounds_map(const struct material_use *use, enum material_map which, struct assets *assets);

/* A convex part of a triangle, as its corners' weights. Each side of two rectangles can add a corner. */
struct alpha_polygon {
    vec3s weights[3 + 2 * 4];
    int count;
};

/* Whether any texel within the bounds of the triangle's coordinates reaches `least`. The polygon is optional, and is
 * cut to the bounds of those that do. */
bool alpha_bounds_find(struct alpha_map *map, const uint32_t corners[3], float least, struct alpha_polygon *polygon);
