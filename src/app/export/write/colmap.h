/* The three files of COLMAP's text model. Each function appends one, with `comment` as its first line. */
#pragma once

#include "app/export/points.h"

void colmap_write_cameras(const struct item *item, struct surface_points points, const char *comment,
                          struct buffer *out);
void colmap_write_images(const struct item *item, struct surface_points points, const char *comment,
                         struct buffer *out);
void colmap_write_points(const struct item *item, struct surface_points points, const char *comment,
                         struct buffer *out);

/* Whether it begins as one that 1.1.0 wrote. */
bool colmap_is_unstamped_own(const struct buffer *text);
