#include "import/collada/document.h"

#include <stdlib.h>

#include "import/markup.h"

/* A file may have a million ids, for which a map's tree is too slow. */
struct key {
    struct digest digest;
    struct element *element; /* NULL in a free place */
};

static struct key *place_of(const struct document *document, struct digest digest)
{
    size_t at = digest.hash % document->key_room;
    for (; document->keys[at].element && !digest_equal(document->keys[at].digest, digest); ++*document->effort)
        at = (at + 1) % document->key_room;
    return &document->keys[at];
}

static struct digest digest_key(const struct document *document, const struct element *scope, const char *kind,
                                const char *name)
{
    *document->effort += 1 + strlen(name) / 8;
    struct digest start = {(uintptr_t)scope};
    return digest_add_text(*kind ? digest_add_text(start, kind) : start, name);
}

static void grow_keys(struct document *document)
{
    struct key *before = document->keys;
    size_t room = document->key_room;
    document->keys = memory_zeroed(document->key_room = room * 4 + 61, sizeof *before);
    for (size_t i = 0; i < room; i++)
        if (before[i].element)
            *place_of(document, before[i].digest) = before[i];
    free(before);
}

/* Returns false if an earlier element has the key. */
static bool add_key(struct element *element, const struct element *scope, const char *kind, const char *name)
{
    struct document *document = element->document;
    if (document->key_count++ * 3 >= document->key_room * 2)
        grow_keys(document);
    struct digest digest = digest_key(document, scope, kind, name);
    struct key *key = place_of(document, digest);
    *key = key->element ? *key : (struct key){digest, element};
    return key->element == element;
}

static struct element *find_key(const struct document *document, const struct element *scope, const char *kind,
                                const char *name)
{
    return document->keys ? place_of(document, digest_key(document, scope, kind, name))->element : NULL;
}

/* Exporters give one id to a material and its geometry, and the same ids to the sources of every mesh. */
static void add_keys(struct element *element)
{
    static const char *const keyed[][2] = {
        {"newparam", "sid"}, {"setparam", "ref"}, {"instance_material", "symbol"}, {"bind_vertex_input", "semantic"}};
    const char *id = element_attribute(element, "id");
    if (*id && !add_key(element, NULL, "", id)) {
        element->document->repeats_ids = true;
        add_key(element, NULL, element->name, id);
        add_key(element, element->parent, element->name, id);
    }
    for (size_t i = 0; element->parent && i < COUNT_OF(keyed); i++)
        if (element_is(element, keyed[i][0]))
            add_key(element, element->parent, element->name, element_attribute(element, keyed[i][1]));
}

struct element *element_by_id(const struct element *from, const char *kind, const char *id)
{
    enum { NEAR = 3 }; /* ancestors: from an <input> to its <mesh>, and from an <accessor> to its <source> */
    if (!from)
        return NULL;
    struct document *document = from->document;
    struct element *found = NULL;
    for (int i = 0; document->repeats_ids && !found && i < NEAR && (from = from->parent); i++)
        found = find_key(document, from, kind, id);
    found = found ? found : find_key(document, NULL, "", id);
    return !found || !*kind || element_is(found, kind) ? found : find_key(document, NULL, kind, id);
}

struct element *element_by_key(const struct element *parent, const char *kind, const char *key)
{
    return parent ? find_key(parent->document, parent, kind, key) : NULL;
}

struct parse {
    struct markup markup;
    struct document *document;
    struct element *open, *closed; /* `closed` is the open element's last child */
    struct buffer text;
    char *spare; /* in the arena's latest block */
    size_t room;
};

/* A file may have millions of elements, so they and their short texts share blocks. The memory is zeroed. */
static void *allocate(struct parse *parse, size_t size)
{
    enum { BLOCK = 64 << 10 };
    size += -size % sizeof(void *);
    if (size > parse->room)
        parse->spare = arena_zeroed(&parse->document->arena, parse->room = size > BLOCK ? size : BLOCK, 1);
    parse->room -= size;
    parse->spare += size;
    return parse->spare - size;
}

static struct element *make_element(struct parse *parse, const char *name, const char **attributes)
{
    size_t count = 0, size = strlen(name) + 1;
    while (attributes[count])
        size += strlen(attributes[count++]) + 1;
    struct element *element = allocate(parse, sizeof *element + (count + 1) * sizeof(char *) + size);
    element->attributes = (const char **)(element + 1);
    char *at = (char *)(element->attributes + count + 1);
    element->name = at;
    at = stpcpy(at, name) + 1;
    for (size_t i = 0; i < count; i++) {
        element->attributes[i] = at;
        at = stpcpy(at, attributes[i]) + 1;
    }
    return element;
}

