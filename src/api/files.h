/* The files that a caller names. It may delete or rewrite them as soon as the call has returned. */
#pragma once

#include "model/assets.h"
#include "scene/objects/object.h"

/* Lets those paths be read, and what a shader among them includes, as if they were typed on the command line. */
void files_permit(struct inputs *inputs, const struct strings *paths);

/* Reads the bytes of the model's maps into the arena, which must be the model's own. So for an object's own images. */
bool files_embed_model(const struct model *model, struct assets *assets, struct arena *arena, struct error *err);
bool files_embed_object(const struct object *object, struct assets *assets, struct arena *arena, struct error *err);

/* Once a model is embedded, has these read afresh if another names them. */
void files_forget(struct inputs *inputs, const struct strings *paths);
