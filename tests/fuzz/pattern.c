#include "app/export/options/pattern.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct numbered pattern;
    struct error err;
    if (pattern_parse(&arena, arena_strndup(&arena, (const char *)data, size), &pattern, &err) && pattern.after &&
        text_equal(numbered_name(&arena, &pattern, 1), numbered_name(&arena, &pattern, 10)))
        abort();
    arena_finish(&arena);
    return 0;
}
