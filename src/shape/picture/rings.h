/* Makes small changes easy to find in a picture: a ring round each, and a close-up of the greatest. */
#pragma once

#include "shape/picture/outlook.h"

/* Draws over what tint_changes gave, and marks the pixel of each change that it missed. Returns whether the greatest
 * change is so small that it needs a close-up. */
bool rings_draw(const struct changes *changes, const struct outlook *outlook, struct image *image, uint8_t *marks);

struct outlook rings_close_up(const struct changes *changes, const struct outlook *outlook);

/* Pastes that one's picture in the corner where it hides least, in a frame. */
void rings_paste_close_up(const struct changes *changes, const struct outlook *outlook, const struct image *close_up,
                          const uint8_t *marks, struct image *image);
