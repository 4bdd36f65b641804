/* Anti-aliased lines of one width. Each is tested along its middle, so no surface hides half of its width. */
#pragma once

#include "render/edges/occluders.h"

/* A zeroed set is ready to begin. */
struct lines {
    struct rect area;
    float reach;      /* how far from its middle a line touches a pixel's centre */
    uint16_t *pixels; /* twice the most that a line covers of each, in levels; and 1 more if that line is light */
    size_t capacity;
};

/* Returns the area in which they need occluders. */
struct rect lines_begin(struct lines *lines, struct size picture, struct window window);

struct line {
    struct screen_point ends[2];
    uint32_t instance;
    enum line_kind kind;
    bool light; /* it lies on a surface too dark for a dark line to show */
};

void lines_add(struct lines *lines, const struct line *line, const struct occluders *occluders,
               const struct projection *projection);

/* Draws them over an image of the window. With `linear` it holds light, and otherwise sRGB. */
void lines_blend(const struct lines *lines, struct image *image, bool linear);

void lines_finish(struct lines *lines);
