/* A rectangle of a picture's pixels, and the samples that each has had. A pixel's samples depend only on where it is in
 * the picture and on its neighbours within FILM_REACH, and never on threads or tiles. */
#pragma once

#include "render/trace/camera.h"
#include "render/trace/film/estimate.h"
#include "render/trace/world.h"

enum { FILM_REACH = 4 };

struct film_pixel {
    struct estimate sum; /* until film_trace ends, when it becomes the mean */
    /* Sums of squared deviations; and then the variance of each layer's mean, as far as its albedo does not explain it.
     */
    float variances[LAYER_COUNT];
    float variance; /* likewise, of all of it */
    float need;     /* for more samples */
    uint32_t rays;
    uint16_t samples, wanted;
};

struct film {
    struct rect area; /* in the picture, as it is enlarged */
    struct film_pixel *pixels;
};

struct film_request {
    const struct world *world;
    struct trace_camera camera;
    float4 background; /* its light, premultiplied */
    int samples;       /* for each pixel; 0 for as many as its noise calls for */
    int threads;
    struct progress progress;
};

/* The film's pixels must be zeroed. */
void film_trace(struct film *film, const struct film_request *request);

INLINED struct film_pixel *film_at(const struct film *film, int x, int y)
{
    return &film->pixels[(size_t)y * (size_t)film->area.width + (size_t)x];
}

/* Outside the film, a pixel of zeros. */
INLINED const struct film_pixel *film_or_none(const struct film *film, int x, int y)
{
    static const struct film_pixel none;
    return x >= 0 && y >= 0 && x < film->area.width && y < film->area.height ? film_at(film, x, y) : &none;
}
