#include "glsl/parse/include.h"

#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"
#include "glsl/parse/token.h"

struct file {
    const char *path;
    char **lines;
    size_t line_count, id;
    bool once;    /* it has #pragma once */
    bool guarded; /* one #ifndef, with its #define, encloses it */
    int open;     /* how many times it is being expanded */
    int seen_at;  /* the depth of the still open branch in which it was expanded, or -1 */
};

struct expander {
    const struct include_request *request;
    struct arena *arena;
    struct source *source;
    struct error *err;
    struct reach reach; /* of the files that the expansion starts from */
    struct map by_identity;
    struct map by_directive; /* so that one which is expanded many times looks for its file once */
    struct file **files;
    size_t file_count, size;
    int nesting;     /* of files */
    int branches;    /* open conditionals, without guards */
    int all_open;    /* and with them */
    bool extensions; /* an #extension has come since all conditionals were last closed */
};

static bool switches_branch(const char *line)
{
    return token_directive(line, "else") || token_directive(line, "elif");
}

static bool is_pragma_once(const char *line)
{
    const char *pragma = token_directive(line, "pragma");
    return pragma && token_is(token_first(pragma), "once");
}

static bool has_guard(const struct file *file)
{
    const char *guard = NULL;
    int seen = 0, depth = 0;
    for (size_t i = 0; i < file->line_count; i++) {
        const char *line = file->lines[i];
        if (!token_first(line).kind || is_pragma_once(line))
            continue;
        if (seen == 0 && !(guard = token_directive(line, "ifndef")))
            return false;
        const char *defined = token_directive(line, "define");
        if (seen == 1 && (!defined || !token_equal(token_first(defined), token_first(guard))))
            return false;
        if ((seen++ > 0 && depth == 0) || (depth == 1 && switches_branch(line)))
            return false;
        depth += token_opens_branch(line) - (token_directive(line, "endif") != NULL);
    }
    return seen > 2 && depth == 0;
}

/* three.js keeps each chunk as a module that exports one template string. All else is blanked. */
#define CHUNK_EXTENSION ".glsl.js"

static void keep_template(char *text)
{
    bool inside = false;
    for (char *c = text; *c; c++) {
        inside ^= *c == '`';
        if (*c == '`' || (!inside && *c != '\n'))
            *c = ' ';
    }
}

static struct file *load_file(struct expander *expander, const char *path, struct place named_at)
{
    struct arena *arena = expander->arena;
    const char *identity = embedded_find(path) ? NULL : arena_adopt(arena, realpath(path, NULL));
    identity = identity ? identity : path_normalise(arena, path);
    void **slot = map_slot(&expander->by_identity, identity, strlen(identity));
    if (*slot)
        return *slot;
    const struct buffer *text =
        inputs_read_text(expander->request->inputs, path, INCLUDE_MAX_SIZE, named_at, expander->err);
    if (!text)
        return NULL;
    struct file *file = arena_zeroed(arena, 1, sizeof *file);
    *file = (struct file){.path = arena_strdup(arena, path), .id = expander->file_count, .seen_at = -1};
    char *rest = source_clean(arena, buffer_text(text));
    if (text_ends_with(path, CHUNK_EXTENSION))
        keep_template(rest);
    for (char *line; (line = strsep(&rest, "\n"));) {
        *ARRAY_PUSH(file->lines, file->line_count) = line;
        file->once |= is_pragma_once(line);
    }
    arena_adopt(arena, file->lines);
    file->guarded = has_guard(file);
    POINTER_PUSH(expander->files, expander->file_count) = file;
    return *slot = file;
}

/* Outside any conditional the error stands. Inside one, the driver decides. */
static bool fail_if_reached(struct expander *expander, struct place place)
{
    enum { MOST_DEFERRED = 1000 };
    struct source *source = expander->source;
    if (expander->request->lenient)
        return true;
    if (expander->branches == 0 || source->deferred_count == MOST_DEFERRED)
        return false;
    source_add_line(source, text_format(expander->arena, "#error " INCLUDE_DEFERRED "%zu", source->deferred_count),
                    place);
    *ARRAY_PUSH(source->deferred, source->deferred_count) = *expander->err;
    *expander->err = (struct error){0};
    return true;
}

