#include "glsl/webgl/spelling.h"

#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "glsl/parse/token.h"
#include "glsl/webgl/zero.h"

/* Whether Mesa keeps for itself a name that is being declared. */
static bool is_taken(struct token name, struct version version)
{
    static const char *const always[] = {"texture3D", "texture3DProj", "texture3DLod", "texture3DProjLod", NULL};
    static const char *const after_100[] = {"texture2D",   "texture2DProj",  "texture2DLod", "texture2DProjLod",
                                            "textureCube", "textureCubeLod", "packed",       NULL};
    return !version.desktop && (token_is_any(name, always) || (version.number > 100 && token_is_any(name, after_100)));
}

struct speller {
    const char *text;
    struct source_edit **edits;
    size_t *count;
    struct map macros; /* each to the text after its name */
};

static void add(struct speller *speller, const char *at, const char *text, bool as_line)
{
    *ARRAY_PUSH(*speller->edits, *speller->count) =
        (struct source_edit){(size_t)(at - speller->text), text, as_line ? EDIT_LINE_BEFORE : EDIT_INSERT};
}

void spelling_find_edits(const char *text, struct version version, struct source_edit **edits, size_t *count,
                         struct arena *arena)
{
    struct speller speller = {text, edits, count};
    struct tokenizer tokenizer = {.at = text};
    bool pastes = strstr(text, "##"), needs_nothing = false;
    for (struct token token, previous = {0}; (token = token_next(&tokenizer)).kind; previous = token) {
        if (token.kind != TOKEN_WORD)
            continue;
        const char *macro = map_get(&speller.macros, token.text, token.length);
        bool renamed = !macro && !token.in_directive && zero_is_basic(previous) && is_taken(token, version);
        if (renamed || (previous.in_directive && token_is(previous, "define")))
            *map_slot(&speller.macros, token.text, token.length) = renamed ? " " : (void *)tokenizer.at;
        int length = (int)token.length;
        if (renamed)
            add(&speller, token.text,
                text_format(arena, "#define %.*s own_%.*s", length, token.text, length, token.text), true);
        /* Mesa joins a sign to one that a macro or its argument begins with, and reads -X as --1. */
        if ((macro || token.in_directive) && (token_is(previous, "-") || token_is(previous, "+")) &&
            previous.text + 1 == token.text)
            add(&speller, token.text, " ", false);
        /* It also loses the line ends after a closing parenthesis that follows the bare name of a macro with arguments.
         */
        if (macro && *macro == '(' && !token.in_directive && !pastes && token_is(token_peek(&tokenizer), ")")) {
            add(&speller, tokenizer.at, " GLSHOT_NOTHING", false);
            needs_nothing = true;
        }
    }
    if (needs_nothing)
        add(&speller, strchr(text, '\n') + 1, "#define GLSHOT_NOTHING", true);
    map_finish(&speller.macros, NULL);
}
