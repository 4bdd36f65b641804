/* What makes a sheet of the six views a drawing: their names, and the object's overall sizes. */
#pragma once

#include "app/export/motion/timeline.h"

/* It holds no pointer. */
struct drawing {
    double size[3];         /* along the axes of the model's own coordinates */
    char unit[8];           /* "" if it is not known */
    double pixels_per_unit; /* 0 in perspective */
    struct drawing_view {
        /* Across the view, and then down it. Only an orthographic view along an axis has these. */
        bool measured;
        int axes[2];
        double low[2], high[2]; /* the bounds, in pixels from the top left corner */
    } views[RIG_AXES_VIEWS];
};

/* `unit` may be NULL. */
struct drawing drawing_plan(const struct timeline *timeline, const struct motion *motion, const char *unit);

/* In pixels, for views of this size: what the dimension lines need beside the object; and the height of a view's label,
 * and of the sheet's foot. */
int drawing_margin(struct size view);
int drawing_band(struct size view);

/* Writes on a view that stands at `left` in a row of the sheet, and fills the band under it. */
void drawing_write_view(const struct drawing *drawing, size_t index, struct size view, const uint8_t background[4],
                        struct image *row, int left);

/* Fills the image. */
void drawing_write_foot(const struct drawing *drawing, struct size view, const uint8_t background[4],
                        struct image *foot);
