/* The search for a file that a model names, often by the path that it had on another machine. */
#include "import/search.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>

#include "base/files/path.h"
#include "image/decode.h"
#include "image/maker.h"
#include "import/importer.h"

/* Entries of folders that earlier models have looked in. A batch's models share most of theirs. */
enum { SPARE_ENTRIES = 1 << 20 };

static const char *const usual[] = {"", "textures", "materials/textures", "../textures", "../materials/textures"};

static struct cache *listings(const struct importer *importer)
{
    struct inputs *inputs = &importer->assets->inputs;
    return inputs->listings ? inputs->listings : &inputs->own_listings;
}

static char *lower_case(struct arena *arena, const char *name)
{
    char *lower = arena_strdup(arena, name);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

static void destroy_listing(void *listing)
{
    map_finish(listing, free);
    free(listing);
}

/* A folder's entries by their names in lower case. Of several with one such name, the first in byte order. */
static const struct map *listing_of(struct importer *importer, const char *folder)
{
    struct digest key = digest_add_text((struct digest){0}, folder);
    struct map *listing = cache_get(listings(importer), key);
    if (listing)
        return listing;
    listing = memory_zeroed(1, sizeof *listing);
    size_t count = 1;
    DIR *open = opendir(*folder ? folder : ".");
    for (const struct dirent *entry; open && (entry = readdir(open)); count++) {
        struct arena arena = {0};
        void **slot = map_slot(listing, lower_case(&arena, entry->d_name), strlen(entry->d_name));
        if (!*slot || strcmp(entry->d_name, *slot) < 0) {
            free(*slot);
            *slot = memory_strdup(entry->d_name);
        }
        arena_finish(&arena);
    }
    if (open)
        closedir(open);
    return cache_put(listings(importer), key, listing, count, destroy_listing);
}

/* The entry of a folder that has this name in any letter case, or NULL. */
static const char *entry_like(struct importer *importer, const char *folder, const char *name)
{
    struct arena *arena = &importer->scratch;
    const char *exact = path_join(arena, folder, name);
    if (file_exists(exact) || file_is_folder(exact))
        return exact;
    const char *found = map_get(listing_of(importer, folder), lower_case(arena, name), strlen(name));
    return found ? path_join(arena, folder, found) : NULL;
}

static bool may_read(const struct importer *importer, const char *path)
{
    return reach_allows(&importer->reach, path) || reach_allows(&importer->assets->inputs.reach, path);
}

static bool is_own_picture(const char *path)
{
    return path_has_extension(path, IMAGE_EXTENSIONS) && maker_of(path) != MAKER_OTHER;
}

/* A model may name a picture that glshot baked. But while a texture is missing, a thumbnail may get its name. */
static bool is_incomplete_picture(const char *path)
{
    return path_has_extension(path, IMAGE_EXTENSIONS) && maker_says_incomplete(path);
}

/* The file that a way leads to from a folder, in any letter case, if it can stand in for a lost one. */
static const char *follow(struct importer *importer, const char *folder, const char *way)
{
    char *rest = arena_strdup(&importer->scratch, way);
    for (const char *part; folder && (part = strsep(&rest, "/"));)
        folder = *part ? entry_like(importer, folder, part) : folder;
    return folder && file_exists(folder) && may_read(importer, folder) && !is_own_picture(folder) ? folder : NULL;
}

/* Ever shorter tails of the way, from the model's folder; then the file's name in the folders that exporters and
 * robots' packages use. `by_name` is set if nothing but that name agrees. */
static const char *search(struct importer *importer, const char *folder, const char *way, bool *by_name)
{
    const char *name = path_name(way), *found = NULL;
    for (const char *tail = way; !found && (tail == way || tail < name); tail = strchrnul(tail, '/') + 1)
        found = follow(importer, folder, tail);
    *by_name = !found;
    for (size_t i = 0; !found && i < COUNT_OF(usual); i++)
        found = follow(importer, folder, path_join(&importer->scratch, usual[i], name));
    return found;
}

void import_list_stand_ins(const char *model, const char *missing, struct strings *paths)
{
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        strings_add(paths, path_beside(&arena, model, path_join(&arena, usual[i], path_name(missing))));
    arena_finish(&arena);
}

bool import_find_file(struct importer *importer, const char *name, const char **path)
{
    enum { LONGEST = 1024 }; /* bytes; the search takes the square of that */
    struct arena *scratch = &importer->scratch;
    struct inputs *inputs = &importer->assets->inputs;
    char *way = arena_strdup(scratch, name + (text_starts_with(name, "file://") ? strlen("file://") : 0));
    for (char *c = way; (c = strchr(c, '\\'));)
        *c = '/';
    const char *folder = path_folder(scratch, importer->path);
    *path = path_join(importer->arena, folder, way + (text_starts_with(way, "./") ? 2 : 0));
    bool allowed = may_read(importer, *path), by_name = false;
    bool is_thumbnail = allowed && is_incomplete_picture(*path), exists = !is_thumbnail && file_exists(*path);
    if (is_thumbnail)
        importer_warn(importer, WARNING_LEFTOVER, "put the real texture there",
                      "%s is an incomplete picture that glshot wrote, so it is no texture", *path);
    else
        inputs_note(inputs, *path);
    const char *found = exists && allowed        ? *path
                        : strlen(way) <= LONGEST ? search(importer, folder, way, &by_name)
                                                 : NULL;
    if (found && by_name)
        importer_warn(importer, WARNING_SUBSTITUTED,
                      "if that is another file, put the right one where the model names it",
                      "%s stands in for `%s`, since it has the same name", found, name);
    *path = found && found != *path ? arena_strdup(importer->arena, found) : *path;
    if (found || (allowed && !is_thumbnail))
        inputs_permit(inputs, *path);
    return found || exists;
}

void import_note_file(struct importer *importer, const char *name)
{
    const char *path;
    if (*name && import_find_file(importer, name, &path))
        inputs_note(&importer->assets->inputs, path);
}

void import_end_search(struct importer *importer)
{
    cache_trim(listings(importer), SPARE_ENTRIES);
}
