/* A COLLADA file as a tree of elements. The functions that take an element also take NULL, and then find nothing. */
#pragma once

#include "import/importer.h"

#define SPACES " \t\r\n"

struct element {
    const char *name;        /* without its prefix */
    const char **attributes; /* names and values in turn, then NULL */
    char *text;              /* trimmed; NULL if it has none, or has children */
    struct element *parent, *child, *next;
    struct document *document;
    int line;
    bool owns_text;
    void *made;            /* the reader's, so that it is read once */
    struct member *member; /* what a channel that targets it would drive */
};

/* Set the first part, and zero the rest. */
struct document {
    const char *path;   /* for messages */
    const char *folder; /* of the files that it names, from the model's folder or the archive's root */
    size_t *effort;     /* each search adds its steps */

    struct element *root;
    struct key *keys;
    size_t key_count, key_room;
    bool repeats_ids;
    struct arena arena;
    struct element **owners; /* of their texts */
    size_t owner_count;
};

/* It frees the file. Finish the document whatever the result. */
bool document_read(struct document *document, struct buffer *file, struct importer *importer);
void document_finish(struct document *document);

/* Fills the error, and gives false. */
bool document_damaged(const struct document *document, int line, const char *message, struct error *err);

/* A copy of a text that is not well formed, with the faults mended that exporters make. Lines keep their numbers. */
struct buffer document_mend(const char *text);

/* The element of this kind and id; with a kind of "", of any. Where ids repeat, one that is near `from` is preferred.
 */
struct element *element_by_id(const struct element *from, const char *kind, const char *id);

/* The child of this kind that has the key: a <newparam>'s sid, a <setparam>'s ref, an <instance_material>'s symbol or
 * a <bind_vertex_input>'s semantic. */
struct element *element_by_key(const struct element *parent, const char *kind, const char *key);

/* By a path of names such as "optics/technique_common", taking the first child of each name. */
struct element *element_child(const struct element *parent, const char *path);

/* The next sibling of the same name. */
struct element *element_next(const struct element *element);

#define EACH_CHILD(child, parent, name) \
    for (struct element * (child) = element_child(parent, name); (child); (child) = element_next(child))

/* The first of this name in any <technique> of any of the element's <extra>s. */
struct element *element_extra(const struct element *element, const char *name);

/* The first <input> of this semantic. */
struct element *element_input(const struct element *parent, const char *semantic);

/* Each gives "" for none. */
const char *element_attribute(const struct element *element, const char *name);
const char *element_text(const struct element *element);

/* Its name, or else its id or its sid. */
const char *element_label(const struct element *element);

/* Frees a long text that has been read. */
void element_drop_text(struct element *element);

static inline bool element_is(const struct element *element, const char *name)
{
    return element && *element->name == *name && strcmp(element->name, name) == 0;
}
