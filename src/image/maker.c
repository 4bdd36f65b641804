#include "image/maker.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "image/decode.h"

enum { TAIL_SIZE = 128, LONGEST_ATTACHED = 255 };

/* Empty unless it is a regular file. */
static struct buffer map_file(const char *path)
{
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return (struct buffer){0};
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    return bytes == MAP_FAILED ? (struct buffer){0} : (struct buffer){bytes, size, size};
}

static void unmap_file(const struct buffer *file)
{
    if (file->size)
        munmap(file->data, file->size);
}

static bool tail_holds(const struct buffer *file, const char *text)
{
    size_t size = file->size < TAIL_SIZE ? file->size : TAIL_SIZE;
    return size && memmem(file->data + file->size - size, size, text, strlen(text));
}

static enum maker judge(const struct buffer *file, struct arena *arena)
{
    if (!file->size)
        return MAKER_OTHER;
    if (image_find_note(arena, file, NOTE_TEST))
        return MAKER_TEST;
    bool own = image_find_note(arena, file, NOTE_INPUTS) || image_find_note(arena, file, NOTE_SCENE) ||
               image_find_note(arena, file, NOTE_PLACE) || codec_npy_is_own(file) || tail_holds(file, NOTE_INPUTS "=");
    return own ? MAKER_EXPORT : MAKER_OTHER;
}

enum maker maker_of(const char *path)
{
    struct arena arena = {0};
    struct buffer file = map_file(path);
    enum maker maker = judge(&file, &arena);
    unmap_file(&file);
    arena_finish(&arena);
    return maker;
}

char *maker_note(struct arena *arena, const char *path, const char *key)
{
    struct buffer file = map_file(path);
    char *note = file.size ? image_find_note(arena, &file, key) : NULL, text[LONGEST_ATTACHED];
    /* Attributes outlast another program's writing over the file. */
    ssize_t length =
        codec_npy_is_own(&file) ? getxattr(path, text_format(arena, MAKER_ATTRIBUTE "%s", key), text, sizeof text) : -1;
    unmap_file(&file);
    return length < 0 ? note : arena_strndup(arena, text, (size_t)length);
}

bool maker_tail_holds(const char *path, const char *text)
{
    struct buffer file = map_file(path);
    bool holds = tail_holds(&file, text);
    unmap_file(&file);
    return holds;
}

/* A PNG and a video have it at their end, since it is known only then. */
bool maker_says_incomplete(const char *path)
{
    struct arena arena = {0};
    bool says = maker_note(&arena, path, NOTE_INCOMPLETE) || maker_tail_holds(path, NOTE_INCOMPLETE);
    arena_finish(&arena);
    return says;
}
