#include "glsl/analyse/guess.h"

#include <ctype.h>
#include <string.h>

#include "base/graphics/drawing.h"
#include "base/text.h"
#include "glsl/parse/token.h"

enum { LONGEST = 64 };

struct guess {
    const char *words, *meant;
};

static const struct guess attributes[] = {
    {"pos position vertex vert", ATTRIBUTE_POSITION},
    {"normal norm", ATTRIBUTE_NORMAL},
    {"uv uv0 st tex texcoord texcoords texcoord0 texturecoord texturecoords", ATTRIBUTE_TEXCOORD},
    {"color colour col color0", ATTRIBUTE_COLOR},
    {"tangent", ATTRIBUTE_TANGENT},
    {0},
};

static const struct guess uniforms[] = {
    {"m model world", "u_modelMatrix"},
    {"v view", "u_viewMatrix"},
    {"p proj projection", "u_projectionMatrix"},
    {"mv modelview worldview", "u_modelViewMatrix"},
    {"vp viewproj viewprojection projview projectionview", "u_viewProjectionMatrix"},
    {"mvp modelviewproj modelviewprojection worldviewprojection", "u_modelViewProjectionMatrix"},
    {"n normal", "u_normalMatrix"},
    {"viewpos viewposition campos camerapos cameraposition eyepos eyeposition", "u_camera"},
    {"time", "u_time"},
    {"resolution", "u_resolution"},
    {"mouse", "u_mouse"},
    {"surfacesize", "glshot_surfaceSize"},
    {0},
};

/* In lower case, without underscores. Empty if it is too long. */
static void simplify(const char *name, char out[LONGEST])
{
    size_t length = 0;
    for (const char *c = strlen(name) < LONGEST ? name : ""; *c; c++)
        if (*c != '_')
            out[length++] = (char)tolower((unsigned char)*c);
    out[length] = '\0';
}

static const char *look_up(const struct guess *guess, const char *word)
{
    struct token token = {TOKEN_WORD, .text = word, .length = strlen(word)};
    for (; guess->words; guess++)
        if (token_is_any(token, guess->words))
            return guess->meant;
    return NULL;
}

static const char *look_up_after(const struct guess *table, const char *word, const char *const *prefixes)
{
    const char *meant = NULL;
    for (; !meant && *prefixes; prefixes++) {
        const char *rest = text_starts_with(word, *prefixes) ? word + strlen(*prefixes) : "";
        meant = look_up(table, rest);
        if (!meant && table == attributes && text_starts_with(rest, "vertex"))
            meant = look_up(table, rest + strlen("vertex"));
    }
    return meant;
}

const char *guess_attribute(const char *name)
{
    char word[LONGEST];
    simplify(name, word);
    return look_up_after(attributes, word, (const char *const[]){"", "a", "in", "i", "v", "attr", "vert", NULL});
}

const char *guess_attribute_loosely(const char *name)
{
    static const struct guess parts[] = {
        {"uv", ATTRIBUTE_TEXCOORD}, {"tex", ATTRIBUTE_TEXCOORD}, {"norm", ATTRIBUTE_NORMAL},   {"col", ATTRIBUTE_COLOR},
        {"tan", ATTRIBUTE_TANGENT}, {"pos", ATTRIBUTE_POSITION}, {"vert", ATTRIBUTE_POSITION},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *at = name; (at = strcasestr(at, parts[i].words)); at++)
            if (at - name < 3 || strncasecmp(at - 3, "vertex", strlen("vertex")) != 0)
                return parts[i].meant;
    return NULL;
}

const char *guess_uniform(const char *name)
{
    static const char *const suffixes[] = {"matrix", "mat", "mtx"};
    char word[LONGEST];
    simplify(name, word);
    bool suffixed = false;
    for (size_t i = 0; !suffixed && i < COUNT_OF(suffixes); i++)
        if ((suffixed = text_ends_with(word, suffixes[i])))
            word[strlen(word) - strlen(suffixes[i])] = '\0';
    /* A lone small letter is as likely to be anything else. */
    if (!suffixed && strlen(word) == 1 && !isupper((unsigned char)*name))
        return NULL;
    return look_up_after(uniforms, word, (const char *const[]){"", "u", "mat", "umat", NULL});
}
