/* The numbers that targets and buffers hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum number_kind {
    NUMBER_FLOAT,
    NUMBER_INT,
    NUMBER_UINT,
    NUMBER_LEVELS, /* from 0 to 1 */
    NUMBER_SRGB,   /* levels, which shaders see as linear light */
};

static inline bool number_is_whole(enum number_kind kind)
{
    return kind == NUMBER_INT || kind == NUMBER_UINT;
}

/* One number of 32 bits. Levels are held as floats. */
union scalar {
    float real;
    int32_t whole;
    uint32_t natural;
};

static inline double scalar_value(union scalar word, enum number_kind kind)
{
    return kind == NUMBER_INT ? (double)word.whole : kind == NUMBER_UINT ? (double)word.natural : (double)word.real;
}

enum pixel_format {
#define PIXEL_FORMAT(id, ...) FORMAT_##id,
#include "base/graphics/pixel_formats.def"
#undef PIXEL_FORMAT
    FORMAT_COUNT
};

struct format_facts {
    const char *name;
    int channels;
    enum number_kind kind;
    int bits;
};

extern const struct format_facts format_facts[FORMAT_COUNT];

/* A copy of a target's pixels, with four words each and the top row first, or of a buffer. The owner frees `items`. */
struct words {
    union scalar *items;
    size_t count;
    int width, height;        /* of pixels; a cube's faces follow each other downwards */
    enum pixel_format format; /* of pixels */
};
