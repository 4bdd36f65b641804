/* Reads a part's XML by a table of the elements that matter. Others are passed over, with all that is in them. */
#pragma once

#include "import/package.h"

/* In place of an index or id that is not given. */
#define XML_ABSENT UINT32_MAX

struct xml;

struct xml_element {
    const char *parent; /* "" for the root */
    const char *name;   /* without its prefix; "*" for any other, of any namespace */
    bool (*start)(struct xml *xml);
    bool (*end)(struct xml *xml);
};

struct xml_grammar {
    const struct xml_element *const *tables; /* NULL ends the list, and a row of zeros each table */
    const char *const *namespaces;           /* optional: those whose names count, besides the root's; NULL ends it */
};

struct xml {
    struct package *package;
    const struct entry *entry;
    void *context;
    const char *name;        /* of the element that starts */
    const char **attributes; /* its names and values in turn, then NULL */
    char text[16];           /* for `end`: how the text since the last start tag begins, without spaces */
};

bool xml_read(struct package *package, const struct entry *entry, const struct xml_grammar *grammar, void *context);
int xml_line(const struct xml *xml);

/* NULL if the prefix is not declared. */
const char *xml_namespace(const struct xml *xml, const char *prefix, size_t length);

/* Fails with the part's name and the line. */
#define xml_damaged(xml, ...)                                                                         \
    importer_damaged((xml)->package->importer, 0, "%s:%d: %.255s", (xml)->entry->name, xml_line(xml), \
                     text_format(&(xml)->package->importer->scratch, __VA_ARGS__))

/* An attribute with any prefix; "" if it is not there. */
const char *xml_text(const struct xml *xml, const char *name);

enum xml_need { XML_OPTIONAL, XML_REQUIRED };

/* These leave *out alone if an optional attribute is not there. Numbers are within MAX_COORDINATE. */
bool xml_index(struct xml *xml, const char *name, enum xml_need need, uint32_t *out);
bool xml_numbers(struct xml *xml, const char *name, enum xml_need need, float *out, size_t count);

/* The position of the attribute's value in `words`, which NULL ends. */
bool xml_word(struct xml *xml, const char *name, const char *const *words, int *out);

/* A list of any length, in the importer's scratch arena. */
bool xml_list(struct xml *xml, const char *name, const double **out, size_t *count);
