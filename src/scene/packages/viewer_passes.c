/* The passes that glslViewer makes of a shader that tests for their macros, and that glshot does not draw. */
#include <string.h>

#include "scene/packages/package.h"

static const struct {
    const char *macro; /* with _ at its end, a number follows */
    bool needs_mesh;   /* glslViewer draws it only with a model */
} kinds[] = {
    {"BACKGROUND", true}, {"FLOOR", true}, {"POSTPROCESSING"}, {"PYRAMID_"}, {"FLOOD_"},
};

/* Other shaders may use the same macros as switches of their own. */
static bool is_for_viewer(const struct outline *outline)
{
    static const char names[] = "u_resolution u_time u_tex0 u_scene u_sceneDepth u_pyramid0 u_flood0 u_camera u_light "
                                "MODEL_VERTEX_COLOR MODEL_VERTEX_NORMAL MODEL_VERTEX_TEXCOORD";
    return outline_has_any(outline, names) && !outline_has(outline, "mainImage", WORD_VOID_FUNCTION);
}

/* The first word after #ifdef, #ifndef, `#if defined` or `#elif defined`, which is where glslViewer looks. */
static struct token tested_macro(const char *line)
{
    struct tokenizer tokenizer = {.at = line};
    if (token_next(&tokenizer).kind != TOKEN_DIRECTIVE)
        return (struct token){0};
    if (token_take(&tokenizer, "ifdef") || token_take(&tokenizer, "ifndef"))
        return token_next(&tokenizer);
    if (!(token_take(&tokenizer, "if") || token_take(&tokenizer, "elif")) || !token_take(&tokenizer, "defined"))
        return (struct token){0};
    token_take(&tokenizer, "(");
    return token_next(&tokenizer);
}

static bool is_of_kind(struct token word, const char *macro)
{
    size_t length = strlen(macro);
    if (macro[length - 1] != '_')
        return token_is(word, macro);
    return word.length > length && text_starts_with(word.text, macro) &&
           length + strspn(word.text + length, "0123456789") == word.length;
}

struct undrawn_passes package_find_undrawn(const struct package *package)
{
    struct undrawn_pass items[COUNT_OF(kinds)];
    bool seen[COUNT_OF(kinds)] = {0};
    size_t count = 0, lines = is_for_viewer(&package->outline) ? package->source.count : 0;
    for (size_t i = 0; i < lines; i++) {
        const struct source_line *line = &package->source.lines[i];
        struct token word = tested_macro(line->text);
        for (size_t k = 0; word.kind == TOKEN_WORD && k < COUNT_OF(kinds); k++) {
            if (seen[k] || !is_of_kind(word, kinds[k].macro))
                continue;
            seen[k] = true;
            const char *macro = arena_strndup(package->arena, word.text, word.length);
            if (!outline_has(&package->outline, macro, WORD_MACRO))
                items[count++] = (struct undrawn_pass){macro, line->place, kinds[k].needs_mesh};
        }
    }
    return (struct undrawn_passes){arena_copy(package->arena, items, count, sizeof *items), count};
}
