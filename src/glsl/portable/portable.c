#include "glsl/portable/portable.h"

#include <string.h>

#include "glsl/parse/branches.h"
#include "glsl/parse/preprocess.h"
#include "glsl/portable/editor.h"

#define HELPERS "shaders/glshot/portable/"

static const struct {
    void (*run)(struct editor *editor);
    const char *helpers;
} ways[] = {
    [WAY_TEXT] = {rules_check},
    [WAY_HALF] = {half_add_sites, HELPERS "half.glsl"},
    [WAY_UNSET] = {unset_add_sites, HELPERS "unset.glsl"},
    [WAY_UNDEFINED] = {undefined_add_sites, HELPERS "undefined.glsl"},
    [WAY_FINITE] = {finite_add_sites, HELPERS "finite.glsl"},
};

static const char *precision_text(void)
{
    return embedded_text("shaders/glshot/precision.glsl");
}

static bool starts_precision(const struct source_line *line)
{
    size_t length = strcspn(precision_text(), "\n");
    return !line->place.file && strlen(line->text) == length && strncmp(line->text, precision_text(), length) == 0;
}

/* Only a driver knows its macros. The code is read as on one that has what the shader requires, and no more than that
 * and what every driver of ES 3 has. */
static void decide_macros(const char *text, struct version version, struct source *out, struct arena *arena)
{
    const char *usual = version.desktop ? "GL_core_profile" : "GL_FRAGMENT_PRECISION_HIGH GL_OES_standard_derivatives";
    struct tokenizer tokenizer = {.at = text};
    struct map seen = {0};
    for (struct token token; (token = token_next(&tokenizer)).kind;) {
        if (!token.in_directive || token_is_any(token, "GL_ES __VERSION__") ||
            !(text_starts_with(token.text, "GL_") || text_starts_with(token.text, "__") ||
              token_is(token, "HW_PERFORMANCE")))
            continue;
        struct tokenizer rest = tokenizer;
        bool has = token_is_any(token, usual) || (token_take(&rest, ":") && token_take(&rest, "require"));
        void **slot = map_slot(&seen, token.text, token.length);
        if (has || !*slot)
            source_add_text(out, arena, text_format(arena, has ? "#define %.*s 1" : "#undef %.*s", SPELT(&token)));
        *slot = &seen;
    }
    map_finish(&seen, NULL);
}

/* Leaves precision.glsl out, since that hides what the shader asks for. Returns the line at which it was. */
static size_t copy_source(struct editor *editor, const struct source *source)
{
    struct arena *arena = &editor->tree.arena;
    struct source *out = &editor->source;
    source_copy_lines(out, source, 0, 1);
    decide_macros(source_join(source, arena), editor->tree.version, out, arena);
    size_t first = 1;
    while (first < source->count && !starts_precision(&source->lines[first]))
        first++;
    source_copy_lines(out, source, 1, first);
    size_t place = out->count, end = first + 1;
    for (const char *c = precision_text(); *c; c++)
        end += *c == '\n';
    source_copy_lines(out, source, end, source->count);
    return place;
}

static bool read_stage(struct editor *editor)
{
    struct tree *tree = &editor->tree;
    const char *text = source_join(&editor->source, &tree->arena);
    const char *certain = branches_keep(text, BRANCHES_CERTAIN, &tree->arena), *problem = NULL;
    editor->live = branches_keep(text, BRANCHES_POSSIBLE, &tree->arena);
    struct preprocessed code = preprocess(text, &tree->arena);
    size_t line = 0;
    if (!text_equal(certain, editor->live)) {
        for (size_t i = 0; certain[i] == editor->live[i]; i++)
            line += certain[i] == '\n';
        problem = "this condition";
    } else if (!code.exact) {
        problem = "macros of this size";
    } else if (!tree_read(tree, code.text)) {
        line = tree->unread->line;
        problem = "this code";
    }
    if (problem)
        editor->desc->portable->unread = editor_note(editor, line, problem, NULL);
    editor->edits = arena_zeroed(&tree->arena, tree->tokens.count, sizeof *editor->edits);
    return !problem;
}

/* ES 1.00 cannot continue a line with a backslash. */
static void add_helpers(const char *path, struct source *out, struct arena *arena)
{
    char *text = arena_strdup(arena, embedded_text(path));
    for (char *backslash = text; (backslash = strstr(backslash, "\\\n"));)
        backslash[0] = backslash[1] = ' ';
    source_add_text(out, arena, text);
}

/* The code is written with its macros expanded, so of the directives only #extension is left. */
static void write_stage(struct editor *editor, size_t precision_line, const char *helpers, struct source *source)
{
    struct arena *arena = editor->desc->arena;
    struct source out = {0};
    const struct token *token = editor->tree.tokens.items;
    char *live = arena_strdup(&editor->tree.arena, editor->live);
    for (size_t i = 0; i < editor->source.count; i++) {
        if (i == precision_line) {
            source_add_text(&out, arena, precision_text());
            add_helpers(HELPERS "sites.glsl", &out, arena);
            add_helpers(helpers, &out, arena);
        }
        struct buffer text = {0};
        const char *line = strsep(&live, "\n");
        if (line && (i == 0 || token_directive(line, "extension")))
            buffer_puts(&text, line);
        for (; token->kind && token->line <= i; token++)
            editor_append(editor, token, &text);
        if (text.size)
            source_add_line(&out, arena_adopt(arena, buffer_take(&text)), editor->source.lines[i].place);
    }
    source_add_text(&out, arena, buffer_text(&editor->ending));
    source_take_lines(source, &out);
}

void portable_rewrite(const struct portable_desc *desc, struct source *source)
{
    const struct glsl_request *request = desc->request;
    const struct dialect *dialect = desc->dialect;
    bool own = desc->own;
    if (dialect->library || (own && request->way == WAY_TEXT))
        return;
    struct version version = version_parse(desc->version.text);
    struct editor editor = {desc, .tree = {version,
                                           version.desktop || own || dialect->declared || dialect->before[desc->stage],
                                           desc->stage == STAGE_VERTEX, desc->stage == STAGE_FRAGMENT}};
    size_t precision_line = copy_source(&editor, source), sites = desc->portable->sites.count;
    if (read_stage(&editor))
        ways[request->way].run(&editor);
    if (desc->portable->sites.count > sites)
        write_stage(&editor, precision_line, ways[request->way].helpers, source);
    source_finish(&editor.source);
    buffer_finish(&editor.ending);
    arena_finish(&editor.tree.arena);
}
