#include "glsl/webgl/webgl.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "glsl/parse/branches.h"
#include "glsl/parse/include.h"
#include "glsl/webgl/scanner.h"
#include "glsl/webgl/spelling.h"

struct editor {
    const char *text; /* that the scanners' tokens point into */
    struct version version;
    struct arena arena;
    struct source_edit *edits, *main_edits; /* the second are made only if a global's initialiser has moved */
    size_t edit_count, main_edit_count, added;
    struct buffer starts; /* the lines that call each moved initialiser */
    size_t start_count;
};

/* What has just been read of a function, before its body. */
struct header {
    struct token type, name, end;
    const char *opening;
};

static struct editor *editor_of(const struct scanner *scanner)
{
    return scanner->symbols->user;
}

static struct source_edit edit_at(const struct editor *editor, const char *at, const char *text, enum edit_kind kind)
{
    return (struct source_edit){(size_t)(at - editor->text), text, kind};
}

static void add_edit(struct editor *editor, struct source_edit edit)
{
    editor->added += strlen(edit.text);
    if (*edit.text && editor->added <= INCLUDE_MAX_SIZE)
        *ARRAY_PUSH(editor->edits, editor->edit_count) = edit;
}

static void insert_after(struct editor *editor, struct token token, const char *text)
{
    add_edit(editor, edit_at(editor, token.text + token.length, text, EDIT_INSERT));
}

static void append_zeroing(const struct scanner *scanner, const struct zero_variable *variable, struct buffer *out)
{
    if (!token_equal(variable->name, variable->type) && !scanner_find(scanner, variable->name)->macro &&
        out->size < MEBIBYTE)
        zero_append(out, variable, editor_of(scanner)->version.number >= 120);
}

/* From after the opening parenthesis to the closing one. Gives the statements that zero the `out` parameters. */
static const char *read_parameters(struct scanner *scanner)
{
    struct buffer opening = {0};
    for (size_t open = 0; scanner->token.kind && (open || !token_is(scanner->token, ")"));) {
        if (!token_is(scanner->previous, "out") || token_is(scanner->before_previous, "in") ||
            !scanner_is_type(scanner, scanner->token)) {
            open = open + token_is(scanner->token, "(") - token_is(scanner->token, ")");
            scanner_advance(scanner);
            continue;
        }
        struct zero_variable parameter = scanner_read_type(scanner);
        if (scanner->token.kind == TOKEN_WORD) {
            parameter = scanner_read_name(scanner, parameter);
            append_zeroing(scanner, &parameter, &opening);
        }
    }
    return arena_adopt(&editor_of(scanner)->arena, buffer_take(&opening));
}

static struct header read_header(struct scanner *scanner, struct token type, struct token name)
{
    size_t directives = scanner->directives;
    scanner_define(scanner, name)->varies = true;
    struct header header = {type, name, .opening = read_parameters(scanner)};
    header.end = scanner->token;
    scanner_advance(scanner);
    header.opening = directives == scanner->directives ? header.opening : "";
    return header;
}

/* Stops at the comma or the semicolon after it, or where that is lost in a macro. Returns whether it varies. */
static bool read_initialiser(struct scanner *scanner)
{
    bool varies = false;
    for (size_t open = 0; scanner->token.kind && !token_is(scanner->token, ";"); scanner_advance(scanner)) {
        struct token token = scanner->token;
        if ((!open && token_is_any(token, ", ) ] }")) || scanner_find(scanner, token)->ends_statements)
            break;
        open = open + token_is_any(token, "( [ {") - token_is_any(token, ") ] }");
        varies |= scanner->depth == 0 && !token_is(scanner->previous, ".") && scanner_varies(scanner, token);
    }
    return varies;
}

/* `float a = b;` becomes `float a; void glshot_start0() { a = b; }`, which stays under the same macros. The scanner is
 * at the comma or the semicolon. */
