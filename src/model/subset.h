/* Some of a model's parts, chosen by their nodes. */
#pragma once

#include "model/model.h"

/* A model with only the parts of the nodes that are `kept`, which may be none. It has every node still, so joints,
 * clips and ids are as they were, and it shares all else. It is `model` itself if no part is left out. */
const struct model *subset_of_nodes(const struct model *model, const bool *kept, struct arena *arena);
