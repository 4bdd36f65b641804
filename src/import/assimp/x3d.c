/* Assimp loses a group that an X3D names again with USE, stands a cone on its tip, and misreads a texture's address. It
 * is served a copy in which those are written in another way. */
#include <stdlib.h>
#include <string.h>

#include "import/assimp/reader.h"

#define SPACES " \t\r\n"

enum { MAX_ADDED_MEBIBYTES = 64 };

/* An element's text in the copy. */
struct span {
    size_t start, end; /* `end` is 0 while it is open */
};

struct copy {
    struct arena *arena;
    struct buffer text;
    struct map named;   /* to spans */
    struct span **open; /* groups */
    size_t depth, deepest;
    struct map cones; /* the names of shapes that are one */
    bool in_cone;
};

/* Of the tag, comment or run of text that begins here. */
static size_t token_length(const char *at)
{
    if (*at != '<')
        return strcspn(at, "<");
    const char *end = text_starts_with(at, "<!--") ? strstr(at, "-->") : at + strcspn(at, "'\">");
    while (end && (*end == '\'' || *end == '"'))
        end = (end = strchr(end + 1, *end)) ? end + 1 + strcspn(end + 1, "'\">") : NULL;
    return end && *end ? (size_t)(strchr(end, '>') + 1 - at) : strlen(at);
}

static bool is_named(const char *text, const char *name)
{
    return text_starts_with(text, name) && strcspn(text, SPACES "/>") == strlen(name);
}

static bool is_group(const char *text)
{
    return is_named(text, "Transform") || is_named(text, "Group") || is_named(text, "StaticGroup");
}

/* An attribute's value, which `*end` follows. NULL if the tag has no such attribute. */
static const char *value_of(const char *tag, size_t length, const char *attribute, const char **end)
{
    const char *at = tag;
    do {
        at = memmem(at + 1, length - (size_t)(at + 1 - tag), attribute, strlen(attribute));
    } while (at && !strchr(SPACES, at[-1]));
    at = at ? at + strlen(attribute) : "";
    at += strspn(at, SPACES "=");
    *end = *at == '\'' || *at == '"' ? strchr(at + 1, *at) : NULL;
    return *end && *end < tag + length ? at + 1 : NULL;
}

/* The place of what is filed under the attribute's value, or NULL. */
static void **slot_of(struct map *map, const char *tag, size_t length, const char *attribute)
{
    const char *end, *value = value_of(tag, length, attribute, &end);
    return value ? map_slot(map, value, (size_t)(end - value)) : NULL;
}

static void open_shape(struct copy *copy, const char *tag, size_t length)
{
    void **used = slot_of(&copy->cones, tag, length, "USE"), **defined = slot_of(&copy->cones, tag, length, "DEF");
    bool cone = used && *used, empty = tag[length - 2] == '/';
    for (const char *at = tag + length; !empty && *at && !cone; at += token_length(at)) {
        if (is_named(at, "<Shape") || text_starts_with(at, "</Shape"))
            break;
        cone = is_named(at, "<Cone");
    }
    if (defined)
        *defined = cone ? copy : NULL;
    buffer_puts(&copy->text, cone ? "<Transform rotation='1 0 0 3.14159265'>" : "");
    buffer_append(&copy->text, tag, length);
    buffer_puts(&copy->text, cone && empty ? "</Transform>" : "");
    copy->in_cone = cone && !empty;
}

/* Assimp needs two words, and no space within the first. It gives that one, with a quote after it. */
static void copy_texture(struct copy *copy, const char *tag, size_t length)
{
    const char *end, *value = value_of(tag, length, "url", &end);
    buffer_append(&copy->text, tag, value ? (size_t)(value - tag) : length);
    if (!value)
        return;
    value += strspn(value, SPACES);
    value += text_starts_with(value, "&quot;") ? strlen("&quot;") : value < end && *value == '"';
    buffer_puts(&copy->text, "&quot;");
    for (; value < end && *value != '"' && !text_starts_with(value, "&quot;"); value++)
        buffer_append(&copy->text, *value == ' ' ? "%20" : value, *value == ' ' ? strlen("%20") : 1);
    buffer_puts(&copy->text, "&quot; &quot;");
    buffer_append(&copy->text, end, length - (size_t)(end - tag));
}

const char *x3d_texture_name(struct arena *arena, const char *given)
{
    char *name = arena_strndup(arena, given, strcspn(given, "\"")), *out = name;
    for (const char *at = name; *at; out++) {
        bool space = text_starts_with(at, "%20");
        *out = (char)(space ? ' ' : *at);
        at += space ? strlen("%20") : 1;
    }
    *out = '\0';
    return name;
}

static void open_group(struct copy *copy, const char *tag, size_t length)
{
    void **used = slot_of(&copy->named, tag, length, "USE"), **defined = slot_of(&copy->named, tag, length, "DEF");
    const struct span *source = used ? *used : NULL;
    bool empty = tag[length - 2] == '/';
    struct span *span = arena_zeroed(copy->arena, 1, sizeof *span);
    span->start = copy->text.size;
    if (source && source->end) {
        /* The element stays round the copy, with no attributes. */
        buffer_printf(&copy->text, "<%.*s>", (int)strcspn(tag + 1, SPACES "/>"), tag + 1);
        char *to = buffer_extend(&copy->text, source->end - source->start);
        memcpy(to, copy->text.data + source->start, source->end - source->start);
        if (empty)
            buffer_printf(&copy->text, "</%.*s>", (int)strcspn(tag + 1, SPACES "/>"), tag + 1);
    } else {
        buffer_append(&copy->text, tag, length);
    }
    if (defined)
        *defined = span;
    if (empty)
        span->end = copy->text.size;
    else if (copy->depth++ < copy->deepest)
        copy->open[copy->depth - 1] = span;
    else
        POINTER_PUSH(copy->open, copy->deepest) = span;
}

bool x3d_repair(struct importer *importer)
{
    struct buffer *file = &importer->file;
    struct copy copy = {&importer->scratch};
    size_t limit = file->size + MAX_ADDED_MEBIBYTES * MEBIBYTE;
    for (const char *at = file->data; *at && copy.text.size <= limit;) {
        size_t length = token_length(at);
        if (*at == '<' && is_group(at + 1))
            open_group(&copy, at, length);
        else if (is_named(at, "<Shape"))
            open_shape(&copy, at, length);
        else if (is_named(at, "<ImageTexture"))
            copy_texture(&copy, at, length);
        else
            buffer_append(&copy.text, at, length);
        if (copy.in_cone && text_starts_with(at, "</Shape")) {
            buffer_puts(&copy.text, "</Transform>");
            copy.in_cone = false;
        }
        if (copy.depth && text_starts_with(at, "</") && is_group(at + 2))
            copy.open[--copy.depth]->end = copy.text.size;
        at += length;
    }
    free(copy.open);
    map_finish(&copy.named, NULL);
    map_finish(&copy.cones, NULL);
    buffer_finish(file);
    *file = copy.text;
    if (file->size <= limit)
        return true;
    return importer_refuse(importer, "convert it to glTF", "the groups that it uses again are past the limit of %d MiB",
                           MAX_ADDED_MEBIBYTES);
}
