#include "base/files/embedded.h"

#include <assert.h>
#include <string.h>

#include "base/files/path.h"
#include "base/text.h"

static const struct embedded_file *find(const char *path)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (text_equal(file->path, path))
            return file;
    return NULL;
}

const struct embedded_file *embedded_find(const char *path)
{
    if (!text_starts_with(path, EMBEDDED_ROOT))
        return NULL;
    struct arena arena = {0};
    const struct embedded_file *file = find(path_normalise(&arena, path + strlen(EMBEDDED_ROOT)));
    arena_finish(&arena);
    return file;
}

const char *embedded_text(const char *path)
{
    const struct embedded_file *file = find(path);
    assert(file);
    return file->data;
}
