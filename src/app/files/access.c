#include "app/files/access.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/files/path.h"

/* Hashes, by open addressing, since there is one for each frame of a batch. Zero is a free slot. */
struct hashes {
    uint64_t *slots;
    size_t count, size;
};

static struct {
    struct hashes inputs, absent, outputs;
} record;

static uint64_t *slot_for(const struct hashes *set, uint64_t hash)
{
    size_t i = hash % set->size;
    while (set->slots[i] && set->slots[i] != hash)
        i = (i + 1) % set->size;
    return &set->slots[i];
}

static bool hashes_have(const struct hashes *set, uint64_t hash)
{
    return set->count && *slot_for(set, hash);
}

static void hashes_add(struct hashes *set, uint64_t hash)
{
    if (!hash || hashes_have(set, hash))
        return;
    if (set->count * 4 >= set->size * 3) {
        struct hashes larger = {.count = set->count, .size = set->size * 2 + 63};
        larger.slots = memory_zeroed(larger.size, sizeof *larger.slots);
        for (size_t i = 0; i < set->size; i++)
            if (set->slots[i])
                *slot_for(&larger, set->slots[i]) = set->slots[i];
        free(set->slots);
        *set = larger;
    }
    *slot_for(set, hash) = hash;
    set->count++;
}

/* Zero unless it is a regular file. */
static uint64_t hash_of_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return digest_of((uint64_t[]){status.st_dev, status.st_ino}, 2 * sizeof(uint64_t)).crc;
}

/* The same for every path to a name in a folder, whether or not that folder has been made yet. */
static uint64_t hash_of_place(const char *path)
{
    struct arena arena = {0};
    const char *rest = path_name(path), *folder = path_folder(&arena, path), *real;
    while (!(real = arena_adopt(&arena, realpath(*folder ? folder : ".", NULL))) && *folder) {
        rest = path_join(&arena, path_name(folder), rest);
        folder = path_folder(&arena, folder);
    }
    uint64_t hash =
        digest_add_text((struct digest){0}, path_normalise(&arena, path_join(&arena, real ? real : "", rest))).crc;
    arena_finish(&arena);
    return hash;
}

void access_note_input(const char *path)
{
    hashes_add(&record.inputs, hash_of_file(path));
}

void access_note_inputs(const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        access_note_input(paths->items[i]);
}

void access_note_absent_input(const char *path)
{
    hashes_add(&record.absent, hash_of_place(path));
}

bool access_is_input(const char *path)
{
    return hashes_have(&record.inputs, hash_of_file(path)) ||
           (record.absent.count && hashes_have(&record.absent, hash_of_place(path)));
}

bool access_check(const char *path, struct error *err)
{
    if (!access_is_input(path))
        return true;
    error_at(err, IN_FILE(path), "this file is one of the inputs, so it is not overwritten");
    return error_hint(err, "write somewhere else, or keep a copy of the input under another name and read that");
}

bool access_claim(const char *path, struct error *err)
{
    uint64_t hash = hash_of_place(path);
    if (hashes_have(&record.outputs, hash)) {
        error_at(err, IN_FILE(path), "two outputs would be written here, so the first is kept");
        return error_hint(err, "rename one of their sources, or write them in separate runs to separate folders");
    }
    hashes_add(&record.outputs, hash);
    return true;
}

bool access_is_output(const char *path)
{
    return record.outputs.count && hashes_have(&record.outputs, hash_of_place(path));
}

bool access_refuse_foreign(const char *path, const char *owner, struct error *err)
{
    error_at(err, IN_FILE(path), "this file is not part of %s, so it is not overwritten", owner);
    return error_hint(err, "move it away, or choose another folder");
}

void access_forget(void)
{
    free(record.inputs.slots);
    free(record.absent.slots);
    free(record.outputs.slots);
    memset(&record, 0, sizeof record);
}
