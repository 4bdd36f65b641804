#include "base/files/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files/embedded.h"
#include "base/files/numbered.h"
#include "base/files/textfile.h"

struct input {
    bool is_permitted, was_read, is_kept, is_provided, is_decoded;
    struct digest digest;
    struct buffer kept, text;
};

static struct input *input_for(struct inputs *inputs, const char *path)
{
    void **slot = map_slot(&inputs->files, path, strlen(path));
    if (!*slot) {
        *slot = memory_zeroed(1, sizeof(struct input));
        strings_add(&inputs->paths, path);
    }
    if (inputs->trace)
        strings_add(inputs->trace, path);
    return *slot;
}

void inputs_note(struct inputs *inputs, const char *path)
{
    input_for(inputs, path);
}

void inputs_permit(struct inputs *inputs, const char *path)
{
    input_for(inputs, path)->is_permitted = true;
}

void inputs_provide(struct inputs *inputs, const char *path, const void *data, size_t size)
{
    void **slot = map_slot(&inputs->files, path, strlen(path));
    struct input *input = *slot = *slot ? *slot : memory_zeroed(1, sizeof *input);
    buffer_truncate(&input->kept, 0);
    buffer_append(&input->kept, data, size);
    input->is_kept = input->is_provided = true;
    input->is_decoded = false;
}

static bool take_digest(struct inputs *inputs, struct input *input, const char *path, struct digest digest)
{
    input->digest = digest;
    /* Which of glshot's own shaders are read depends on the channels wanted, and on what is compiled already. */
    if (!input->was_read && !text_starts_with(path, EMBEDDED_ROOT "shaders/glshot/"))
        inputs->digest = digest_add(inputs->digest, &input->digest, sizeof input->digest);
    return input->was_read = true;
}

static bool read_afresh(struct inputs *inputs, const char *path, size_t limit, struct place place, struct buffer *out,
                        struct error *err)
{
    struct input *input = input_for(inputs, path);
    if (!input->is_permitted && !reach_check(&inputs->reach, path, err))
        return error_relocate(err, place);
    const struct reach_options *options = inputs->reach.options;
    if (!(options && options->read ? options->read : file_read)(path, limit, out, err)) {
        if (place.file && !file_exists(path))
            error_hint(err, "a path counts from the folder of the file that it is written in");
        return error_relocate(err, place);
    }
    return take_digest(inputs, input, path, digest_of(out->data, out->size));
}

const struct buffer *inputs_read(struct inputs *inputs, const char *path, size_t limit, struct place place,
                                 struct error *err)
{
    struct input *input = input_for(inputs, path);
    input->is_kept = input->is_kept || read_afresh(inputs, path, limit, place, &input->kept, err);
    return input->is_kept ? &input->kept : NULL;
}

const struct buffer *inputs_read_text(struct inputs *inputs, const char *path, size_t limit, struct place place,
                                      struct error *err)
{
    const struct buffer *kept = inputs_read(inputs, path, limit, place, err);
    struct input *input = map_get(&inputs->files, path, strlen(path));
    if (kept && !input->is_decoded) {
        buffer_truncate(&input->text, 0);
        buffer_append(&input->text, kept->data, kept->size);
        input->is_decoded = textfile_decode(&input->text, path, err);
    }
    return input->is_decoded ? &input->text : NULL;
}

bool inputs_load(struct inputs *inputs, const char *path, size_t limit, struct place place, struct buffer *out,
                 struct error *err)
{
    /* A pipe cannot be read twice. */
    struct stat status;
    const struct input *known = map_get(&inputs->files, path, strlen(path));
    if (!(known && known->is_provided) && (stat(path, &status) != 0 || S_ISREG(status.st_mode)))
        return read_afresh(inputs, path, limit, place, out, err);
    const struct buffer *kept = inputs_read(inputs, path, limit, place, err);
    buffer_truncate(out, 0);
    if (kept)
        buffer_append(out, kept->data, kept->size);
    return kept != NULL;
}

