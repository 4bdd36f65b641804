/* The `section` setting. */
#pragma once

#include "config/field.h"

/* It has no padding, so its bytes stand for it. */
struct section {
    double at; /* in the model's coordinates */
    int32_t axis;
    int16_t side; /* 1 or -1: along the axis, the side that is cut away. 0 for no section. */
    int16_t through_middle;
};

field_reader field_section;

/* As a flag takes it. */
void section_describe(const struct section *section, struct buffer *out);
