#include "base/files/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files/embedded.h"
#include "base/files/path.h"

bool file_exists(const char *path)
{
    struct stat status;
    return embedded_find(path) || (stat(path, &status) == 0 && !S_ISDIR(status.st_mode));
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool file_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_is_inside(const char *folder, const char *path)
{
    struct arena arena = {0};
    const char *root = arena_adopt(&arena, realpath(folder, NULL)), *real = arena_adopt(&arena, realpath(path, NULL));
    bool inside = root && real && text_starts_with(real, path_join(&arena, root, ""));
    arena_finish(&arena);
    return inside;
}

bool file_unreadable(const char *path, int code, struct error *err)
{
    return error_at(err, IN_FILE(path), "cannot read: %s", strerror(code));
}

static bool check_contents(const char *path, const struct buffer *file, struct error *err)
{
    if (!text_starts_with(buffer_text(file), "version https://git-lfs."))
        return true;
    error_at(err, IN_FILE(path), FILE_LFS_POINTER);
    return error_hint(err, "run `git lfs pull`; with actions/checkout, set `lfs: true`");
}

bool file_read_open(int fd, const char *path, size_t limit, struct buffer *out, struct error *err)
{
    buffer_truncate(out, 0);
    struct stat status;
    if (fstat(fd, &status) != 0)
        return file_unreadable(path, errno, err);
    /* A pipe has no size, so the limit is also checked while reading. */
    size_t step = (size_t)status.st_size + 4096;
    while ((size_t)status.st_size <= limit && out->size <= limit) {
        size_t before = out->size;
        char *room = buffer_extend(out, step);
        memory_prefer_huge_pages(room, step);
        ssize_t got = read(fd, room, step);
        buffer_truncate(out, before + (got > 0 ? (size_t)got : 0));
        if (got < 0)
            return file_unreadable(path, errno, err);
        if (got == 0)
            return check_contents(path, out, err);
        step = status.st_size ? 1024 : 65536;
    }
    return error_at(err, IN_FILE(path), "the file is larger than the limit of %zu MiB", limit / MEBIBYTE);
}

bool file_read(const char *path, size_t limit, struct buffer *out, struct error *err)
{
    buffer_truncate(out, 0);
    const struct embedded_file *embedded = embedded_find(path);
    if (embedded) {
        buffer_append(out, embedded->data, embedded->size);
        return true;
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return file_unreadable(path, errno, err);
    bool ok = file_read_open(fd, path, limit, out, err);
    close(fd);
    return ok;
}

bool file_holds(const char *path, const void *data, size_t size)
{
    struct stat status;
    struct buffer file = {0};
    struct error ignored;
    bool holds = stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size == size &&
                 file_read(path, size, &file, &ignored) && file.size == size && memcmp(file.data, data, size) == 0;
    buffer_finish(&file);
    return holds;
}
