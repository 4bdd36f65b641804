/* The maps that give a material its alpha, made fit to be shrunk. Colours are premultiplied, so that clear texels add
 * none. A cut-out's mipmaps hold its coverage: the share that passes its test. */
#pragma once

#include "render/plan/plan.h"

/* Whether it is a cut-out whose coverage its mipmaps can give. Other cut-outs are only ever tested, at full detail. */
bool alpha_maps_give_coverage(const struct material_use *use, struct scene_cache *cache);

/* Replaces the maps of a copy of the draw's use. Returns whether the colour map is now premultiplied. That lasts until
 * the cache is trimmed. */
bool alpha_maps_add(struct effect *effect, struct material_use *use, const struct draw *draw,
                    struct scene_cache *cache);

/* The same for the emissive map, if it lines up with the alpha. It must come first. */
bool alpha_maps_add_emission(struct effect *effect, struct material_use *use, struct scene_cache *cache);

/* Whether the draw tests alpha, which then has to come from the maps at full detail. */
bool alpha_maps_are_tested(const struct draw *draw);
