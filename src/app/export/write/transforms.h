/* Cameras as JSON, as NeRF, Instant NGP and nerfstudio read them. */
#pragma once

#include "app/export/item.h"
#include "base/json.h"

/* {camera_angle_x, fl_x, fl_y, cx, cy, w, h, transform_matrix} */
json_t *camera_to_json(const struct sized_camera *camera);

/* Appends the file for one split. `comment` is its first value, and `points` the optional name of a PLY file. */
void transforms_write(const struct item *item, enum split split, const char *comment, const char *points,
                      struct buffer *out);

/* Appends a line of JSON with what is not a camera: the meaning of depths, coordinates and ids. */
void transforms_write_legend(const struct item *item, struct buffer *out);

/* Whether it has the exact form that 1.1.0 wrote. */
bool transforms_is_unstamped_own(const struct buffer *text);
