/* What ETC2 and ETC1S have from ETC1. */
#pragma once

#include <stdint.h>

static inline uint8_t etc_clamp(int value)
{
    return (uint8_t)(value < 0 ? 0 : value > UINT8_MAX ? UINT8_MAX : value);
}

/* What a texel's index adds to each channel of its base colour: +a, +b, -a or -b. */
static inline int etc_modifier(unsigned table, unsigned index)
{
    static const int sizes[8][2] = {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    return index & 2 ? -sizes[table][index & 1] : sizes[table][index & 1];
}
