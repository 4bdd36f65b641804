#include "glsl/portable/editor.h"

#include <string.h>

bool editor_is_written(const struct editor *editor, const struct token *token)
{
    return editor->source.lines[token->line].place.file != NULL;
}

struct portable_note editor_note(const struct editor *editor, size_t line, const char *message, const char *hint)
{
    const struct source_line *own = &editor->source.lines[line];
    return (struct portable_note){own->place, own->text, arena_strdup(editor->desc->arena, message), hint};
}

const char *editor_site(struct editor *editor, const struct token *token, const char *message, const char *hint)
{
    struct portable_notes *sites = &editor->desc->portable->sites;
    const struct portable_note *last = sites->count ? &sites->items[sites->count - 1] : NULL;
    if (!last || last->code != editor->source.lines[token->line].text || !text_equal(last->message, message))
        *ARENA_PUSH(editor->desc->arena, *sites) = editor_note(editor, token->line, message, hint);
    return EDITOR_FORMAT(editor, "%zu.0", sites->count - 1);
}

static struct token_edit *edit_of(const struct editor *editor, const struct token *token)
{
    return &editor->edits[token - editor->tree.tokens.items];
}

void editor_before(struct editor *editor, const struct token *token, const char *text)
{
    struct token_edit *edit = edit_of(editor, token);
    struct insertion insertion = {text, edit->before};
    edit->before = ARENA_CLONE(&editor->tree.arena, insertion);
}

void editor_after(struct editor *editor, const struct token *token, const char *text)
{
    struct token_edit *edit = edit_of(editor, token);
    struct insertion insertion = {text}, *added = ARENA_CLONE(&editor->tree.arena, insertion);
    *(edit->after ? &edit->last_after->next : &edit->after) = added;
    edit->last_after = added;
}

void editor_replace(struct editor *editor, const struct token *token, const char *text)
{
    edit_of(editor, token)->instead = text;
}

void editor_wrap(struct editor *editor, const struct expression *expression, const char *function, const char *more)
{
    bool comma = expression->kind == EXPRESSION_BINARY && token_is(*expression->token, ",");
    editor_before(editor, expression->span.first, EDITOR_FORMAT(editor, "%s(%s", function, comma ? "(" : ""));
    editor_after(editor, expression->span.last, EDITOR_FORMAT(editor, "%s, %s)", comma ? ")" : "", more));
}

void editor_redirect(struct editor *editor, const struct expression *call, const char *function, const char *site)
{
    editor_replace(editor, call->token, function);
    editor_before(editor, call->span.last, EDITOR_FORMAT(editor, ", %s", site));
}

bool editor_is_plain_compound(const struct expression *expression)
{
    return expression->kind == EXPRESSION_ASSIGNMENT && !token_is(*expression->token, "=") &&
           !expression->operands->side_effects;
}

void editor_wrap_compound(struct editor *editor, const struct expression *assignment, const char *function,
                          const char *site)
{
    const struct token *sign = assignment->token;
    editor_replace(editor, sign,
                   EDITOR_FORMAT(editor, "= %s(%s %.*s (", function, editor_spell(editor, assignment->operands->span),
                                 (int)sign->length - 1, sign->text));
    editor_after(editor, assignment->span.last, EDITOR_FORMAT(editor, "), %s)", site));
}

const char *editor_spell(struct editor *editor, struct span span)
{
    char *text = arena_strndup(&editor->tree.arena, span.first->text,
                               (size_t)(span.last->text - span.first->text) + span.last->length);
    for (char *newline = text; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    return text;
}

void editor_append(const struct editor *editor, const struct token *token, struct buffer *out)
{
    const struct token_edit *edit = edit_of(editor, token);
    buffer_puts(out, " ");
    for (const struct insertion *each = edit->before; each; each = each->next)
        buffer_puts(out, each->text);
    if (edit->instead)
        buffer_puts(out, edit->instead);
    else
        buffer_append(out, token->text, token->length);
    for (const struct insertion *each = edit->after; each; each = each->next)
        buffer_puts(out, each->text);
}
