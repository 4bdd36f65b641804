/* ASTC's colour endpoint modes. */
#pragma once

#include <stdbool.h>

#include "base/system/simd.h"

struct astc_endpoints {
    int4 low, high;        /* RGBA, in 16 bits */
    unsigned hdr_channels; /* a bit for each one whose values are nearly logarithmic: none, the colours, or all */
};

/* `values` has as many as the mode takes. */
struct astc_endpoints astc_endpoints_decode(int mode, const uint8_t *values, bool srgb);
