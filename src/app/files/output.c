#include "app/files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "app/files/access.h"
#include "app/process/interrupt.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "image/maker.h"

#define OWN_FILES "/proc/self/fd"

static bool cannot(const char *verb, const char *path, struct error *err)
{
    int code = errno;
    const char *shown = text_equal(path, OUTPUT_STDOUT) ? "standard output" : path;
    error_fill(err, ERROR_MACHINE, IN_FILE(shown), "cannot %s: %s", verb, strerror(code));
    if (code == ENOSPC || code == EDQUOT || code == EFBIG)
        return error_hint(err, "free some space, or write somewhere else");
    if (code == EPIPE)
        return error_hint(err, "the program reading the output stopped early");
    return error_hint(err, "check the path and its permissions, or write somewhere else");
}

/* Where the links at a missing file's path end. The system has found them to be no loop. */
static const char *follow_dangling(struct arena *arena, const char *path)
{
    enum { MOST_LINKS = 40 };
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(path, target, sizeof target)) > 0; i++)
        path = path_beside(arena, path, arena_strndup(arena, target, (size_t)length));
    return path;
}

static bool is_missing(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

bool output_make_folder(const char *path, struct error *err)
{
    if (!*path || file_is_folder(path))
        return true;
    struct arena arena = {0};
    const char *end = is_missing(path) ? follow_dangling(&arena, path) : path;
    bool ok = output_make_folder(path_folder(&arena, end), err), made = ok && mkdir(end, 0777) == 0;
    int code = errno == EEXIST ? ENOTDIR : errno;
    arena_finish(&arena);
    if (!ok || made)
        return ok;
    if (file_is_folder(path)) /* another process was first */
        return true;
    errno = code;
    return cannot("make this folder", path, err);
}

int output_lock_folder(const char *path, int kind)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (fd >= 0 && flock(fd, kind) != 0 && errno == EINTR)
        continue;
    return fd;
}

bool output_is_stdout(const char *path)
{
    return text_equal(path, OUTPUT_STDOUT) || file_same(path, OWN_FILES "/1");
}

static bool choose_hidden_name(struct output *output)
{
    /* Random, since processes on other machines may be writing to the same folder. */
    uint64_t tag;
    if (getrandom(&tag, sizeof tag, 0) != sizeof tag)
        return false;
    output->temporary = path_beside(&output->arena, output->final,
                                    text_format(&output->arena, ".glshot-%016llx.tmp", (unsigned long long)tag));
    return true;
}

static bool open_temporary(struct output *output, const char *final, struct error *err)
{
    const char *folder = path_folder(&output->arena, final);
    if (!output_make_folder(folder, err))
        return false;
    output->final = final;
    if (file_is_folder(OWN_FILES))
        output->fd = open(*folder ? folder : ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (output->fd < 0 && choose_hidden_name(output))
        output->fd = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return output->fd >= 0 || cannot("write", output->path, err);
}

static bool open_destination(struct output *output, struct error *err)
{
    const char *path = output->path;
    bool typed = output->naming == OUTPUT_TYPED;
    if (!access_check(text_equal(path, OUTPUT_STDOUT) ? "/dev/stdout" : path, err))
        return false;
    if (typed && output_is_stdout(path)) {
        output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        return output->fd >= 0 || cannot("write", path, err);
    }
    struct stat status;
    if (typed && stat(path, &status) != 0)
        return errno == ELOOP ? cannot("write", path, err)
                              : open_temporary(output, follow_dangling(&output->arena, path), err);
    if (!typed && (lstat(path, &status) != 0 || S_ISLNK(status.st_mode)))
        return open_temporary(output, path, err);
    if (!S_ISREG(status.st_mode)) {
        output->fd = open(path, O_WRONLY | O_CLOEXEC);
        return output->fd >= 0 || cannot("write", path, err);
    }
    /* Renaming would get round a file's being read-only. */
    const char *real = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    if (!real)
        return cannot("write", path, err);
    if (!open_temporary(output, arena_adopt(&output->arena, (void *)real), err))
        return false;
    fchmod(output->fd, status.st_mode & 0777);
    return true;
}

bool output_open(struct output *output, const char *path, enum output_name naming, struct error *err)
{
    *output = (struct output){.fd = -1, .naming = naming};
    output->path = arena_strdup(&output->arena, path);
    if (open_destination(output, err))
        return true;
    output->temporary = NULL; /* not its own to delete */
    output_discard(output);
    return false;
}

bool output_write_fd(int fd, const void *data, size_t size)
{
    for (const char *rest = data; size > 0;) {
        ssize_t written = write(fd, rest, size);
        if (written < 0)
            return false;
        rest += written;
        size -= (size_t)written;
        if (size > 0 && interrupt_pending()) {
            errno = EINTR;
            return false;
        }
    }
    return true;
}

bool output_write(struct output *output, const void *data, size_t size, struct error *err)
{
    return output_write_fd(output->fd, data, size) || cannot("write", output->path, err);
}

static bool give_name(struct output *output, const char *name)
{
    const char *own = text_format(&output->arena, OWN_FILES "/%d", output->fd);
    return linkat(AT_FDCWD, own, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

/* On failure, errno says why. */
static bool put_in_place(struct output *output)
{
    if (output->naming == OUTPUT_GOLDEN && output->final && fsync(output->fd) != 0)
        return false;
    if (output->final && !output->temporary) {
        if (give_name(output, output->final))
            return true;
        /* A link cannot replace a file, so that takes a hidden name first. */
        if (!choose_hidden_name(output) || !give_name(output, output->temporary))
            return false;
    }
    bool closed = close(output->fd) == 0;
    output->fd = -1;
    return closed && (!output->temporary || rename(output->temporary, output->final) == 0);
}

void output_attach_note(struct output *output, const char *key, const char *text)
{
    fsetxattr(output->fd, text_format(&output->arena, MAKER_ATTRIBUTE "%s", key), text, strlen(text), 0);
}

bool output_commit(struct output *output, struct error *err)
{
    /* More inputs may have become known since it was opened. */
    bool ok = !output->final ||
              (access_check(output->path, err) && (output->naming == OUTPUT_OWNED || access_claim(output->final, err)));
    ok = ok && (put_in_place(output) || cannot("write", output->path, err));
    if (ok)
        output->temporary = NULL;
    output_discard(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->path && output->fd >= 0)
        close(output->fd);
    if (output->temporary)
        unlink(output->temporary);
    arena_finish(&output->arena);
    *output = (struct output){.fd = -1};
}

bool output_save(const char *path, enum output_name naming, const void *data, size_t size, struct error *err)
{
    struct output output;
    sigset_t before;
    /* A stream can block for ever, and leaves nothing behind. */
    bool stream = text_equal(path, OUTPUT_STDOUT) || file_is_special(path);
    interrupt_hold(&before);
    if (stream)
        interrupt_release(&before);
    bool ok = output_open(&output, path, naming, err) && output_write(&output, data, size, err) &&
              output_commit(&output, err);
    output_discard(&output);
    interrupt_release(&before);
    return ok;
}

bool output_remove(const char *root, const char *name, struct error *err)
{
    struct arena arena = {0};
    const char *path = path_join(&arena, root, name);
    bool ok = access_check(path, err) && (unlink(path) == 0 || errno == ENOENT || cannot("delete", path, err));
    do
        name = path_folder(&arena, name);
    while (ok && *name && rmdir(path_join(&arena, root, name)) == 0);
    arena_finish(&arena);
    return ok;
}
