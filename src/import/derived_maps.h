/* The built-in material's maps, made from the kinds that older formats have: heights, shininess, and one value to a
 * file. */
#pragma once

#include "import/importer.h"

/* Set `importer`, and zero the rest. Materials that ask for the same map share its pixels. */
struct derived_maps {
    struct importer *importer;
    struct map made;
};

enum map_channel { CHANNEL_MEAN, CHANNEL_RED, CHANNEL_GREEN, CHANNEL_BLUE, CHANNEL_ALPHA };

/* A value is base + gain * the channel. */
struct map_source {
    struct map_use use; /* with no texture, the source is passed over */
    double base, gain;
    double shininess; /* above 0, the value multiplies this Phong exponent, and the map gets the roughness of that */
    enum map_channel channel;
    bool normals; /* it is known to be a normal map */
};

/* One map with a source in each channel, placed as the first is. A channel with no source is full. It has no texture if
 * no source has one. A source that does not decode gets a warning, and loses its texture. */
struct map_use derived_maps_pack(struct derived_maps *maps, struct map_source sources[4]);

/* The opacity map for a source. Unless it names a channel, an image that has alpha counts by that alone. */
struct map_use derived_maps_opacity(struct derived_maps *maps, struct map_source source);

enum { MOST_BUMP_MAPS = 4 };

/* Gives a material the normal map whose slopes are the sum of the sources', each times its gain. Exporters put heights
 * and normals under the same keys, so the pixels decide which a source is. Returns whether any held heights. */
bool derived_maps_set_bumps(struct derived_maps *maps, struct map_source sources[MOST_BUMP_MAPS],
                            struct material *material);

enum layer_blend { LAYER_OVER, LAYER_ADD, LAYER_MULTIPLY, LAYER_MULTIPLY_TWICE };

struct map_layer {
    struct map_use use; /* it has a texture */
    enum layer_blend blend;
    float alpha;
};

/* One map of layers, the lowest first. One that is placed otherwise than those under it is left out, with a warning. */
struct map_use derived_maps_blend(struct derived_maps *maps, const struct map_layer *layers, size_t count);

/* Gives a material a Phong specular map, if the use has a texture. */
void derived_maps_set_specular(struct map_use use, struct material *material);

/* The source for a shininess map. Exporters that have no key for roughness put that there too, which `name` may show.
 */
struct map_source derived_maps_shininess(struct map_source source, const char *name, double shininess);

void derived_maps_finish(struct derived_maps *maps);
