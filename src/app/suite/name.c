#include "app/suite/name.h"

#include <string.h>

#include "app/files/walk.h"
#include "base/files/path.h"

#define ALTERNATES ".alternates"

bool test_name_is_safe(const char *name)
{
    struct arena arena = {0};
    struct buffer printable = {0};
    text_append_printable(&printable, name);
    bool safe = text_equal(name, buffer_text(&printable)) && !strpbrk(name, "\\\t\n");
    char *rest = arena_strdup(&arena, name);
    for (const char *part; (part = strsep(&rest, "/"));)
        safe &= *part && !text_equal(part, ".") && !text_equal(part, "..");
    buffer_finish(&printable);
    arena_finish(&arena);
    return safe;
}

char *test_golden_path(struct arena *arena, const char *folder, const char *name, const char *file)
{
    return path_join(arena, folder, file && *file ? file : text_format(arena, "%s.png", name));
}

const char *golden_scene(struct arena *arena, const char *folder, const char *file)
{
    const char *scene = image_read_note(arena, path_join(arena, folder, file), NOTE_TEST);
    return scene ? path_normalise(arena, path_join(arena, folder, scene)) : NULL;
}

static char *alternates_folder(struct arena *arena, const char *golden)
{
    return text_format(arena, "%s" ALTERNATES, path_without_extension(arena, golden));
}

char *golden_alternate_path(struct arena *arena, const char *golden, const char *label)
{
    return text_format(arena, "%s/%s%s", alternates_folder(arena, golden), label, path_extension(golden));
}

const char *golden_of_alternate(struct arena *arena, const char *path)
{
    const char *folder = path_folder(arena, path);
    if (!text_equal(path_extension(folder), ALTERNATES))
        return path;
    return text_format(arena, "%s%s", path_without_extension(arena, folder), path_extension(path));
}

bool golden_list_alternates(const char *golden, struct strings *paths, struct error *err)
{
    struct arena arena = {0};
    struct strings files = {0};
    const char *folder = alternates_folder(&arena, golden);
    bool ok = !file_is_folder(folder) || walk_folder(folder, path_extension(golden), &files, err);
    for (size_t i = 0; i < files.count; i++)
        if (!strchr(files.items[i], '/'))
            strings_add(paths, path_join(&arena, folder, files.items[i]));
    strings_finish(&files);
    arena_finish(&arena);
    return ok;
}

void golden_warn_of_alternates(const char *golden, struct warnings *warnings)
{
    struct strings paths = {0};
    struct error found_again_when_run;
    golden_list_alternates(golden, &paths, &found_again_when_run);
    for (size_t i = 0; i < paths.count; i++)
        warnings_note(warnings, WARNING_WEAK_TEST, IN_FILE(paths.items[i]),
                      "delete it, or accept it again from its own driver's report",
                      "the golden is replaced, and this alternate still lets its old picture pass");
    strings_finish(&paths);
}
