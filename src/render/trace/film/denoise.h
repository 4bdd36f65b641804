/* Non-local means, as Rousselle and others apply it to traced pictures. Each layer is divided by its albedo, so maps
 * and outlines are not filtered. A pixel is then mixed with those whose surroundings differ from its own by no more
 * than their noise explains, and whose surfaces agree. A plane is fitted
 * to those, so that the shading of a normal map stays. As the noise goes, so does the filter. */
#pragma once

#include "render/trace/film/film.h"

enum { DENOISE_REACH = 11, DENOISE_BLOCK = 32 };

/* Room for one thread's work. It is freed with free. */
struct denoiser *denoiser_create(void);

/* Gives the estimates of a square of the film, row by row, whose top left is at (left, top). What lies outside the film
 * is left as it is. Each depends only on the pixels within DENOISE_REACH. */
void denoise_block(struct denoiser *denoiser, const struct film *film, int left, int top,
                   struct estimate out[DENOISE_BLOCK][DENOISE_BLOCK]);
