/* Starts variables, outputs and missing results from rubbish, in place of zero. */
#include "glsl/portable/editor.h"

static bool is_basic(struct type type)
{
    return !type.dimensions && type.base && type.base < BASE_OPAQUE;
}

static const char *rubbish(struct editor *editor, const struct token *type, const char *site)
{
    return EDITOR_FORMAT(editor, "%.*s(glshot_rubbish(%s))", SPELT(type), site);
}

/* Appends statements. `left` bounds their number, which structs within structs can double at each level. */
static void fill(struct editor *editor, const char *name, struct type type, const char *site, int *left,
                 struct buffer *out)
{
    int number = --*left;
    if (number < 0)
        return;
    if (is_basic(type)) {
        buffer_printf(out, " %s = %s;", name, rubbish(editor, type.name, site));
    } else if (type.dimensions == 1 && type.size.first) {
        const char *index = EDITOR_FORMAT(editor, "glshot_i%d", number);
        buffer_printf(out, " for (int %s = 0; %s < int(%s); %s++) {", index, index, editor_spell(editor, type.size),
                      index);
        type.dimensions = 0;
        fill(editor, EDITOR_FORMAT(editor, "%s[%s]", name, index), type, site, left, out);
        buffer_puts(out, " }");
    } else if (!type.dimensions) {
        for (const struct variable *member = type.members; member && *left > 0; member = member->next)
            fill(editor, EDITOR_FORMAT(editor, "%s.%.*s", name, SPELT(member->name)), member->type, site, left, out);
    }
}

static const char *site_of(struct editor *editor, const struct token *name, enum storage storage)
{
    static const char hint[] = "give all of it a value on every path; only WebGL promises zeros";
    return editor_site(editor, name,
                       storage == STORAGE_OUTPUT
                           ? EDITOR_FORMAT(editor, "the output `%.*s` is not always set in full", SPELT(name))
                       : storage == STORAGE_PARAMETER
                           ? EDITOR_FORMAT(editor, "the `out` parameter `%.*s` is used before it is set", SPELT(name))
                           : EDITOR_FORMAT(editor, "`%.*s` is used before it is set", SPELT(name)),
                       hint);
}

/* In the other stages, outputs are shared, or are set again for each vertex. */
static bool starts_unset(const struct editor *editor, const struct variable *variable)
{
    enum shader_stage stage = editor->desc->stage;
    if (variable->initialiser || variable->in_block || variable->name->kind != TOKEN_WORD ||
        !editor_is_written(editor, variable->name) || text_starts_with(variable->name->text, "gl_"))
        return false;
    if (variable->storage == STORAGE_OUTPUT)
        return stage != STAGE_TESS_CONTROL && stage != STAGE_GEOMETRY;
    if (variable->storage == STORAGE_PARAMETER)
        return !variable->copied_in && variable->start;
    return variable->used && (variable->storage == STORAGE_GLOBAL ||
                              (variable->storage == STORAGE_LOCAL && (variable->start || is_basic(variable->type))));
}

static void start_variable(struct editor *editor, const struct variable *variable, struct buffer *globals)
{
    enum { MOST_STATEMENTS = 256 };
    const char *site = site_of(editor, variable->name, variable->storage);
    if (variable->storage == STORAGE_LOCAL && is_basic(variable->type)) {
        editor_after(editor, variable->end, EDITOR_FORMAT(editor, " = %s", rubbish(editor, variable->type.name, site)));
        return;
    }
    struct buffer statements = {0};
    fill(editor, EDITOR_FORMAT(editor, "%.*s", SPELT(variable->name)), variable->type, site, &(int){MOST_STATEMENTS},
         variable->start ? &statements : globals);
    if (variable->start)
        editor_after(editor, variable->start, arena_adopt(&editor->tree.arena, buffer_take(&statements)));
}

/* NULL if no expression names it. */
static const struct token *find_use(const struct editor *editor, const char *name)
{
    for (size_t i = 0; i < editor->tree.expressions.count; i++)
        if (token_is(*editor->tree.expressions.items[i]->token, name))
            return editor->tree.expressions.items[i]->token;
    return NULL;
}

static void start_built_in_outputs(struct editor *editor, const struct function *main, struct buffer *globals)
{
    static const char *const outputs[][3] = {{"gl_FragColor", "", "vec4"},
                                             {"gl_FragData", "[0]", "vec4"},
                                             {"gl_FragDepth", "", "float"},
                                             {"gl_Position", "", "vec4"}};
    for (size_t i = 0; (editor->tree.vertex || editor->tree.fragment) && i < COUNT_OF(outputs); i++) {
        const struct token *use = find_use(editor, outputs[i][0]), type = token_first(outputs[i][2]);
        if (use && editor_is_written(editor, use))
            buffer_printf(globals, " %s%s = %s;", outputs[i][0], outputs[i][1],
                          rubbish(editor, &type, site_of(editor, use, STORAGE_OUTPUT)));
    }
    if (editor->tree.vertex && !editor->tree.version.desktop && editor_is_written(editor, main->name))
        buffer_printf(globals, " gl_PointSize = 1.0 + abs(glshot_rubbish(%s));",
                      editor_site(editor, main->name, "points are drawn, and `gl_PointSize` is not always set",
                                  "set it in the vertex shader; ES has no default"));
}

/* No host makes up for this. */
static void end_function(struct editor *editor, const struct function *function)
{
    if (function->ends_in_return || !is_basic(function->type) || !editor_is_written(editor, function->name))
        return;
    const char *site =
        editor_site(editor, function->name,
                    EDITOR_FORMAT(editor, "`%.*s` can end without returning a value", SPELT(function->name)),
                    "return one on every path");
    editor_before(editor, function->body.last,
                  EDITOR_FORMAT(editor, "return %s; ", rubbish(editor, function->type.name, site)));
}

void unset_add_sites(struct editor *editor)
{
    const struct tree *tree = &editor->tree;
    const struct function *main = NULL;
    for (size_t i = 0; i < tree->functions.count; i++) {
        const struct function *function = tree->functions.items[i];
        if (function->body.first)
            end_function(editor, function);
        main = function->body.first && token_is(*function->name, "main") ? function : main;
    }
    if (!main || editor->desc->dialect->webgl)
        return;
    /* Globals may be declared after main, so a function at the end sets them. */
    editor_after(editor, main->body.first, " glshot_startUnset();");
    buffer_puts(&editor->ending, "void glshot_startUnset() {");
    for (size_t i = 0; i < tree->variables.count; i++)
        if (starts_unset(editor, tree->variables.items[i]))
            start_variable(editor, tree->variables.items[i], &editor->ending);
    start_built_in_outputs(editor, main, &editor->ending);
    buffer_puts(&editor->ending, " }");
}
