/* Colours the changes in a picture. Each sample is judged by a ray through both shapes, so the borders are those of the
 * change whatever the triangles are, and surfaces that coincide do not fight. */
#pragma once

#include "shape/picture/outlook.h"

/* `drawn` has each shape alone, in pale grey through that camera, in 8 bits. `out` becomes the new one's picture with
 * the changes in colour, paler where they lie behind its surface. `marks` is zeroed, and gets an enum tint for each
 * pixel. */
bool tint_changes(const struct changes *changes, const struct outlook *outlook, const struct image drawn[2],
                  struct image *out, uint8_t *marks, struct error *err);

/* Of a point on one side that is known to be changed. */
enum tint tint_kind_at(const struct changes *changes, const struct outlook *outlook, int side, struct point point);

/* Mixes a share of a change's colour into a pixel, if the image has one there. */
void tint_pixel(struct image *image, int x, int y, enum tint change, double share);
