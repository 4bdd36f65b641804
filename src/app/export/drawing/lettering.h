/* Text in single strokes, of any size. It has ASCII and the times sign, and draws a box for any other character. */
#pragma once

#include "app/export/drawing/pen.h"

/* Heights are of the capitals, in pixels. */
enum { LETTERING_LEAST_HEIGHT = 8 };

int lettering_pen_width(int height);
int lettering_width(const char *text, int height);

/* The width, with the space that follows the last character. */
int lettering_advance(const char *text, int height);

/* An `upright` text reads upwards. */
void lettering_write(struct pen *pen, const char *text, struct pen_point centre, int height, bool upright);
