/* ASTC's integer sequence encoding. */
#pragma once

#include "image/astc/ranges.h"

/* What so many values take. */
static inline int sequence_bits(struct range range, int count)
{
    return count * range.bits + (range.base == 3 ? (count * 8 + 4) / 5 : range.base == 5 ? (count * 7 + 2) / 3 : 0);
}

/* Each reads up to 64 values from the lowest bits, which are fewer than 128, and unquantises them. */
void sequence_read_endpoints(bits128 bits, struct range range, int count, uint8_t *out);
void sequence_read_weights(bits128 bits, struct range range, int count, uint8_t *out);