static void move_initialiser(struct scanner *scanner, const struct zero_variable *variable)
{
    struct editor *editor = editor_of(scanner);
    struct arena *arena = &editor->arena;
    struct token name = variable->name, type = variable->type;
    size_t number = editor->start_count++;
    add_edit(editor,
             edit_at(editor, name.text, text_format(arena, "#define GLSHOT_START_%zu", number), EDIT_LINE_BEFORE));
    buffer_printf(&editor->starts, "#ifdef GLSHOT_START_%zu\nglshot_start%zu();\n#endif\n", number, number);
    insert_after(editor, name,
                 text_format(arena, "; void glshot_start%zu() { %.*s", number, (int)name.length, name.text));
    int length = token_is(scanner->token, ",") ? (int)type.length : 0;
    add_edit(editor, edit_at(editor, scanner->token.text, text_format(arena, "; } %.*s ", length, type.text),
                             EDIT_REPLACE_BYTE));
}

enum setting { QUALIFIED, CONSTANT, STATEMENT, FOR_LOOP };

/* From just after the first name. */
static void read_variables(struct scanner *scanner, struct zero_variable type, struct zero_variable variable,
                           enum setting setting)
{
    struct editor *editor = editor_of(scanner);
    struct buffer after = {0};
    bool global = scanner->depth == 0 && setting != FOR_LOOP && !scanner->in_macro;
    size_t first_directives = scanner->directives;
    for (;; variable = scanner_read_name(scanner, type)) {
        size_t directives = scanner->directives;
        bool initialised = scanner_take(scanner, "="), varies = initialised && read_initialiser(scanner);
        if (!token_is_any(scanner->token, ", ;"))
            break;
        bool simple = !variable.structure && !*variable.brackets && !scanner_find(scanner, variable.name)->macro;
        if (global && setting != CONSTANT)
            scanner_define(scanner, variable.name)->varies = true;
        if (setting >= STATEMENT && !initialised && simple)
            insert_after(editor, variable.name,
                         text_format(&editor->arena, " = %.*s(0)", (int)type.type.length, type.type.text));
        else if (setting == STATEMENT && !initialised && !global)
            append_zeroing(scanner, &variable, &after);
        else if (setting == STATEMENT && global && varies && !editor->version.desktop && !*variable.brackets &&
                 directives == scanner->directives)
            move_initialiser(scanner, &variable);
        if (!scanner_take(scanner, ",") || scanner->token.kind != TOKEN_WORD)
            break;
    }
    const char *statements = arena_adopt(&editor->arena, buffer_take(&after));
    if (token_is(scanner->token, ";") && first_directives == scanner->directives)
        insert_after(editor, scanner->token, statements);
}

/* Outside its own braces and loops, a macro's declaration may be meant for a struct, or to follow `uniform`. */
static enum setting setting_here(const struct scanner *scanner)
{
    struct token previous = scanner->previous;
    if (token_is(previous, "(") && token_is(scanner->before_previous, "for"))
        return FOR_LOOP;
    bool starts = !previous.kind || token_is_any(previous, "; { } :") ||
                  (scanner->depth > 0 && scanner_find(scanner, previous)->ends_statements);
    if (starts && (!scanner->in_macro || scanner->depth > 0))
        return STATEMENT;
    return token_is(previous, "const") ? CONSTANT : QUALIFIED;
}

/* From a word that may be a type. */
static void read_declaration(struct scanner *scanner, struct header *header)
{
    enum setting setting = setting_here(scanner);
    bool known = scanner_is_type(scanner, scanner->token);
    struct zero_variable type = scanner_read_type(scanner);
    if (scanner->token.kind != TOKEN_WORD || scanner_is_type(scanner, scanner->token) ||
        token_is_any(scanner->token, "void struct"))
        return;
    if (!known && (scanner->depth > 0 || scanner_find(scanner, scanner->token)->opening))
        return;
    struct zero_variable variable = scanner_read_name(scanner, type);
    if (scanner->depth == 0 && scanner_take(scanner, "("))
        *header = read_header(scanner, type.type, variable.name);
    else
        read_variables(scanner, type, variable, known ? setting : setting == CONSTANT ? CONSTANT : QUALIFIED);
}

