/* Decodes a shader's textures side by side, before they are asked for one by one. */
#pragma once

#include "model/assets.h"
#include "scene/objects/entry.h"

/* Takes on those of which only the header has been read. A failure is left for assets_image to find and report. */
void predecode_textures(struct assets *assets, const struct entries *textures);
