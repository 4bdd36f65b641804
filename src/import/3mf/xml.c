#include "import/3mf/xml.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "import/markup.h"

#define SPACES " \t\r\n"

/* No table nests deeper. */
enum { MAX_KNOWN_DEPTH = 8 };

struct declaration {
    void **slot; /* of the prefix */
    void *before;
    size_t depth;
};

struct parse {
    struct xml xml;
    const struct xml_grammar *grammar;
    struct markup markup;
    const char *root_namespace;
    struct map prefixes;              /* to their namespaces */
    struct declaration *declarations; /* those in force */
    size_t declaration_count;
    const struct xml_element *open[MAX_KNOWN_DEPTH];
    size_t known, depth; /* open elements: those in `open`, and all */
};

int xml_line(const struct xml *xml)
{
    return markup_line(&((const struct parse *)xml)->markup);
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

static bool on_start(void *data, const char *name, const char **attributes)
{
    struct parse *parse = data;
    struct xml *xml = &parse->xml;
    xml->name = markup_local_name(name);
    xml->attributes = attributes;
    *xml->text = '\0';
    declare_prefixes(parse);
    if (!parse->depth)
        parse->root_namespace = namespace_of(parse, name, xml->name);
    bool wanted = parse->depth++ == parse->known && parse->known < MAX_KNOWN_DEPTH;
    const struct xml_element *row = wanted ? find_element(parse, name, xml->name) : NULL;
    if (row)
        parse->open[parse->known++] = row;
    return !row || !row->start || row->start(xml);
}

static bool on_end(void *data)
{
    struct parse *parse = data;
    const struct xml_element *row = parse->depth-- == parse->known ? parse->open[--parse->known] : NULL;
    bool ok = !row || !row->end || row->end(&parse->xml);
    while (parse->declaration_count && parse->declarations[parse->declaration_count - 1].depth == parse->depth) {
        const struct declaration *last = &parse->declarations[--parse->declaration_count];
        *last->slot = last->before;
    }
    return ok;
}

static void on_text(void *data, const char *text, size_t size)
{
    struct xml *xml = data;
    size_t length = strlen(xml->text);
    for (size_t i = 0; i < size && length + 1 < sizeof xml->text; i++)
        if (!isspace((unsigned char)text[i]))
            xml->text[length++] = text[i];
    xml->text[length] = '\0';
}

static bool take_piece(void *context, const char *data, size_t size)
{
    struct parse *parse = context;
    return markup_feed(&parse->markup, data, size) ||
           (*parse->markup.problem && xml_damaged(&parse->xml, "%s", parse->markup.problem));
}

bool xml_read(struct package *package, const struct entry *entry, const struct xml_grammar *grammar, void *context)
{
    struct parse parse = {{package, entry, context}, grammar, {&parse, NULL, on_start, on_end, on_text}};
    if (!markup_start(&parse.markup, package->importer->err))
        return false;
    bool ok = package_stream(package, entry, take_piece, &parse);
    markup_finish(&parse.markup);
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
        const char *local = markup_local_name(*pair);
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
