#include "base/digest.h"

#include <string.h>
#define XXH_INLINE_ALL /* it is quicker so, and leaves nothing to load */
#include <xxhash.h>

struct digest digest_add(struct digest before, const void *data, size_t size)
{
    if (!size)
        return before;
    const XXH128_hash_t parts[] = {{before.hash, before.high}, XXH3_128bits(data, size)};
    XXH128_hash_t both = XXH3_128bits(parts, sizeof parts);
    return (struct digest){both.low64, both.high64, before.size + size};
}

struct digest digest_add_text(struct digest before, const char *text)
{
    return digest_add(before, text ? text : "", text ? strlen(text) + 1 : 1);
}
