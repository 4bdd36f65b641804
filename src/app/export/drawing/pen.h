/* Anti-aliased lines on an 8-bit image, in an ink that shows against its background. */
#pragma once

#include "image/image.h"

/* In pixels from the top left corner of the pen's area. */
struct pen_point {
    double x, y;
};

struct pen {
    struct image *image;
    struct rect area; /* lines are cut off at its edges */
    int width;        /* in pixels */
    uint8_t ink;      /* a level of grey */
    struct pen_line {
        struct pen_point from, to;
    } * lines;
    size_t count;
};

/* A clear background may be shown on a light page or a dark one, so its ink is a middle grey. */
struct pen pen_start(struct image *image, struct rect area, int width, const uint8_t background[4]);

/* The nearest coordinate at which a level or upright line covers whole pixels. */
double pen_snap(const struct pen *pen, double coordinate);

void pen_line(struct pen *pen, struct pen_point from, struct pen_point to);

/* Draws the lines. */
void pen_finish(struct pen *pen);
