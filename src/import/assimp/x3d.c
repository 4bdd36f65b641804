/* Assimp loses a group that an X3D names again with USE, gives faces that share a point one colour and one place in the
 * texture, stands a cone on its tip, and misreads a texture's address. It is served a copy in which those are written
 * in another way. */
#include <stdlib.h>
#include <string.h>

#include "import/assimp/reader.h"
#include "import/scanner.h"

#define SPACES " \t\r\n"

enum { MAX_GROWTH = 16, MAX_ADDED_MEBIBYTES = 64 };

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
    struct map points;   /* by the names of Coordinate nodes, to their text */
    const char *corners; /* optional: the coordIndex of the face set that is open, which was given new ones */
    size_t limit;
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
    bool cone = used && *used, empty = tag[length - 2] == '/', has_look = empty || used;
    for (const char *at = tag + length; !empty && *at; at += token_length(at)) {
        if (is_named(at, "<Shape") || text_starts_with(at, "</Shape"))
            break;
        cone |= is_named(at, "<Cone");
        has_look |= is_named(at, "<Appearance");
    }
    if (defined)
        *defined = cone ? copy : NULL;
    buffer_puts(&copy->text, cone ? "<Transform rotation='1 0 0 3.14159265'>" : "");
    buffer_append(&copy->text, tag, length);
    buffer_puts(&copy->text, has_look ? "" : "<Appearance/>"); /* or it would take the first shape's */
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

static bool has_value(const char *tag, size_t length, const char *attribute, const char *wanted)
{
    const char *end, *value = value_of(tag, length, attribute, &end);
    return value && (wanted ? text_starts_with(value, wanted) : value + strspn(value, SPACES) < end);
}

/* Steps over a number in a list. It is empty at the end. */
static struct word next_number(const char **at)
{
    const char *first = *at + strspn(*at, SPACES);
    *at = first + strcspn(first, SPACES "'\"");
    return (struct word){first, (size_t)(*at - first)};
}

/* Each corner gets a point of its own, if it may have a colour, a normal or a texture coordinate of its own. Of two
 * attributes with one name, Assimp takes the first. */
static void open_faces(struct copy *copy, const char *tag, size_t length)
{
    static const char *const indices[] = {"texCoordIndex", "colorIndex", "normalIndex"};
    static const char *const per_vertex[] = {NULL, "colorPerVertex", "normalPerVertex"};
    const char *end, *corners = value_of(tag, length, "coordIndex", &end);
    bool own[COUNT_OF(indices)], any = false;
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        any |= own[i] =
            has_value(tag, length, indices[i], NULL) || (i && has_value(tag, length, per_vertex[i], "false"));
    copy->corners = any && tag[length - 2] != '/' ? corners : NULL;
    size_t name = strlen("<IndexedFaceSet"), count = 0;
    buffer_append(&copy->text, tag, name);
    if (copy->corners) {
        for (size_t i = 0; i < COUNT_OF(indices); i++)
            if (!own[i])
                buffer_printf(&copy->text, " %s='%.*s'", indices[i], (int)(end - corners), corners);
        buffer_puts(&copy->text, " coordIndex='");
        for (struct word index; (index = next_number(&corners)).length;)
            buffer_printf(&copy->text, "%lld ", *index.text == '-' ? -1 : (long long)count++);
        buffer_puts(&copy->text, "'");
    }
    buffer_append(&copy->text, tag + name, length - name);
}

/* False if a corner names a point that is not there. */
static bool spread_points(struct copy *copy, const char *list)
{
    const char **starts = NULL;
    size_t count = 0;
    for (bool whole = true; whole;) {
        POINTER_PUSH(starts, count) = list;
        for (int c = 0; c < 3; c++)
            whole = next_number(&list).length;
    }
    bool ok = true;
    for (struct word word; ok && copy->text.size <= copy->limit && (word = next_number(&copy->corners)).length;) {
        long index = strtol(word.text, NULL, 10);
        ok = index < (long)count - 1;
        const char *point = ok && *word.text != '-' ? starts[index] : NULL;
        for (int c = 0; point && c < 3; c++) {
            struct word number = next_number(&point);
            buffer_append(&copy->text, number.text, number.length);
            buffer_puts(&copy->text, " ");
        }
    }
    free(starts);
    copy->corners = NULL;
    return ok;
}

