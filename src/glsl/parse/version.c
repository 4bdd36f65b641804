#include "glsl/parse/version.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct version version_parse(const char *line)
{
    struct tokenizer tokenizer = {.at = line};
    struct token token = token_next(&tokenizer);
    while (token.kind && token.kind != TOKEN_NUMBER)
        token = token_next(&tokenizer);
    long number = strtol(token.text, NULL, 10);
    return (struct version){number, number != 100 && !token_find(tokenizer.at, "es")};
}

/* A shader is ES 1.00 unless it could not be. */
const char *version_guess(const struct outline *vertex, const struct outline *fragment)
{
    static const char desktop_words[] =
        "gl_Vertex gl_TexCoord gl_Color gl_MultiTexCoord0 ftransform sampler1D sampler2DRect";
    if (!outline_has_any(fragment, "gl_FragColor gl_FragData"))
        return "#version 300 es";
    if (outline_has_any(vertex, desktop_words) || outline_has_any(fragment, desktop_words) ||
        !outline_has(fragment, "precision", WORD_ANYWHERE))
        return "#version 120";
    return "#version 100";
}

/* Each allows more than those before it, and reserves more words. */
const char *version_fallback(const char *line)
{
    static const char *const desktop[] = {"#version 120", "#version 330 compatibility", "#version 430 compatibility"};
    for (size_t i = 0; i < COUNT_OF(desktop); i++)
        if (version_parse(desktop[i]).number > version_parse(line).number)
            return desktop[i];
    return NULL;
}

const char *version_from_name(struct arena *arena, const char *name)
{
    static const long known[] = {100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460};
    char *profile;
    long number = strtol(name + (text_starts_with(name, "es") ? strlen("es") : 0), &profile, 10);
    profile += strspn(profile, " -_");
    bool es = number >= 300 && number <= 320, found = false;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        found |= known[i] == number;
    if (found && (es || number == 100))
        return !*profile || text_equal(profile, "es") ? text_format(arena, "%ld%s", number, es ? " es" : "") : NULL;
    bool fits = !*profile || (number >= 150 && (text_equal(profile, "core") || text_equal(profile, "compatibility")));
    return found && fits && *name != 'e' ? text_format(arena, "%ld%s%s", number, *profile ? " " : "", profile) : NULL;
}
