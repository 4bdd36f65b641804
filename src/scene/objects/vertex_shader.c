#include "scene/objects/vertex_shader.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/text.h"
#include "glsl/parse/include.h"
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

static const char *find_in_other_folder(const char *fragment, const char *const words[2], struct inputs *inputs,
                                        struct arena *arena)
{
    const char *folder = replace_word(path_folder(arena, fragment), words[0], words[1], arena);
    const char *stem = path_without_extension(arena, path_name(fragment));
    const char *found = folder ? find_with_stem(path_join(arena, folder, stem), true, inputs, arena) : NULL;
    return found && (!inputs || reach_allows(&inputs->reach, found)) ? found : NULL;
}

const char *vertex_shader_find(const char *fragment, struct inputs *inputs, struct arena *arena)
{
    static const char *const words[][2] = {
        {"fragment", "vertex"}, {"frag", "vert"}, {"frag", "vertex"}, {"fragment", "vert"}, {"fs", "vs"}};
    const char *stem = path_without_extension(arena, fragment), *found = find_with_stem(stem, false, inputs, arena);
    for (size_t i = 0; !found && i < COUNT_OF(words); i++)
        found = find_with_stem(replace_word(stem, words[i][0], words[i][1], arena), true, inputs, arena);
    for (size_t i = 0; !found && i < COUNT_OF(words); i++)
        found = find_in_other_folder(fragment, words[i], inputs, arena);
    return found;
}

static struct glsl_recognition recognise_pair(const char *vertex, const char *fragment, struct inputs *inputs)
{
    const struct glsl_request request = {.shader.stages = {[STAGE_VERTEX] = vertex, [STAGE_FRAGMENT] = fragment},
                                         .mesh_kind = MESH_FULLSCREEN};
    return glsl_recognise(&request, inputs);
}

/* One that only stretches a quad does no harm. Any other may be meant for its own fragment shader alone. */
static bool is_shared(const char *vertex, const char *own_fragment, const char *fragment, struct inputs *inputs)
{
    inputs_note(inputs, vertex);
    if (!file_exists(vertex) || text_equal(vertex, fragment))
        return false;
    struct glsl_recognition pair = recognise_pair(vertex, fragment, inputs);
    return pair.inputs_are_fed && pair.dialect->webgl && (pair.stretches || !file_exists(own_fragment));
}

/* NULL unless there is exactly one. */
static const char *only_vertex_shader(const char *fragment, struct arena *arena)
{
    const char *folder = path_folder(arena, fragment), *found = NULL;
    size_t count = 0;
    DIR *listing = opendir(*folder ? folder : ".");
    for (const struct dirent *entry; listing && count < 2 && (entry = readdir(listing));)
        if (*entry->d_name != '.' && path_has_extension(entry->d_name, ".vert") && !count++)
            found = path_join(arena, folder, entry->d_name);
    if (listing)
        closedir(listing);
    return count == 1 ? found : NULL;
}

/* Listing a folder for each of its shaders would be slow, so that is done only for one with p5.js's usual input. */
static const char *find_shared(const char *fragment, struct inputs *inputs, struct arena *arena)
{
    static const char *const names[][2] = {{"base.vert", "base.frag"},       {"basic.vert", "basic.frag"},
                                           {"default.vert", "default.frag"}, {"shader.vert", "shader.frag"},
                                           {"vertex.vert", "fragment.frag"}, {"vertex.glsl", "fragment.glsl"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = path_beside(arena, fragment, names[i][0]);
        if (is_shared(path, path_beside(arena, fragment, names[i][1]), fragment, inputs))
            return path;
    }
    struct error found_again_when_compiled;
    const struct buffer *text =
        inputs_read_text(inputs, fragment, INCLUDE_MAX_SIZE, NOWHERE, &found_again_when_compiled);
    const char *only = text && strstr(buffer_text(text), "vTexCoord") ? only_vertex_shader(fragment, arena) : NULL;
    return only && is_shared(only, text_format(arena, "%s.frag", path_without_extension(arena, only)), fragment, inputs)
               ? only
               : NULL;
}

const char *vertex_shader_find_hosted(const char *fragment, struct inputs *inputs, struct arena *arena)
{
    const char *own = vertex_shader_find(fragment, inputs, arena);
    if (own)
        return recognise_pair(own, fragment, inputs).inputs_are_fed ? own : NULL;
    return find_shared(fragment, inputs, arena);
}
