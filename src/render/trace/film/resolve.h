/* From a film's estimates to a picture's pixels. The parts of a pixel are mixed as a rasteriser's samples are: after
 * tone mapping, so that a bright outline is smooth. */
#pragma once

#include "render/trace/film/film.h"

struct resolve_request {
    const struct view *view;
    const struct ground *ground;
    bool linear;
    struct size size; /* of the whole picture, as it is enlarged */
    float fade;       /* as in struct viewpoint */
    struct rect area; /* of that picture: the part of the film to resolve */
    struct image *image;
    int top; /* the image's row for the area's first */
    int threads;
};

void resolve_film(const struct film *film, const struct resolve_request *request);
