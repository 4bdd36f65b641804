#include "base/files/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files/embedded.h"
#include "base/files/path.h"
#include "base/map.h"
#include <sys/mman.h>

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

static bool cannot_read(const char *path, int code, struct error *err)
{
    return error_at(err, IN_FILE(path), "cannot read: %s", strerror(code));
}

static bool read_open_file(int fd, const char *path, size_t limit, struct buffer *out, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return cannot_read(path, errno, err);
    /* A pipe has no size, so the limit is also checked while reading. */
    size_t step = (size_t)status.st_size + 4096;
    while ((size_t)status.st_size <= limit && out->size <= limit) {
        size_t before = out->size;
        char *room = buffer_extend(out, step);
        memory_prefer_huge_pages(room, step);
        ssize_t got = read(fd, room, step);
        buffer_truncate(out, before + (got > 0 ? (size_t)got : 0));
        if (got < 0)
            return cannot_read(path, errno, err);
        if (got == 0)
            return true;
        step = status.st_size ? 1024 : 65536;
    }
    return error_at(err, IN_FILE(path), "the file is larger than the limit of %zu MiB", limit / MEBIBYTE);
}

static bool read_path(const char *path, size_t limit, struct buffer *out, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return cannot_read(path, errno, err);
    bool ok = read_open_file(fd, path, limit, out, err);
    close(fd);
    return ok;
}

/* For each shared pipe's path, the descriptor of a file in memory that takes a copy of it. */
static struct map pipe_copies;

void file_share_pipe(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode) || map_get(&pipe_copies, path, strlen(path)))
        return;
    int *copy = memory_zeroed(1, sizeof *copy);
    *copy = memfd_create("glshot-pipe", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    *map_slot(&pipe_copies, path, strlen(path)) = copy;
}

/* The first to come reads the pipe, within its own limit and time-out, and seals the copy. */
static bool read_shared_pipe(int copy, const char *path, size_t limit, struct buffer *out, struct error *err)
{
    struct flock lock = {.l_type = F_WRLCK};
    if (fcntl(copy, F_SETLKW, &lock) != 0)
        return cannot_read(path, errno, err);
    bool ok;
    if (fcntl(copy, F_GET_SEALS) & F_SEAL_WRITE) {
        lseek(copy, 0, SEEK_SET);
        ok = read_open_file(copy, path, limit, out, err);
    } else {
        ok = read_path(path, limit, out, err);
        if (pwrite(copy, buffer_text(out), out->size, 0) == (ssize_t)out->size)
            fcntl(copy, F_ADD_SEALS, F_SEAL_WRITE);
    }
    lock.l_type = F_UNLCK;
    fcntl(copy, F_SETLK, &lock);
    return ok;
}

bool file_read(const char *path, size_t limit, struct buffer *out, struct error *err)
{
    buffer_truncate(out, 0);
    const struct embedded_file *embedded = embedded_find(path);
    if (embedded) {
        buffer_append(out, embedded->data, embedded->size);
        return true;
    }
    const int *copy = map_get(&pipe_copies, path, strlen(path));
    bool ok = copy ? read_shared_pipe(*copy, path, limit, out, err) : read_path(path, limit, out, err);
    if (ok && text_starts_with(buffer_text(out), "version https://git-lfs.")) {
        error_at(err, IN_FILE(path), FILE_LFS_POINTER);
        return error_hint(err, "run `git lfs pull`; with actions/checkout, set `lfs: true`");
    }
    return ok;
}

bool file_holds(const char *path, const void *data, size_t size)
{
    struct stat status;
    struct buffer file = {0};
    struct error ignored;
    bool holds = stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size == size &&
                 read_path(path, size, &file, &ignored) && file.size == size && memcmp(file.data, data, size) == 0;
    buffer_finish(&file);
    return holds;
}

bool file_read_standard_input(size_t limit, struct buffer *out, struct error *err)
{
    buffer_truncate(out, 0);
    return read_open_file(STDIN_FILENO, "standard input", limit, out, err);
}

bool file_walk(const char *folder, const char *extensions, struct strings *out, struct error *err)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return cannot_read(folder, errno, err);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR) {
            ok = cannot_read(entry->fts_path, entry->fts_errno, err);
        } else if (is_file && entry->fts_level > 0 && path_has_extension(entry->fts_name, extensions)) {
            const char *inside = entry->fts_path + strlen(folder);
            strings_add(out, inside + strspn(inside, "/"));
        }
    }
    fts_close(walk);
    strings_sort(out);
    return ok;
}
