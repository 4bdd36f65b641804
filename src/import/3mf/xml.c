#include "import/3mf/xml.h"

#include <ctype.h>
#include <expat.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/library.h"

// clang-format off
#define EXPAT_FUNCTIONS(X) \
    X(XML_ErrorString) X(XML_GetCurrentByteIndex) X(XML_GetCurrentLineNumber) X(XML_GetErrorCode) X(XML_Parse) \
    X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetCharacterDataHandler) X(XML_SetElementHandler) \
    X(XML_SetEntityDeclHandler) X(XML_SetUserData) X(XML_StopParser)
// clang-format on

/* Expat 2.9 deprecates the functions that give the place, for some that earlier releases of its soname lack. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

LIBRARY_DEFINE(expat, EXPAT_FUNCTIONS);

#define SPACES " \t\r\n"

/* No table nests deeper. Expat keeps each open element, and reads an unfinished tag again with each piece. */
enum { MAX_KNOWN_DEPTH = 8, MAX_DEPTH = 1000, MAX_TAG_MEBIBYTES = 32 };

/* Expat's own handling of namespaces is not used, since it refuses a prefix that is not declared. Slicers write those,
 * and so do the 3MF Consortium's samples. */
struct declaration {
    void **slot; /* of the prefix */
    void *before;
    size_t depth;
};

struct parse {
    struct xml xml;
    XML_Parser parser;
    const struct xml_grammar *grammar;
    const char *root_namespace;
    struct map prefixes;              /* to their namespaces */
    struct declaration *declarations; /* those in force */
    size_t declaration_count;
    const struct xml_element *open[MAX_KNOWN_DEPTH];
    size_t known, depth; /* open elements: those in `open`, and all */
    size_t given;        /* bytes */
    bool failed, finished;
};

int xml_line(const struct xml *xml)
{
    XML_Size line = expat.XML_GetCurrentLineNumber(((const struct parse *)xml)->parser);
    return line < INT_MAX ? (int)line : INT_MAX;
}

static const char *local_name(const char *name)
{
    const char *separator = strrchr(name, ':');
    return separator ? separator + 1 : name;
}

const char *xml_namespace(const struct xml *xml, const char *prefix, size_t length)
{
    return map_get(&((const struct parse *)xml)->prefixes, prefix, length);
}

static const char *namespace_of(const struct parse *parse, const char *name, const char *local)
{
    const char *uri = xml_namespace(&parse->xml, name, name == local ? 0 : (size_t)(local - name) - 1);
    return uri ? uri : "";
}

static bool namespace_counts(const struct parse *parse, const char *name, const char *local)
{
    const char *uri = namespace_of(parse, name, local);
    bool counts = uri == parse->root_namespace || !*uri || text_equal(uri, parse->root_namespace);
    for (const char *const *known = parse->grammar->namespaces; !counts && known && *known; known++)
        counts = text_equal(uri, *known);
    return counts;
}

static void declare_prefixes(struct parse *parse)
{
    for (const char **pair = parse->xml.attributes; *pair; pair += 2) {
        if (strncmp(*pair, "xmlns", strlen("xmlns")) != 0)
            continue;
        const char *prefix = *pair + strlen("xmlns");
        prefix += *prefix == ':';
        void **slot = map_slot(&parse->prefixes, prefix, strlen(prefix));
        *ARRAY_PUSH(parse->declarations, parse->declaration_count) = (struct declaration){slot, *slot, parse->depth};
        *slot = arena_strdup(&parse->xml.package->importer->scratch, pair[1]);
    }
}

static const struct xml_element *find_element(const struct parse *parse, const char *name, const char *local)
{
    const char *parent = parse->known ? parse->open[parse->known - 1]->name : "";
    const struct xml_element *other = NULL;
    bool counts = namespace_counts(parse, name, local);
    for (const struct xml_element *const *table = parse->grammar->tables; *table; table++) {
        for (const struct xml_element *row = *table; row->name; row++) {
            if (counts && text_equal(row->name, local) && text_equal(row->parent, parent))
                return row;
            other = *row->name == '*' && text_equal(row->parent, parent) ? row : other;
        }
    }
    return other;
}

static void stop_unless(struct parse *parse, bool ok)
{
    if (!ok) {
        parse->failed = true;
        expat.XML_StopParser(parse->parser, XML_FALSE);
    }
}

static void on_start(void *data, const char *name, const char **attributes)
{
    struct parse *parse = data;
    struct xml *xml = &parse->xml;
    xml->name = local_name(name);
    xml->attributes = attributes;
    *xml->text = '\0';
    declare_prefixes(parse);
    if (!parse->depth)
        parse->root_namespace = namespace_of(parse, name, xml->name);
    bool wanted = parse->depth++ == parse->known && parse->known < MAX_KNOWN_DEPTH;
    const struct xml_element *row = wanted ? find_element(parse, name, xml->name) : NULL;
    if (row)
        parse->open[parse->known++] = row;
    if (parse->depth > MAX_DEPTH)
        stop_unless(parse, xml_damaged(xml, "elements nest more than %d deep", MAX_DEPTH));
    else if (row && row->start)
        stop_unless(parse, row->start(xml));
}

static void on_end(void *data, const char *name)
{
    (void)name;
    struct parse *parse = data;
    const struct xml_element *row = parse->depth-- == parse->known ? parse->open[--parse->known] : NULL;
    if (row && row->end && !parse->failed)
        stop_unless(parse, row->end(&parse->xml));
    while (parse->declaration_count && parse->declarations[parse->declaration_count - 1].depth == parse->depth) {
        const struct declaration *last = &parse->declarations[--parse->declaration_count];
        *last->slot = last->before;
    }
    parse->finished = !parse->depth;
}

