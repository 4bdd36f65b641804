/* Textures as a scene file or a flag gives them. */
#pragma once

#include "model/texture.h"
#include "scene/objects/entry.h"

field_reader field_texture;  /* const struct texture * */
field_reader field_textures; /* struct entries */

#define SAMPLER_WORDS "nearest|linear|mipmap|no-mipmap|repeat|clamp|mirror|top-down|srgb|no-profile"

/* Of Shadertoy's keyboard, which has a column for each key. */
enum { KEYBOARD_WIDTH = 256, KEYBOARD_HEIGHT = 3 };

field_reader field_samplers; /* struct entries, whose texts are some of those words with commas between */

void texture_apply_words(struct texture *texture, const char *words, struct arena *arena);
