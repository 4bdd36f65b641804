/* Little-endian numbers in a file's bytes, at any alignment. The caller has checked that they are there. */
#pragma once

#include <stdint.h>

static inline uint16_t bytes_u16(const void *from)
{
    const uint8_t *bytes = from;
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t bytes_u32(const void *from)
{
    return bytes_u16(from) | (uint32_t)bytes_u16((const char *)from + 2) << 16;
}

static inline uint64_t bytes_u64(const void *from)
{
    return bytes_u32(from) | (uint64_t)bytes_u32((const char *)from + 4) << 32;
}