/* Each use is written out, since the one with the name may have been spread. */
static bool copy_points(struct copy *copy, const char *tag, size_t length)
{
    void **used = slot_of(&copy->points, tag, length, "USE"), **defined = slot_of(&copy->points, tag, length, "DEF");
    const char *end, *list = used ? *used : value_of(tag, length, "point", &end);
    if (defined)
        *defined = (void *)list;
    list = list ? list : "";
    buffer_puts(&copy->text, "<Coordinate point='");
    if (!copy->corners)
        buffer_append(&copy->text, list, strcspn(list, "'\""));
    else if (!spread_points(copy, list))
        return false;
    buffer_puts(&copy->text, tag[length - 2] == '/' ? "'/>" : "'>");
    return true;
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

static bool copy_token(struct copy *copy, const char *at, size_t length)
{
    if (*at == '<' && is_group(at + 1))
        open_group(copy, at, length);
    else if (is_named(at, "<Shape"))
        open_shape(copy, at, length);
    else if (is_named(at, "<ImageTexture"))
        copy_texture(copy, at, length);
    else if (is_named(at, "<IndexedFaceSet"))
        open_faces(copy, at, length);
    else if (is_named(at, "<Coordinate"))
        return copy_points(copy, at, length);
    else
        buffer_append(&copy->text, at, length);
    if (copy->in_cone && text_starts_with(at, "</Shape")) {
        buffer_puts(&copy->text, "</Transform>");
        copy->in_cone = false;
    }
    if (text_starts_with(at, "</IndexedFaceSet"))
        copy->corners = NULL;
    if (copy->depth && text_starts_with(at, "</") && is_group(at + 2))
        copy->open[--copy->depth]->end = copy->text.size;
    return true;
}

static bool is_off_centre(const char *tag, size_t length)
{
    const char *end, *centre = value_of(tag, length, "center", &end);
    return centre && centre + strspn(centre, SPACES "0.-") < end;
}

/* What Assimp's log does not tell of. Groups that it would pass over are renamed, and commas become spaces. */
static void check_tag(struct assimp_reader *reader, char *tag, size_t length)
{
    char *name = tag + 1 + (tag[1] == '/');
    struct word word = {name, strcspn(name, SPACES "/>")};
    for (size_t i = 0; i < length && !word_is(word, "ImageTexture"); i++)
        tag[i] = (char)(tag[i] == ',' ? ' ' : tag[i]);
    if (word_in(word, "anchor collision cadassembly cadlayer"))
        memcpy(memset(name, ' ', word.length), (char[]){'G', 'r', 'o', 'u', 'p'}, strlen("Group"));
    else if (word_is(word, "Inline"))
        losses_warn(reader, "Inline nodes");
    else if (word_is(word, "Switch") && has_value(tag, length, "USE", NULL))
        losses_warn(reader, "further uses of Switch nodes");
    else if (word_is(word, "TextureTransform") && is_off_centre(tag, length))
        losses_warn(reader, "textures' centres");
    else if (word_in(word, "indexedlineset lineset") && assimp_version() < ASSIMP_VERSION(5, 4, 0))
        losses_warn(reader, "line sets, which Assimp before 5.4 fills in");
    else if (!word_is(word, "IndexedFaceSet") && has_value(tag, length, "colorPerVertex", "false"))
        losses_warn(reader, "sharp edges between colours");
    if (has_value(tag, length, "containerField", "proxy") ||
        (word_is(word, "ImageTexture") && has_value(tag, length, "containerField", NULL) &&
         !has_value(tag, length, "containerField", "texture")))
        losses_warn(reader, "nodes' container fields");
}

bool x3d_repair(struct assimp_reader *reader)
{
    struct importer *importer = reader->importer;
    struct buffer *file = &importer->file;
    struct copy copy = {&importer->scratch, .limit = file->size * MAX_GROWTH + MAX_ADDED_MEBIBYTES * MEBIBYTE};
    bool ok = true;
    for (char *at = file->data; ok && *at && copy.text.size <= copy.limit;) {
        size_t length = token_length(at);
        if (*at == '<' && at[1] != '!')
            check_tag(reader, at, length);
        ok = copy_token(&copy, at, length);
        at += length;
    }
    free(copy.open);
    map_finish(&copy.named, NULL);
    map_finish(&copy.cones, NULL);
    map_finish(&copy.points, NULL);
    buffer_finish(file);
    *file = copy.text;
    if (!ok)
        return importer_damaged(importer, 0, "a face names a vertex that is not there");
    return file->size <= copy.limit ||
           importer_refuse(importer, "convert it to glTF",
                           "what it uses again is past the limit of %d MiB and %d times its size", MAX_ADDED_MEBIBYTES,
                           MAX_GROWTH);
}
