/* Whether anything shows in a picture. That is a matter of what the objects cover, and not of colour: a shader may
 * paint one colour, and a model may have the background's. An environment behind it, or its shadow, does not count.
 * Nor does NaN, which whole numbers hide as black. */
#pragma once

#include "render/driver.h"
#include "render/request.h"

enum strip_content blank_classify(const struct frame_desc *desc, const struct frame *strip);

/* Whether the frame proves that something shows. This is quick, and true of most. `graph` is optional: the one that has
 * just drawn it. */
bool blank_ruled_out(const struct frame_desc *desc, const struct frame *frame, const struct graph *graph);

/* Makes a request whose drawing succeeds only if nothing shows. It points into itself. `view` has every setting. */
void blank_make_test(const struct request *request, const struct view *view, struct request *test);

/* Whether it is traced, and may be all black. Light gets everywhere in a rasterised one. `frame` is optional. */
bool blank_may_be_dark(const struct frame_desc *desc, const struct frame *frame);

/* Whether the frame has only black where a user's shaders have drawn. This is quick, and false of most. `frame` is
 * optional. */
bool blank_may_be_nan(const struct frame_desc *desc, const struct frame *frame);

/* Its request's drawing succeeds only if nothing but NaN shows. It points into itself. */
struct nan_test {
    struct request request;
    bool found; /* any NaN */
};

void blank_make_nan_test(const struct request *request, const struct view *view, struct nan_test *test);
