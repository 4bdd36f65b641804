#include "base/digest.h"

#include <string.h>
#include <unistd.h>
#define XXH_INLINE_ALL /* it is quicker so, and leaves nothing to load */
#include <xxhash.h>

static struct digest chain(struct digest before, XXH128_hash_t more, uint64_t size)
{
    const XXH128_hash_t parts[] = {{before.hash, before.high}, more};
    XXH128_hash_t both = XXH3_128bits(parts, sizeof parts);
    return size ? (struct digest){both.low64, both.high64, before.size + size} : before;
}

struct digest digest_add(struct digest before, const void *data, size_t size)
{
    return size ? chain(before, XXH3_128bits(data, size), size) : before;
}

bool digest_read(int fd, struct digest *out)
{
    XXH3_state_t state = {0};
    XXH3_128bits_reset(&state);
    char block[1 << 16];
    uint64_t size = 0;
    ssize_t got;
    for (; (got = read(fd, block, sizeof block)) > 0; size += (uint64_t)got)
        XXH3_128bits_update(&state, block, (size_t)got);
    *out = chain((struct digest){0}, XXH3_128bits_digest(&state), size);
    return got == 0;
}

struct digest digest_add_text(struct digest before, const char *text)
{
    return digest_add(before, text ? text : "", text ? strlen(text) + 1 : 1);
}
