#include "scene/objects/vertex_shader.h"

#include <ctype.h>
#include <string.h>

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/text.h"
#include "glsl/recognise.h"

/* The stem with the last `old` in its name replaced, in the same letter case. NULL if it has none. */
static const char *replace_word(const char *stem, const char *old, const char *word, struct arena *arena)
{
    const char *found = NULL;
    for (const char *at = path_name(stem); (at = strcasestr(at, old)); at++)
        found = islower((unsigned char)at[strlen(old)]) && strncmp(at + strlen(old), "shader", 6) != 0 ? found : at;
    if (!found)
        return NULL;
    char *cased = arena_strdup(arena, word);
    for (size_t i = 0; cased[i]; i++)
        cased[i] = (char)(isupper((unsigned char)found[i > 0]) ? toupper(cased[i]) : cased[i]);
    return text_format(arena, "%.*s%s%s", (int)(found - stem), stem, cased, found + strlen(old));
}

static const char *find_with_stem(const char *stem, bool renamed, struct inputs *inputs, struct arena *arena)
{
    static const char *const extensions[] = {".vert", ".VERT", ".vs", ".VS", ".vp", ".VP", ".glsl"};
    for (size_t i = 0; stem && i < COUNT_OF(extensions) - !renamed; i++) {
        const char *path = text_format(arena, "%s%s", stem, extensions[i]);
        if (file_exists(path))
            return path;
        if (inputs)
            inputs_note(inputs, path);
    }
    return NULL;
}

const char *vertex_shader_find(const char *fragment, struct inputs *inputs, struct arena *arena)
{
    static const char *const words[][2] = {
        {"fragment", "vertex"}, {"frag", "vert"}, {"frag", "vertex"}, {"fragment", "vert"}, {"fs", "vs"}};
    const char *stem = path_without_extension(arena, fragment), *found = find_with_stem(stem, false, inputs, arena);
    for (size_t i = 0; !found && i < COUNT_OF(words); i++)
        found = find_with_stem(replace_word(stem, words[i][0], words[i][1], arena), true, inputs, arena);
    return found;
}

const char *vertex_shader_find_shared(const char *fragment, struct inputs *inputs, struct arena *arena)
{
    static const char *const names[] = {"base.vert",   "basic.vert",  "default.vert",
                                        "shader.vert", "vertex.vert", "vertex.glsl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = path_beside(arena, fragment, names[i]);
        if (!file_exists(path)) {
            inputs_note(inputs, path);
            continue;
        }
        const struct glsl_request request = {.shader.stages = {[STAGE_VERTEX] = path, [STAGE_FRAGMENT] = fragment}};
        struct glsl_recognition pair = glsl_recognise(&request, inputs);
        if (pair.inputs_are_fed && pair.dialect->webgl && !text_equal(path, fragment))
            return path;
    }
    return NULL;
}
