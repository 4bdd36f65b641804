#include "glsl/webgl/spelling.h"

#include <string.h>

#include "base/text.h"
#include "glsl/webgl/zero.h"

/* Whether Mesa keeps for itself a name that is being declared. */
static bool is_taken(struct token name, struct version version)
{
    static const char always[] = "texture3D texture3DProj texture3DLod texture3DProjLod";
    static const char after_100[] =
        "texture2D texture2DProj texture2DLod texture2DProjLod textureCube textureCubeLod packed";
    return !version.desktop && (token_is_any(name, always) || (version.number > 100 && token_is_any(name, after_100)));
}

void spelling_find_edits(const char *text, struct version version, struct source_edit **edits, size_t *count,
                         struct arena *arena)
{
    struct map macros = {0}; /* each to the text after its name */
    struct tokenizer tokenizer = {.at = text};
    bool pastes = strstr(text, "##"), needs_nothing = false;
    for (struct token token, previous = {0}; (token = token_next(&tokenizer)).kind; previous = token) {
        if (token.kind != TOKEN_WORD)
            continue;
        const char *macro = map_get(&macros, token.text, token.length);
        bool renamed = !macro && !token.in_directive && zero_is_basic(previous) && is_taken(token, version);
        if (renamed || (previous.in_directive && token_is(previous, "define")))
            *map_slot(&macros, token.text, token.length) = renamed ? " " : (void *)tokenizer.at;
        int length = (int)token.length;
        size_t start = (size_t)(token.text - text);
        if (renamed)
            *ARRAY_PUSH(*edits, *count) = (struct source_edit){
                start, text_format(arena, "#define %.*s own_%.*s", length, token.text, length, token.text),
                EDIT_LINE_BEFORE};
        /* Mesa joins a sign to one that a macro or its argument begins with, and reads -X as --1. */
        if ((macro || token.in_directive) && token_is_any(previous, "- +") && previous.text + 1 == token.text)
            *ARRAY_PUSH(*edits, *count) = (struct source_edit){start, " "};
        /* It also loses the line ends after a closing parenthesis that follows the bare name of a macro with arguments.
         */
        if (macro && *macro == '(' && !token.in_directive && !pastes && token_is(token_peek(&tokenizer), ")")) {
            *ARRAY_PUSH(*edits, *count) = (struct source_edit){start + token.length, " GLSHOT_NOTHING"};
            needs_nothing = true;
        }
    }
    if (needs_nothing)
        *ARRAY_PUSH(*edits, *count) =
            (struct source_edit){strcspn(text, "\n") + 1, "#define GLSHOT_NOTHING", EDIT_LINE_BEFORE};
    map_finish(&macros, NULL);
}