static void on_text(void *data, const char *text, int size)
{
    struct xml *xml = data;
    size_t length = strlen(xml->text);
    for (int i = 0; i < size && length + 1 < sizeof xml->text; i++)
        if (!isspace((unsigned char)text[i]))
            xml->text[length++] = text[i];
    xml->text[length] = '\0';
}

/* An entity could expand without bound. */
static void on_entity(void *data, const char *name, int parameter, const char *value, int size, const char *base,
                      const char *system, const char *public, const char *notation)
{
    (void)parameter, (void)value, (void)size, (void)base, (void)system, (void)public, (void)notation;
    struct parse *parse = data;
    stop_unless(parse, xml_damaged(&parse->xml, "it declares the entity %s, and 3MF allows none", name));
}

static bool take_piece(void *context, const char *data, size_t size)
{
    struct parse *parse = context;
    /* What follows the root, such as padding, does not matter. */
    if (parse->finished)
        return true;
    parse->given += size;
    bool ok = expat.XML_Parse(parse->parser, data, (int)size, !size) == XML_STATUS_OK;
    if (parse->failed || parse->finished)
        return !parse->failed;
    if (!ok)
        return xml_damaged(&parse->xml, "%s", expat.XML_ErrorString(expat.XML_GetErrorCode(parse->parser)));
    XML_Index reached = expat.XML_GetCurrentByteIndex(parse->parser);
    return reached < 0 || parse->given - (size_t)reached <= MAX_TAG_MEBIBYTES * MEBIBYTE ||
           xml_damaged(&parse->xml, "a tag is longer than %d MiB", MAX_TAG_MEBIBYTES);
}

bool xml_read(struct package *package, const struct entry *entry, const struct xml_grammar *grammar, void *context)
{
    if (!library_open(&(struct library){SONAME_expat, "3MF files", "libexpat1", expat_names, &expat},
                      package->importer->err))
        return false;
    XML_Parser parser = expat.XML_ParserCreate(NULL);
    if (!parser)
        memory_exhausted();
    struct parse parse = {{package, entry, context}, parser, grammar};
    expat.XML_SetUserData(parser, &parse);
    expat.XML_SetElementHandler(parser, on_start, on_end);
    expat.XML_SetCharacterDataHandler(parser, on_text);
    expat.XML_SetEntityDeclHandler(parser, on_entity);
    bool ok = package_stream(package, entry, take_piece, &parse);
    expat.XML_ParserFree(parser);
    map_finish(&parse.prefixes, NULL);
    free(parse.declarations);
    return ok;
}

const char *xml_text(const struct xml *xml, const char *name)
{
    for (const char **pair = xml->attributes; *pair; pair += 2)
        if (**pair == *name && text_equal(*pair, name))
            return pair[1];
    for (const char **pair = xml->attributes; *pair; pair += 2) {
        const char *local = local_name(*pair);
        if (text_equal(local, name) && !text_starts_with(*pair, "xmlns:") &&
            namespace_counts((const struct parse *)xml, *pair, local))
            return pair[1];
    }
    return "";
}

static bool bad_value(struct xml *xml, const char *name, const char *wanted)
{
    const char *text = xml_text(xml, name);
    return *text ? xml_damaged(xml, "<%s> has %s=\"%.80s\", which is not %s", xml->name, name, text, wanted)
                 : xml_damaged(xml, "<%s> has no %s", xml->name, name);
}

static bool at_end(const char *text)
{
    return !text[strspn(text, SPACES)];
}

bool xml_index(struct xml *xml, const char *name, enum xml_need need, uint32_t *out)
{
    const char *text = xml_text(xml, name);
    if (!*text && need == XML_OPTIONAL)
        return true;
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || !at_end(end) || value < 0 || value >= XML_ABSENT)
        return bad_value(xml, name, "an index");
    *out = (uint32_t)value;
    return true;
}

static bool next_number(const char **text, double *out)
{
    char *end;
    *out = strtod(*text, &end);
    bool ok = end != *text && fabs(*out) <= MAX_COORDINATE;
    *text = ok ? end : *text;
    return ok;
}

bool xml_numbers(struct xml *xml, const char *name, enum xml_need need, float *out, size_t count)
{
    const char *text = xml_text(xml, name);
    if (!*text && need == XML_OPTIONAL)
        return true;
    size_t found = 0;
    for (double value; found < count && next_number(&text, &value);)
        out[found++] = (float)value;
    return (found == count && at_end(text)) ||
           bad_value(xml, name,
                     count == 1 ? "a number within 1e15"
                                : text_format(&xml->package->importer->scratch, "%zu numbers within 1e15", count));
}

bool xml_word(struct xml *xml, const char *name, const char *const *words, int *out)
{
    const char *text = xml_text(xml, name);
    text += strspn(text, SPACES);
    for (int i = 0; words[i]; i++) {
        if (text_starts_with(text, words[i]) && at_end(text + strlen(words[i]))) {
            *out = i;
            return true;
        }
    }
    return !*text || bad_value(xml, name, "a value that 3MF defines");
}

bool xml_list(struct xml *xml, const char *name, const double **out, size_t *count)
{
    const char *text = xml_text(xml, name);
    double *values = NULL;
    *count = 0;
    for (double value; next_number(&text, &value);)
        *ARRAY_PUSH(values, *count) = value;
    *out = arena_adopt(&xml->package->importer->scratch, values);
    return (*count && at_end(text)) || bad_value(xml, name, "a list of numbers");
}
