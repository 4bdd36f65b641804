#include "import/package.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/files/path.h"
#include "base/system/library.h"

// clang-format off
#define ZIP_FUNCTIONS(X) \
    X(zip_discard) X(zip_error_fini) X(zip_error_strerror) X(zip_fclose) X(zip_file_strerror) X(zip_fopen_index) \
    X(zip_fread) X(zip_get_num_entries) X(zip_open_from_source) X(zip_source_buffer_create) X(zip_source_free) \
    X(zip_stat_index) X(zip_strerror)
// clang-format on

LIBRARY_DEFINE(zip, ZIP_FUNCTIONS);

/* Writers disagree on whether the archive's names are escaped as the references to them are. */
static const char *key_of(struct arena *arena, const char *name)
{
    char *key = arena_strdup(arena, name);
    text_unescape(key);
    for (char *c = key; *c; c++)
        *c = (char)(*c == '\\' ? '/' : tolower((unsigned char)*c));
    return path_normalise(arena, key + strspn(key, "/"));
}

static bool list_entries(struct package *package)
{
    struct importer *importer = package->importer;
    size_t room = IMPORT_MAX_FILE_SIZE;
    zip_int64_t count = zip.zip_get_num_entries(package->archive, 0);
    for (zip_int64_t i = 0; i < count; i++) {
        zip_stat_t facts;
        if (zip.zip_stat_index(package->archive, (zip_uint64_t)i, 0, &facts) != 0)
            return importer_damaged(importer, 0, "%s", zip.zip_strerror(package->archive));
        if (facts.size > room)
            return importer_refuse(importer, "export it with fewer triangles",
                                   "the archive inflates past the limit of %zu MiB", IMPORT_MAX_FILE_SIZE / MEBIBYTE);
        room -= facts.size;
        const char *key = key_of(&importer->scratch, facts.name);
        struct entry entry = {arena_strdup(&importer->scratch, facts.name), (uint64_t)i, facts.size};
        *map_slot(&package->entries, key, strlen(key)) = ARENA_CLONE(&importer->scratch, entry);
    }
    return true;
}

bool package_open(struct package *package)
{
    struct importer *importer = package->importer;
    if (!library_open(&(struct library){SONAME_zip, "3MF and ZAE files", "libzip-dev", zip_names, &zip}, importer->err))
        return false;
    zip_error_t problem = {0};
    zip_source_t *source = zip.zip_source_buffer_create(importer->file.data, importer->file.size, 0, &problem);
    package->archive = source ? zip.zip_open_from_source(source, ZIP_RDONLY, &problem) : NULL;
    if (!package->archive) {
        importer_damaged(importer, 0, "it is not a whole zip archive (%s)", zip.zip_error_strerror(&problem));
        zip.zip_source_free(source);
    }
    zip.zip_error_fini(&problem);
    return package->archive && list_entries(package);
}

void package_close(struct package *package)
{
    if (package->archive)
        zip.zip_discard(package->archive);
    map_finish(&package->entries, NULL);
}

struct entry *package_find(struct package *package, const char *name)
{
    struct arena arena = {0};
    const char *key = key_of(&arena, name);
    struct entry *entry = map_get(&package->entries, key, strlen(key));
    arena_finish(&arena);
    return entry;
}

const char *package_first(struct package *package, const char *extensions)
{
    zip_stat_t facts;
    /* The Finder adds a hidden twin of each file. */
    for (zip_uint64_t i = 0; zip.zip_stat_index(package->archive, i, 0, &facts) == 0; i++)
        if (path_has_extension(facts.name, extensions) && *path_name(facts.name) != '.')
            return facts.name;
    return NULL;
}

bool package_stream(struct package *package, const struct entry *entry,
                    bool (*take)(void *context, const char *data, size_t size), void *context)
{
    struct importer *importer = package->importer;
    zip_file_t *file = zip.zip_fopen_index(package->archive, entry->index, 0);
    if (!file)
        return importer_damaged(importer, 0, "%s: %s", entry->name, zip.zip_strerror(package->archive));
    size_t left = entry->size, most = left < MEBIBYTE ? left + 1 : MEBIBYTE;
    char *piece = memory_resize(NULL, most, 1);
    bool ok = true;
    for (zip_int64_t size = 1; ok && size; left -= (size_t)size) {
        size = zip.zip_fread(file, piece, most);
        if (size < 0)
            ok = importer_damaged(importer, 0, "%s: %s", entry->name, zip.zip_file_strerror(file));
        else if ((size_t)size > left || (!size && left))
            ok = importer_damaged(importer, 0, "%s is not of the size that the archive declares", entry->name);
        else
            ok = take(context, piece, (size_t)size);
    }
    free(piece);
    zip.zip_fclose(file);
    return ok;
}