static bool take_include(struct expander *expander, const char *path)
{
    struct inputs *inputs = expander->request->inputs;
    bool found = file_exists(path) && !file_is_folder(path);
    if (found && !inputs_digest(inputs, path) && reach_allows(&expander->reach, path))
        inputs_permit(inputs, path);
    if (!found && !expander->request->lenient)
        inputs_note(inputs, path);
    return found;
}

/* The folder may be any from node_modules down to that of the chunks. */
static const char *find_chunk(struct expander *expander, const char *folder, const char *name)
{
    for (const char *rest = "three/src/renderers/shaders/ShaderChunk/"; rest; rest = strchr(rest, '/')) {
        rest += *rest == '/';
        const char *path =
            path_join(expander->arena, folder, text_format(expander->arena, "%s%s" CHUNK_EXTENSION, rest, name));
        if (take_include(expander, path))
            return path;
    }
    return NULL;
}

static const char *find_include(struct expander *expander, const char *name, struct place place)
{
    const struct glsl_names *folders = &expander->request->folders;
    const char *hosted = text_format(expander->arena, GLSL_OWN_SHADERS "hosts/include/%s", name);
    hosted = embedded_find(hosted) ? hosted : NULL;
    bool is_chunk = !strpbrk(name, "./");
    if (hosted && !is_chunk) /* the host's own copy would need its back end */
        return hosted;
    struct error missing;
    error_at(&missing, place, "cannot find the included file `%s`", name);
    for (size_t i = 0; i <= folders->count; i++) {
        const char *path = i == 0 ? path_beside(expander->arena, place.file, name)
                                  : path_join(expander->arena, folders->items[i - 1].name, name);
        if (take_include(expander, path))
            return path;
        error_add_detail(&missing, "looked for %s", path);
        path = is_chunk && i ? find_chunk(expander, folders->items[i - 1].name, name) : NULL;
        if (path)
            return path;
    }
    if (hosted)
        return hosted;
    error_hint(&missing, "add its folder with -I DIR, or with `include` in the scene%s",
               is_chunk ? "; for a chunk of three.js, give -I node_modules/three" : "");
    *expander->err = missing;
    return NULL;
}

static bool expand_file(struct expander *expander, struct file *file);

static bool expand_include(struct expander *expander, const char *argument, struct place place)
{
    const char *end = *argument == '"' || *argument == '<' ? strchr(argument + 1, *argument == '<' ? '>' : '"') : NULL;
    if (!end) {
        error_at(expander->err, place, "#include needs a file name in \"quotes\" or <brackets>");
        return fail_if_reached(expander, place);
    }
    void **known = map_slot(&expander->by_directive, &argument, sizeof argument);
    if (!*known) {
        char *name = arena_strndup(expander->arena, argument + 1, (size_t)(end - argument - 1));
        for (char *c = name; (c = strchr(c, '\\'));)
            *c = '/';
        const char *path = find_include(expander, name, place);
        *known = path ? load_file(expander, path, place) : NULL;
    }
    struct file *file = *known;
    if (!file)
        return fail_if_reached(expander, place);
    if ((file->once || file->guarded) && file->seen_at >= 0)
        return true;
    /* A conditional may be what ends the cycle, so under one the file gets a second turn. */
    if (file->open > (expander->branches > 0)) {
        error_at(expander->err, place, "#include cycle: %s is already being included", file->path);
        error_hint(expander->err, "remove this #include, or put `#pragma once` at the top of that file");
        return fail_if_reached(expander, place);
    }
    if (expander->nesting > INCLUDE_MAX_DEPTH)
        return error_at(expander->err, place, "#include nests deeper than the limit of %d", INCLUDE_MAX_DEPTH);
    return expand_file(expander, file);
}

