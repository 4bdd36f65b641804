/* What glshot and Mesa let pass in a stage's text, and a plain driver of ES 3.0 does not. */
#include <math.h>
#include <string.h>

#include "glsl/portable/editor.h"

static void add(struct editor *editor, struct portable_notes *notes, size_t line, const char *message, const char *hint)
{
    const struct portable_desc *desc = editor->desc;
    struct portable_note note = editor_note(editor, line, message, hint);
    if (!note.place.file)
        note = (struct portable_note){IN_FILE(desc->request->shader.stages[desc->stage]), NULL, note.message, hint};
    *ARENA_PUSH(desc->arena, *notes) = note;
}

static void refuse(struct editor *editor, const struct token *token, const char *message, const char *hint)
{
    if (editor_is_written(editor, token))
        add(editor, &editor->desc->portable->invalid, token->line, message, hint);
}

/* NULL if the file's own lines have none of the words. */
static const struct token *find_word(const struct editor *editor, const char *words)
{
    for (const struct token *token = editor->tree.tokens.items; token->kind; token++)
        if (token_is_any(*token, words) && editor_is_written(editor, token))
            return token;
    return NULL;
}

/* A shader with no #version is desktop GLSL by a guess, or because ES refused it; the driver says why it did. */
static void check_desktop(struct editor *editor)
{
    const struct portable_desc *desc = editor->desc;
    const char *hosted = desc->dialect->version;
    if ((hosted ? version_parse(hosted).desktop : desc->dialect->exclusive && !desc->dialect->webgl) ||
        desc->request->shader.version)
        return;
    const struct token *word =
        find_word(editor, "gl_Vertex gl_TexCoord gl_Color gl_MultiTexCoord0 ftransform sampler1D sampler2DRect");
    if (desc->version.place.file)
        add(editor, &desc->portable->invalid, 0, "this is desktop GLSL, which OpenGL ES does not compile",
            "write `#version 300 es`; --glsl 300es tries the shader as that");
    else if (word)
        refuse(editor, word, EDITOR_FORMAT(editor, "only desktop GLSL has `%.*s`", SPELT(word)),
               "use attributes, varyings and sampler2D of your own");
    else if (editor->tree.fragment && !desc->request->fallbacks &&
             !outline_has(desc->outline, "precision", WORD_ANYWHERE))
        add(editor, &desc->portable->invalid, 0, "floats have no precision, so only desktop GLSL compiles this",
            "start it with `precision highp float;`, between `#ifdef GL_ES` and `#endif`");
}

static bool is_tested(const struct editor *editor, struct token name)
{
    for (size_t i = 0; i < editor->source.count; i++) {
        const struct source_line *line = &editor->source.lines[i];
        if (line->place.file && (token_opens_branch(line->text) || token_directive(line->text, "elif")) &&
            memmem(line->text, strlen(line->text), name.text, name.length))
            return true;
    }
    return false;
}

/* Returns whether it is the one for derivatives. `first` is the first token of the files' own code, or NULL. */
static bool check_extension(struct editor *editor, struct tokenizer rest, const struct token *first)
{
    /* ES 3.0 has all that these add. */
    static const char core[] = "all GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth "
                               "GL_EXT_draw_buffers GL_OES_texture_3D GL_EXT_shadow_samplers";
    struct portable_facts *facts = editor->desc->portable;
    struct token name = token_next(&rest);
    struct place place = editor->source.lines[name.line].place,
                 code = first ? editor->source.lines[first->line].place : NOWHERE;
    if (!place.file || !token_take(&rest, ":"))
        return false;
    if (!editor->desc->dialect->webgl && code.file && text_equal(code.file, place.file) && code.line < place.line)
        add(editor, &facts->invalid, name.line, "in ES, #extension must come before all code", "move it up");
    if (!token_is_any(name, core) && !text_starts_with(name.text, "GL_GOOGLE_") && !token_take(&rest, "disable") &&
        (token_take(&rest, "require") || !is_tested(editor, name)))
        add(editor, &facts->needs, name.line, EDITOR_FORMAT(editor, "not every device has %.*s", SPELT(&name)),
            "use it only under an #ifdef of its name, and do without it otherwise");
    return token_is_any(name, "GL_OES_standard_derivatives");
}

static void check_extensions(struct editor *editor)
{
    const struct token *first = editor->tree.tokens.items;
    while (first->kind && !editor_is_written(editor, first))
        first++;
    struct tokenizer tokenizer = {.at = editor->live};
    bool derivatives = editor->tree.version.number > 100 || editor->tree.default_precision_high;
    for (struct token token; (token = token_next(&tokenizer)).kind;)
        if (token.kind == TOKEN_DIRECTIVE && token_take(&tokenizer, "extension"))
            derivatives |= check_extension(editor, tokenizer, first->kind ? first : NULL);
    /* A shader that tests for it leaves the directive to its host. */
    if (derivatives || is_tested(editor, token_first("GL_OES_standard_derivatives")))
        return;
    for (size_t i = 0; i < editor->tree.expressions.count; i++) {
        const struct expression *call = editor->tree.expressions.items[i];
        if (call->kind == EXPRESSION_BUILT_IN && token_is_any(*call->token, "dFdx dFdy fwidth")) {
            refuse(editor, call->token,
                   EDITOR_FORMAT(editor, "ES 1.00 has `%.*s` only by an extension", SPELT(call->token)),
                   "add `#extension GL_OES_standard_derivatives : enable` at the top");
            return;
        }
    }
}