static bool on_start(void *context, const char *name, const char **attributes)
{
    struct parse *parse = context;
    struct document *document = parse->document;
    struct element *element = make_element(parse, markup_local_name(name), attributes);
    element->parent = parse->open;
    element->document = document;
    element->line = markup_line(&parse->markup);
    *(parse->closed ? &parse->closed->next : parse->open ? &parse->open->child : &document->root) = element;
    parse->open = element;
    parse->closed = NULL;
    buffer_truncate(&parse->text, 0);
    add_keys(element);
    return true;
}

static void on_text(void *context, const char *text, size_t size)
{
    struct parse *parse = context;
    for (; size && !parse->text.size && (unsigned char)*text <= ' '; size--)
        text++;
    if (size && !parse->closed)
        buffer_append(&parse->text, text, size);
}

static bool on_end(void *context)
{
    enum { LONG_TEXT = 2048 };
    struct parse *parse = context;
    size_t size = parse->text.size;
    while (size && (unsigned char)parse->text.data[size - 1] <= ' ')
        size--;
    buffer_truncate(&parse->text, size);
    struct element *element = parse->open;
    element->owns_text = size > LONG_TEXT;
    if (element->owns_text) {
        element->text = memory_resize(buffer_take(&parse->text), size + 1, 1);
        POINTER_PUSH(parse->document->owners, parse->document->owner_count) = element;
    } else if (size) {
        element->text = memcpy(allocate(parse, size + 1), parse->text.data, size);
    }
    buffer_truncate(&parse->text, 0);
    parse->closed = parse->open;
    parse->open = parse->open->parent;
    return true;
}

void document_finish(struct document *document)
{
    for (size_t i = 0; i < document->owner_count; i++)
        element_drop_text(document->owners[i]);
    free(document->owners);
    arena_finish(&document->arena);
    free(document->keys);
    *document = (struct document){document->path, document->folder, document->effort};
}

bool document_damaged(const struct document *document, int line, const char *message, struct error *err)
{
    struct importer named = {document->path, .err = err};
    return importer_damaged(&named, line, "%s", message);
}

static bool parse_text(struct document *document, const struct buffer *file, struct error *err)
{
    struct parse parse = {{&parse, "UTF-8", on_start, on_end, on_text}, document};
    if (!markup_start(&parse.markup, err))
        return false;
    bool ok = markup_read(&parse.markup, buffer_text(file), file->size);
    if (!ok) {
        bool cut_short = element_is(document->root, "COLLADA") && !strstr(file->data, "/COLLADA");
        document_damaged(document, markup_line(&parse.markup),
                         cut_short && !parse.markup.failed ? "it ends before its </COLLADA>" : parse.markup.problem,
                         err);
    }
    markup_finish(&parse.markup);
    buffer_finish(&parse.text);
    return ok;
}

bool document_read(struct document *document, struct buffer *file, struct importer *importer)
{
    struct error first;
    bool ok = textfile_decode(file, document->path, importer->err);
    if (ok && !parse_text(document, file, &first)) {
        document_finish(document);
        struct buffer mended = document_mend(buffer_text(file));
        buffer_finish(file);
        *file = mended;
        ok = parse_text(document, file, importer->err);
    }
    buffer_finish(file);
    return ok;
}

static struct element *first_named(struct element *element, const char *name, size_t length)
{
    for (; element; element = element->next) {
        ++*element->document->effort;
        if (*element->name == *name && strncmp(element->name, name, length) == 0 && !element->name[length])
            break;
    }
    return element;
}

struct element *element_child(const struct element *parent, const char *path)
{
    size_t length = strcspn(path, "/");
    struct element *child = parent ? first_named(parent->child, path, length) : NULL;
    return path[length] ? element_child(child, path + length + 1) : child;
}

struct element *element_next(const struct element *element)
{
    return element ? first_named(element->next, element->name, strlen(element->name)) : NULL;
}

struct element *element_extra(const struct element *element, const char *name)
{
    struct element *found = NULL;
    EACH_CHILD (extra, element, "extra")
        EACH_CHILD (technique, extra, "technique")
            found = found ? found : element_child(technique, name);
    return found;
}

struct element *element_input(const struct element *parent, const char *semantic)
{
    EACH_CHILD (input, parent, "input")
        if (text_equal(element_attribute(input, "semantic"), semantic))
            return input;
    return NULL;
}

const char *element_attribute(const struct element *element, const char *name)
{
    for (const char **pair = element ? element->attributes : NULL; pair && *pair; pair += 2) {
        ++*element->document->effort;
        if (**pair == *name && strcmp(*pair, name) == 0)
            return pair[1];
    }
    return "";
}

const char *element_text(const struct element *element)
{
    return element && element->text ? element->text : "";
}

const char *element_label(const struct element *element)
{
    const char *name = element_attribute(element, "name"), *id = element_attribute(element, "id");
    return *name ? name : *id ? id : element_attribute(element, "sid");
}

void element_drop_text(struct element *element)
{
    if (element->owns_text)
        free(element->text);
    element->text = NULL;
}
