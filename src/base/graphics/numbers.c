#include "base/graphics/numbers.h"

const struct format_facts format_facts[FORMAT_COUNT] = {
#define PIXEL_FORMAT(id, ...) {__VA_ARGS__},
#include "base/graphics/pixel_formats.def"
#undef PIXEL_FORMAT
};