/* Appendix A of ES 1.00, which WebGL enforces. */
static void check_minimal_forms(struct editor *editor)
{
    const struct tree *tree = &editor->tree;
    for (size_t i = 0; i < tree->loops.count; i++)
        if (!tree->loops.items[i].counted)
            refuse(editor, tree->loops.items[i].keyword,
                   "in ES 1.00, WebGL takes only `for` loops that count from one constant to another",
                   "count to a constant, and leave early with `break`; or write `#version 300 es`");
    for (size_t i = 0; i < tree->expressions.count; i++) {
        const struct expression *element = tree->expressions.items[i];
        if (element->kind != EXPRESSION_INDEX || element->operands->next->loop_constant ||
            (tree->vertex && element->variable && element->variable->storage == STORAGE_UNIFORM &&
             element->type.base != BASE_OPAQUE))
            continue;
        refuse(editor, element->token, "in ES 1.00, WebGL takes only constants and loop counters in this index",
               "loop over the elements, and pick the one; or write `#version 300 es`");
    }
}

static void note_uniform(struct editor *editor, const struct variable *uniform)
{
    static const char *const names[] = {"", "lowp", "mediump", "highp"};
    struct portable_facts *facts = editor->desc->portable;
    const char *name = EDITOR_FORMAT(editor, "%.*s", SPELT(uniform->name));
    int precision = (int)uniform->type.precision;
    for (size_t i = 0; !editor->tree.version.desktop && i < facts->uniforms.count; i++) {
        const struct portable_uniform *other = &facts->uniforms.items[i];
        if (other->precision != precision && text_equal(other->declaration.message, name))
            refuse(editor, uniform->name,
                   EDITOR_FORMAT(editor, "`%s` is %s here and %s in an earlier stage, so ES does not link them", name,
                                 names[precision], names[other->precision]),
                   "give it the same precision qualifier in both");
    }
    *ARENA_PUSH(editor->desc->arena, facts->uniforms) =
        (struct portable_uniform){editor_note(editor, uniform->name->line, name, NULL), editor->desc->stage, precision};
}

/* How much of a vector of four it takes at least. Arrays of an unknown length count as one. */
static double vectors_in(struct type type)
{
    const char *name = type.name->text, *end = name + type.name->length;
    double elements = type.dimensions && type.length >= 1 ? type.length : 1;
    int rows = end[-1] >= '2' && end[-1] <= '4' ? end[-1] - '0' : 1;
    int columns = type.base == BASE_FLOAT && text_starts_with(name, "mat") ? name[3] - '0' : 1;
    return elements * (type.base == BASE_STRUCT ? 0 : columns * rows / 4.0);
}

static void check_variables(struct editor *editor)
{
    enum { MOST_VARYINGS = 15, MOST_UNIFORMS = 4096 };
    const struct tree *tree = &editor->tree;
    struct portable_facts *facts = editor->desc->portable;
    double varyings = 0;
    for (size_t i = 0; i < tree->variables.count; i++) {
        const struct variable *variable = tree->variables.items[i];
        if (variable->storage == STORAGE_UNIFORM && variable->used && !variable->in_block &&
            facts->uniforms.count < MOST_UNIFORMS)
            note_uniform(editor, variable);
        if (tree->version.desktop)
            continue;
        if (variable->storage == STORAGE_GLOBAL && variable->initialiser && !variable->initialiser->constant &&
            !editor->desc->dialect->webgl)
            refuse(
                editor, variable->name,
                EDITOR_FORMAT(editor, "in ES, the global `%.*s` may start only from a constant", SPELT(variable->name)),
                "set it at the start of main, or declare what it starts from const");
        if (!tree->fragment || variable->storage != STORAGE_INPUT || !variable->used || varyings > MOST_VARYINGS)
            continue;
        varyings += vectors_in(variable->type);
        if (varyings > MOST_VARYINGS)
            add(editor, &facts->needs, variable->name->line,
                EDITOR_FORMAT(editor, "with `%.*s`, the inputs take more than the %d vectors that ES 3.0 guarantees",
                              SPELT(variable->name), MOST_VARYINGS),
                "work some of them out in the fragment shader");
    }
}

void rules_check(struct editor *editor)
{
    const struct tree *tree = &editor->tree;
    const struct portable_desc *desc = editor->desc;
    check_variables(editor);
    if (tree->version.desktop) {
        check_desktop(editor);
        return;
    }
    if (tree->version.number > 300 && !desc->request->shader.version)
        add(editor, &desc->portable->needs, 0,
            EDITOR_FORMAT(editor, "this needs OpenGL ES 3.%ld, which WebGL and iOS lack",
                          tree->version.number / 10 % 10),
            "if it uses nothing of that version, write `#version 300 es`");
    if (tree->lacks_precision)
        refuse(editor, tree->lacks_precision,
               EDITOR_FORMAT(editor, "in ES, `%.*s` has no default precision here", SPELT(tree->lacks_precision)),
               type_base_of(*tree->lacks_precision) == BASE_FLOAT ? "put `precision highp float;` before it"
                                                                  : "put `highp` before it");
    check_extensions(editor);
    if (tree->version.number == 100 && (desc->dialect->webgl || !tree->default_precision_high))
        check_minimal_forms(editor);
}
