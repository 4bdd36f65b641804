/* Games keep gloss in a colour map's alpha. The image alone cannot tell that from a cut-out, but the mesh can. */
#pragma once

#include "import/importer.h"

/* Makes such materials opaque, once the model has its parts. `in_doubt` has an item for each material: whether only its
 * colour map's alpha makes it see-through. */
void gloss_make_opaque(struct importer *importer, struct material *materials, const bool *in_doubt);
