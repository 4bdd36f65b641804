/* Cameras as other programs read them. */
#pragma once

#include "app/export/item.h"
#include "base/json.h"

/* {camera_angle_x, fl_x, fl_y, cx, cy, w, h, transform_matrix} */
json_t *camera_to_json(const struct sized_camera *camera);

/* The names of the files that describe a set of views, in its folder. NULL follows the last. */
const char *const *camera_file_names(enum camera_format format);

/* Whether glshot wrote the file at path as one of those. They have no note, so it goes by their exact form. */
bool camera_file_is_own(const char *path);

/* Appends the text of file number `index`. */
void camera_file_write(const struct item *item, size_t index, struct buffer *out);
