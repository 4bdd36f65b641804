#include "glsl/analyse/normals.h"

#include <string.h>

static bool is_normal(struct token name)
{
    enum { SHORTEST = 4 };
    for (size_t i = 0; i + SHORTEST <= name.length; i++)
        if (strncasecmp(name.text + i, "norm", SHORTEST) == 0)
            return true;
    return token_is(name, "TBN");
}

/* The first declaration with one of these storages whose name is a normal's; a zeroed token if there is none. */
static struct token find_normal(const struct outline *outline, const char *storage)
{
    for (size_t i = 0; i < outline->declaration_count; i++)
        if (token_is_any(outline->declarations[i].storage, storage) && is_normal(outline->declarations[i].name))
            return outline->declarations[i].name;
    return (struct token){0};
}

/* The word that starts the first statement to use a name; a zeroed token if none does. */
static struct token find_use(const char *text, struct token name)
{
    struct tokenizer tokenizer = {.at = text};
    struct token first = {0};
    for (struct token token, previous = {0}; (token = token_next(&tokenizer)).kind; previous = token) {
        first = token_is_any(previous, "; { }") || previous.in_directive || !previous.kind ? token : first;
        if (token_equal(token, name) && !token_is_any(first, "in out attribute varying layout flat smooth") &&
            !token_is_any(previous, "vec3 vec4 mat3"))
            return first;
    }
    return (struct token){0};
}

static bool is_output(const struct outline *vertex, struct token name)
{
    for (size_t i = 0; i < vertex->declaration_count; i++)
        if (token_is_any(vertex->declarations[i].storage, "out varying") &&
            token_equal(vertex->declarations[i].name, name))
            return true;
    return false;
}

/* A vertex shader that passes the normal on may do so out of habit, so then the fragment shader decides. */
bool normals_are_used(const struct dialect_text *text, const char *vertex, const char *fragment)
{
    struct token varying = find_normal(&text->fragment, "in varying");
    varying = varying.kind ? varying : find_normal(&text->vertex, "out varying");
    if (varying.kind)
        return find_use(fragment, varying).kind;
    struct token attribute = find_normal(&text->vertex, "in attribute");
    struct token user = find_use(vertex, attribute.kind ? attribute : token_first("normal"));
    return user.kind && (!is_output(&text->vertex, user) || find_use(fragment, user).kind);
}
