/* What RetroArch feeds to a pass's uniforms, samplers and attributes, by their names. */
#pragma once

#include "scene/packages/retroarch/preset.h"

/* The passes that are not the preset's own: the source picture, and the last frame of the feedback pass. */
#define NAMES_SOURCE "source"
#define NAMES_FEEDBACK "feedback"

/* The attribute of the quad that VertexCoord means. It runs from 0 to 1, upwards. */
#define NAMES_CORNER ATTRIBUTE_TEXCOORD "1"

/* The pass that draws one of the preset's; and the one that holds the source as it was `age` frames ago, from 0. */
const char *names_pass(struct arena *arena, int pass);
const char *names_earlier_source(struct arena *arena, int age);

/* What a preset's shaders read from earlier frames. */
struct history {
    int source_frames;
    bool feedback; /* a pass after the feedback pass does */
};

/* Gives the object of one pass all that its shader names, and adds to `history`. */
void names_feed(struct package *package, const struct retroarch_preset *preset, int pass, const char *text,
                struct object *object, struct history *history);
