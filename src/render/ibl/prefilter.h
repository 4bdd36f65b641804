/* An environment blurred for each roughness, by a sum over all of its texels, so that no light is lost however small
 * its source. The layout is panorama.glsl's. */
#pragma once

#include "model/assets.h"

enum { PREFILTER_ROWS = 64, PREFILTER_COLUMNS = 2 * PREFILTER_ROWS, PREFILTER_BANDS = 6 };
#define PREFILTER_FIRST_ROUGHNESS 0.25F

/* The power that comes from each cell of a panorama, for red, green and blue. */
struct power_map {
    float cells[3][PREFILTER_ROWS][PREFILTER_COLUMNS];
};

/* Fills a zeroed map from a texture's images. */
bool prefilter_gather(struct power_map *map, const struct texture *texture, struct assets *assets, struct error *err);

/* The share of all the power that comes from the brightest few degrees. */
double prefilter_sun_share(const struct power_map *map);

/* The bands, one under the other. The pixels belong to the arena. */
struct image prefilter_convolve(const struct power_map *map, struct arena *arena);
