/* A change that gives each colour another, wherever it stands: a gain, a gamma, a tint, or a new background. */
#pragma once

#include "app/suite/change/pixels.h"

struct tone {
    enum { TONE_CURVES, TONE_MATRIX, TONE_BACKDROP } form;
    uint8_t curves[4][UINT8_MAX + 1];
    uint8_t limits[4][UINT8_MAX + 1]; /* beyond the levels that were sampled, the curves may bend as far as these */
    float matrix[3][4];
};

/* The fit is to most of the changed pixels, whatever the others do. */
void tone_fit(const struct pixels *pixels, struct tone *tone);

/* In levels, how much of a pixel's change the tone leaves unexplained. */
int tone_residual(const struct pixels *pixels, const struct tone *tone, struct spot at);

/* Whether the tone would change that pixel. */
bool tone_changes(const struct pixels *pixels, const struct tone *tone, struct spot at);
