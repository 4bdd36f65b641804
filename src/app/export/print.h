/* `--print`: some pixels of each frame, as numbers. */
#pragma once

#include "app/jobs/render_worker.h"
#include "base/json.h"

enum { PRINT_MAX_PIXELS = 1000 };

/* From the top left. */
struct print_places {
    int (*items)[2];
    size_t count;
};

field_reader print_read_place; /* struct print_places */

/* It is sent between processes as it is. */
struct printed_pixel {
    size_t frame, order;
    int x, y, channels;
    bool whole;
    double values[4];
};

/* Refuses a place outside the picture, or outside the pass that stands for it. */
bool print_check_places(const struct print_places *places, const struct frame_info *info, struct error *err);

/* In a worker: appends a struct printed_pixel for each place. A picture is drawn again for that, by a renderer of its
 * own, so that neither has to plan anew or to replay feedback for each frame. The caller keeps and destroys it. */
bool print_read_pixels(const struct print_places *places, struct render_worker *worker, struct renderer **second,
                       const struct request *request, size_t frame, struct buffer *out, struct error *err);

/* By frame, and then as the flags were given. */
void print_sort(struct buffer *pixels);

/* Appends "X,Y: VALUE...", with as many digits as it takes to get each float back. */
void print_describe(const struct printed_pixel *pixel, struct buffer *out);
json_t *print_to_json(const struct printed_pixel *pixel, bool with_frame);
