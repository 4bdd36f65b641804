#include "base/files/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/text.h"

char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (*name == '/' || !*folder)
        return arena_strdup(arena, name);
    return text_format(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(struct arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return arena_strndup(arena, path, length > 1 ? length - 1 : length);
}

char *path_beside(struct arena *arena, const char *file, const char *name)
{
    return path_join(arena, file ? path_folder(arena, file) : "", name);
}

char *path_normalise(struct arena *arena, const char *path)
{
    struct buffer out = {0};
    bool absolute = *path == '/';
    buffer_puts(&out, absolute ? "/" : "");
    size_t floor = out.size; /* ".." cannot remove what lies before this */
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        bool up = length == 2 && text_starts_with(path, "..");
        if (up && out.size > floor) {
            const char *slash = memrchr(out.data + floor, '/', out.size - floor);
            buffer_truncate(&out, slash ? (size_t)(slash - out.data) : floor);
        } else if (!(up && absolute) && !(length == 1 && *path == '.')) {
            buffer_puts(&out, out.size > (absolute ? 1U : 0U) ? "/" : "");
            buffer_append(&out, path, length);
            floor = up ? out.size : floor;
        }
        path += length;
    }
    buffer_puts(&out, out.size ? "" : ".");
    return arena_adopt(arena, buffer_take(&out));
}

char *path_absolute(struct arena *arena, const char *path)
{
    const char *here = *path == '/' ? NULL : arena_adopt(arena, getcwd(NULL, 0));
    return path_normalise(arena, path_join(arena, here ? here : "/", path));
}

char *path_resolve(struct arena *arena, const char *path)
{
    char *start = arena_strndup(arena, path, PATH_MAX), *real;
    while (!(real = realpath(*start ? start : ".", NULL)) && *start && !text_equal(start, "/")) {
        if (errno == ENAMETOOLONG && access(path, F_OK) == 0)
            return arena_strdup(arena, "");
        char *slash = strrchr(start, '/');
        *(!slash ? start : slash + (slash == start)) = '\0';
    }
    arena_adopt(arena, real);
    return path_normalise(arena, text_format(arena, "%s/%s", real ? real : "", path + strlen(start)));
}

char *path_relative(struct arena *arena, const char *folder, const char *path)
{
    const char *from = path_join(arena, path_absolute(arena, folder), "");
    const char *to = path_join(arena, path_absolute(arena, path), "");
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    const char *way = to + shared;
    for (const char *c = from + shared; *c; c++)
        if (*c == '/')
            way = text_format(arena, "../%s", way);
    return path_normalise(arena, way);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool path_has_extension(const char *path, const char *extensions)
{
    const char *extension = path_extension(path);
    while (*extensions) {
        size_t length = strcspn(extensions, " ");
        if (length == strlen(extension) && strncasecmp(extensions, extension, length) == 0)
            return true;
        extensions += length + (extensions[length] == ' ');
    }
    return false;
}

char *path_without_extension(struct arena *arena, const char *path)
{
    return arena_strndup(arena, path, (size_t)(path_extension(path) - path));
}