/* Follows conditionals. `own` counts those open in the current file, of which a guard is the first. */
static void track_branches(struct expander *expander, const struct file *file, const char *line, int *own)
{
    bool opens = token_opens_branch(line), closes = token_directive(line, "endif") && *own > 0;
    bool is_guard = file->guarded && *own == (opens ? 0 : 1);
    if (!is_guard && (closes || switches_branch(line)))
        for (size_t i = 0; i < expander->file_count; i++)
            if (expander->files[i]->seen_at >= expander->branches)
                expander->files[i]->seen_at = -1;
    *own += opens - closes;
    expander->all_open += opens - closes;
    expander->branches += is_guard ? 0 : opens - closes;
}

static void emit(struct expander *expander, const char *line, struct place place)
{
    struct source *source = expander->source;
    source_add_line(source, line, place);
    if (expander->extensions && expander->all_open == 0) {
        source->preamble = source->count;
        expander->extensions = false;
    }
}

static bool expand_line(struct expander *expander, const char *line, struct place place)
{
    if (token_first(line).kind != TOKEN_DIRECTIVE) {
        emit(expander, line, place);
        return true;
    }
    const char *argument = token_directive(line, "include");
    if (argument)
        return expand_include(expander, argument, place);
    if (token_directive(line, "version")) {
        if (!expander->source->version.text)
            expander->source->version = (struct source_line){token_first(line).text, place};
        return true;
    }
    /* The driver needs to know nothing of includes, and #line would spoil the way back from its line numbers. */
    const char *extension = token_directive(line, "extension");
    if (is_pragma_once(line) || token_directive(line, "line") ||
        (extension && (strstr(extension, "_include") || strstr(extension, "_line_directive"))))
        return true;
    expander->extensions |= extension != NULL;
    emit(expander, line, place);
    return true;
}

static bool expand_file(struct expander *expander, struct file *file)
{
    /* It may also have been included under another branch, which only the driver can tell. */
    if (file->once) {
        expander->all_open++;
        source_add_text(
            expander->source, expander->arena,
            text_format(expander->arena, "#ifndef GLSHOT_ONCE_%zu\n#define GLSHOT_ONCE_%zu", file->id, file->id));
    }
    file->seen_at = expander->branches;
    file->open++;
    expander->nesting++;
    int own = 0;
    for (size_t i = 0; i < file->line_count; i++) {
        struct place place = {file->path, (int)i + 1, 0};
        expander->size += strlen(file->lines[i]) + (i + 1 < file->line_count);
        if (expander->size > INCLUDE_MAX_SIZE || expander->source->count > INCLUDE_MAX_LINES)
            return error_at(expander->err, place,
                            "with its includes, the shader is past the limit of %zu MiB or %d lines",
                            INCLUDE_MAX_SIZE / MEBIBYTE, INCLUDE_MAX_LINES);
        track_branches(expander, file, file->lines[i], &own);
        if (!expand_line(expander, file->lines[i], place))
            return false;
    }
    file->open--;
    expander->nesting--;
    if (file->once) {
        expander->all_open--;
        emit(expander, "#endif", NOWHERE);
    }
    return true;
}

bool include_expand(const struct include_request *request, struct source *source, struct error *err)
{
    struct expander expander = {.request = request,
                                .arena = request->arena,
                                .source = source,
                                .err = err,
                                .reach.options = request->inputs->reach.options};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(request->paths); i++) {
        if (!request->paths[i])
            continue;
        struct file *file = load_file(&expander, request->paths[i], request->place);
        if (file)
            reach_add_scene(&expander.reach, request->paths[i]);
        ok = file && expand_file(&expander, file);
    }
    reach_finish(&expander.reach);
    map_finish(&expander.by_identity, NULL);
    map_finish(&expander.by_directive, NULL);
    free(expander.files);
    return ok;
}
