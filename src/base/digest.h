/* Stands for some bytes in a cache's key. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed digest is that of no bytes. */
struct digest {
    uint64_t hash, high; /* XXH3's 128 bits. `hash` alone serves where a digest is written down. */
    uint64_t size;
};

/* The digest of what `before` stands for, followed by more bytes. Where they are split counts too. */
struct digest digest_add(struct digest before, const void *data, size_t size);

/* The same for a string, with its end. NULL counts as "". */
struct digest digest_add_text(struct digest before, const char *text);

/* What digest_of gives for all that is left of an open file, in little memory. False, with errno, on failure. */
bool digest_read(int fd, struct digest *out);

static inline struct digest digest_of(const void *data, size_t size)
{
    return digest_add((struct digest){0}, data, size);
}

static inline bool digest_equal(struct digest a, struct digest b)
{
    return a.hash == b.hash && a.high == b.high && a.size == b.size;
}