/* -1 unless it is a large regular file that may be read. What file_read refuses by its contents is small. */
static int open_large(struct inputs *inputs, const char *path)
{
    enum { SMALL_SIZE = 4096 };
    const struct input *input = input_for(inputs, path);
    struct stat status;
    bool is_large =
        !input->is_provided && stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > SMALL_SIZE;
    return is_large && (input->is_permitted || reach_allows(&inputs->reach, path)) ? open(path, O_RDONLY | O_CLOEXEC)
                                                                                   : -1;
}

bool inputs_peek(struct inputs *inputs, const char *path, size_t size, struct buffer *out)
{
    int fd = open_large(inputs, path);
    if (fd < 0)
        return false;
    buffer_truncate(out, 0);
    ssize_t got = read(fd, buffer_extend(out, size), size);
    buffer_truncate(out, got > 0 ? (size_t)got : 0);
    close(fd);
    return got > 0;
}

bool inputs_hash(struct inputs *inputs, const char *path, struct error *err)
{
    if (inputs_digest(inputs, path))
        return true;
    int fd = open_large(inputs, path);
    if (fd < 0) {
        struct buffer bytes = {0};
        bool ok = inputs_load(inputs, path, MEBIBYTE, NOWHERE, &bytes, err);
        buffer_finish(&bytes);
        return ok;
    }
    struct digest digest;
    bool ok = digest_read(fd, &digest) || file_unreadable(path, errno, err);
    close(fd);
    return ok && take_digest(inputs, input_for(inputs, path), path, digest);
}

static bool refuse_numbers(const char *pattern, const struct numbered_files *files, size_t gap, struct arena *arena,
                           struct error *err)
{
    if (!files->count) {
        error_at(err, IN_FILE(pattern), "no file has such a name, as %s or %s would",
                 numbered_name(arena, &files->name, 0), numbered_name(arena, &files->name, 1));
        return error_hint(err, "check the folder, and the number of digits: %%04d stands for 0007, and %%d for 7");
    }
    error_at(err, IN_FILE(pattern), "the frames run from %zu to %zu, but %s is missing", *files->numbers,
             files->numbers[files->count - 1], numbered_name(arena, &files->name, *files->numbers + gap));
    return error_hint(err, "add that frame, or number the files with no gap");
}

bool inputs_list_numbered(struct inputs *inputs, const char *pattern, struct strings *paths, struct error *err)
{
    const struct reach_options *options = inputs->reach.options;
    bool is_permitted = input_for(inputs, pattern)->is_permitted ||
                        (options && options->typed && strings_contain(options->typed, pattern));
    if (!is_permitted && !reach_check(&inputs->reach, pattern, err))
        return false;
    struct arena arena = {0};
    struct numbered_files files = numbered_find(&arena, pattern);
    size_t first = files.count ? *files.numbers : 1, run = 0;
    while (run < files.count && files.numbers[run] == first + run)
        run++;
    for (size_t i = 0; i < files.count; i++) {
        const char *path = numbered_name(&arena, &files.name, files.numbers[i]);
        input_for(inputs, path)->is_permitted |= is_permitted;
        strings_add(paths, path);
    }
    if (first)
        inputs_note(inputs, numbered_name(&arena, &files.name, first - 1));
    inputs_note(inputs, numbered_name(&arena, &files.name, first + run));
    bool ok = (files.count && run == files.count) || refuse_numbers(pattern, &files, run, &arena, err);
    arena_finish(&arena);
    return ok;
}

const struct digest *inputs_digest(const struct inputs *inputs, const char *path)
{
    const struct input *input = map_get(&inputs->files, path, strlen(path));
    return input && input->was_read ? &input->digest : NULL;
}

bool inputs_know(const struct inputs *inputs, const char *path)
{
    return map_get(&inputs->files, path, strlen(path)) != NULL;
}

static void destroy_input(void *input)
{
    buffer_finish(&((struct input *)input)->kept);
    buffer_finish(&((struct input *)input)->text);
    free(input);
}

void inputs_forget(struct inputs *inputs, const char *path)
{
    struct input *input = map_get(&inputs->files, path, strlen(path));
    if (!input || input->is_provided)
        return;
    map_remove(&inputs->files, path, strlen(path));
    destroy_input(input);
}

void inputs_finish(struct inputs *inputs)
{
    reach_finish(&inputs->reach);
    cache_finish(&inputs->own_listings);
    strings_finish(&inputs->paths);
    map_finish(&inputs->files, destroy_input);
}
