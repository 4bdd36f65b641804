/* What a KTX2 file's data format descriptor and its keys and values say. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The numbers are the Khronos Data Format Specification's. */
struct ktx2_description {
    int model, primaries, transfer;
    bool premultiplied;
    int sample_count, channels[2]; /* of the first samples */
    char swizzle[5];               /* KTXswizzle, or "" */
    char orientation[4];           /* KTXorientation, or "" */
    bool normal_mode;              /* KTX-Software has put a normal's x in the colours, and its y in alpha */
};

/* False if the descriptor is too short. Keys that are amiss are passed over. */
bool ktx2_describe(const uint8_t *descriptor, size_t descriptor_size, const uint8_t *keys, size_t keys_size,
                   struct ktx2_description *out);