static bool follows(const struct scanner *scanner, const struct header *header)
{
    return header->opening && scanner->previous.text == header->end.text;
}

static void open_brace(struct scanner *scanner, const struct header *header)
{
    struct editor *editor = editor_of(scanner);
    bool function = follows(scanner, header);
    bool in_macro_code =
        scanner->in_macro && (scanner->previous.kind != TOKEN_WORD || token_is_any(scanner->previous, "do else"));
    if (!function && scanner->depth == 0 && !in_macro_code) {
        scanner_skip_braces(scanner);
        return;
    }
    if (function)
        insert_after(editor, scanner->token, header->opening);
    if (function && token_is(header->name, "main")) {
        *ARRAY_PUSH(editor->main_edits, editor->main_edit_count) =
            edit_at(editor, header->type.text, "void glshot_start(); ", EDIT_INSERT);
        *ARRAY_PUSH(editor->main_edits, editor->main_edit_count) =
            edit_at(editor, scanner->token.text + 1, " glshot_start();", EDIT_INSERT);
    }
    scanner->depth++;
    scanner_advance(scanner);
}

/* `macro` is NULL for the stage itself. */
static void scan(struct scanner *scanner, struct symbol *macro)
{
    struct header header = {0};
    int unmatched = 0;
    while (scanner->token.kind) {
        struct token token = scanner->token;
        const struct symbol *symbol = scanner_find(scanner, token);
        int braces = token_is(token, "}") ? -1 : symbol->braces;
        if (token_is(token, "struct")) {
            scanner_read_struct(scanner);
        } else if (token_is(token, "{")) {
            open_brace(scanner, &header);
        } else if (braces || symbol->opening) {
            header = (struct header){.end = token, .opening = symbol->opening};
            scanner->depth += braces;
            unmatched += scanner->depth < 0 ? scanner->depth : 0;
            scanner->depth = scanner->depth < 0 ? 0 : scanner->depth;
            scanner_advance(scanner);
        } else if (token.kind == TOKEN_WORD && (scanner->depth == 0 || scanner_is_type(scanner, token)) &&
                   (symbol->macro || scanner_is_type(scanner, token) || token_is(token, "void") ||
                    text_starts_with(token.text, "sampler"))) {
            read_declaration(scanner, &header);
        } else {
            scanner_advance(scanner);
        }
    }
    if (macro) {
        enum { MOST_BRACES = 8 };
        macro->braces = abs(scanner->depth + unmatched) <= MOST_BRACES ? scanner->depth + unmatched : 0;
        macro->opening = follows(scanner, &header) ? header.opening : NULL;
    }
}

void webgl_emulate(struct source *source, struct version version, struct arena *arena)
{
    struct editor editor = {.version = version};
    editor.text = branches_keep(source_join(source, &editor.arena), BRANCHES_POSSIBLE, &editor.arena);
    spelling_find_edits(editor.text, version, &editor.edits, &editor.edit_count, &editor.arena);
    struct symbols symbols = {.arena = &editor.arena, .scan_macro = scan, .user = &editor};
    struct scanner scanner = {&symbols, {.at = editor.text}};
    scanner_advance(&scanner);
    scan(&scanner, NULL);
    for (size_t i = 0; editor.start_count && i < editor.main_edit_count; i++)
        add_edit(&editor, editor.main_edits[i]);
    source_apply(source, editor.edits, editor.edit_count, arena);
    /* If a macro hides main, nothing would call the moved initialisers. */
    if (editor.start_count && !editor.main_edit_count)
        source_add_text(source, arena, "#error a global starts from a value that is not constant");
    if (editor.start_count)
        source_add_text(source, arena, text_format(arena, "void glshot_start() {\n%s}", buffer_text(&editor.starts)));
    map_finish(&symbols.by_name, NULL);
    free(editor.edits);
    free(editor.main_edits);
    buffer_finish(&editor.starts);
    arena_finish(&editor.arena);
}
