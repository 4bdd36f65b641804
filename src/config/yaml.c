/* Builds nodes from libyaml's events. Its own loader has no bounds on nesting or aliases, and lets keys repeat. */
#include <ctype.h>
#include <string.h>
#include <yaml.h>

#include "base/map.h"
#include "base/text.h"
#include "config/json_events.h"
#include "config/node.h"

struct anchor {
    const struct node *node;
    size_t weight; /* in nodes, with aliases counted in full */
    int height;
};

struct builder {
    yaml_parser_t parser;
    struct json_events *json; /* stands in for the parser, unless it is NULL */
    yaml_event_t event;
    struct arena *arena;
    struct error *err;
    const char *path, *if_empty;
    const struct buffer *text;
    struct map anchors;
    size_t weight;
    int deepest;
    struct node *last_number; /* the latest scalar, if it ended in a digit */
    size_t last_end;
    const char *line;
    int line_number;
};

static struct place place_of(const struct builder *builder, yaml_mark_t mark)
{
    return (struct place){builder->path, (int)mark.line + 1, (int)mark.column + 1};
}

/* The start of a line. The search goes on from the line before, so that many calls stay cheap. */
static const char *line_at(struct builder *builder, int line)
{
    enum { ENOUGH = 400 };
    if (!builder->line || line < builder->line_number) {
        builder->line = buffer_text(builder->text);
        builder->line_number = 1;
    }
    int length = 0;
    if (line > builder->line_number)
        builder->line = text_line(builder->line, line - builder->line_number + 1, &length);
    builder->line_number = line;
    char *copy = arena_strndup(builder->arena, builder->line, ENOUGH);
    copy[strcspn(copy, "\r\n")] = '\0';
    return copy;
}

/* YAML takes what follows " #" as a comment, so an unquoted colour vanishes. */
static bool refuse_bare_colour(struct builder *builder, struct place place)
{
    const char *line = line_at(builder, place.line);
    for (const char *hash = strchr(line, '#'); hash; hash = strchr(hash + 1, '#')) {
        int digits = (int)strspn(hash + 1, "0123456789abcdefABCDEF");
        if (hash > line && strchr(" \t[,", hash[-1]) && (digits == 3 || digits == 6 || digits == 8) &&
            !isalnum((unsigned char)hash[1 + digits])) {
            place.column = (int)(hash - line) + 1;
            error_at(builder->err, place, "#%.*s has no quotes, so YAML reads it as a comment", digits, hash + 1);
            return error_hint(builder->err, "write \"#%.*s\"", digits, hash + 1);
        }
    }
    return true;
}

static bool explain_encoding(struct builder *builder)
{
    int line = 1;
    for (size_t i = 0; i < builder->parser.problem_offset && i < builder->text->size; i++)
        line += builder->text->data[i] == '\n';
    error_at(builder->err, ((struct place){builder->path, line, 0}), "this is not UTF-8 text: %s",
             builder->parser.problem);
    return error_hint(builder->err, "save the file as UTF-8");
}

static bool explain_failure(struct builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    if (parser->error == YAML_READER_ERROR)
        return explain_encoding(builder);
    struct place place = place_of(builder, parser->problem_mark), context = place_of(builder, parser->context_mark);
    const char *line = line_at(builder, place.line);
    if (memchr(line, '\t', strspn(line, " \t-"))) {
        error_at(builder->err, place, "a tab indents this line, which YAML does not allow");
        return error_hint(builder->err, "indent with spaces");
    }
    if (!refuse_bare_colour(builder, place) || (parser->context && !refuse_bare_colour(builder, context)))
        return false;
    error_at(builder->err, place, "not valid YAML: %s", parser->problem);
    if (parser->context)
        error_add_detail(builder->err, "%s that starts on line %d", parser->context, context.line);
    static const char *const strays[][2] = {
        {"\xc2\xa0", "the file has a no-break space; replace it with a plain one"},
        {"```", "remove the ``` lines, which belong to Markdown"},
        {"// ", "a comment starts with #, not //"},
    };
    for (size_t i = 0; i < COUNT_OF(strays); i++)
        if (strstr(buffer_text(builder->text), strays[i][0]))
            return error_hint(builder->err, "%s", strays[i][1]);
    return error_hint(builder->err, "check the indentation, brackets and quotes here and just above");
}

static bool advance(struct builder *builder)
{
    yaml_event_delete(&builder->event);
    if (builder->json)
        return json_events_next(builder->json, &builder->event);
    return yaml_parser_parse(&builder->parser, &builder->event) || explain_failure(builder);
}

static bool grow(struct builder *builder, struct place place, size_t weight, int depth)
{
    builder->weight += weight;
    builder->deepest = depth > builder->deepest ? depth : builder->deepest;
    if (depth > NODE_MAX_DEPTH)
        return error_at(builder->err, place, "lists and maps nest deeper than the limit of %d", NODE_MAX_DEPTH);
    if (builder->weight > NODE_MAX_COUNT)
        return error_at(builder->err, place, "the file holds more than the limit of %d values, counting aliases",
                        NODE_MAX_COUNT);
    return true;
}

static bool read_scalar(struct builder *builder, struct node *node)
{
    const yaml_event_t *event = &builder->event;
    const char *text = (const char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (strlen(text) != length)
        return error_at(builder->err, node->place, "text cannot hold a NUL character");
    if (plain && length == 0)
        return refuse_bare_colour(builder, node->place);
    if (plain && (text_equal(text, "~") || text_equal(text, "null")))
        return true;
    node->kind = NODE_TEXT;
    node->text = arena_strdup(builder->arena, text);
    if (builder->last_number && builder->last_end + 1 == event->start_mark.index && isdigit((unsigned char)*text))
        node->by_comma = builder->last_number->by_comma = true;
    builder->last_number = plain && isdigit((unsigned char)text[length - 1]) ? node : NULL;
    builder->last_end = event->end_mark.index;
    return true;
}

static const struct node *read_node(struct builder *builder, int depth);

static void add_item(struct node *node, const struct node *key, const struct node *item)
{
    if (key) {
        node->keys = memory_grow(node->keys, node->count, sizeof(void *));
        node->keys[node->count] = key;
    }
    node->items = memory_grow(node->items, node->count, sizeof(void *));
    node->items[node->count++] = item;
}

static bool add_pair(struct builder *builder, struct node *map, const struct node *key, const struct node *value)
{
    if (key->kind != NODE_TEXT)
        return error_at(builder->err, key->place, "a key must be a name");
    if (map->count >= NODE_MAX_KEYS)
        return error_at(builder->err, key->place, "this map has more than the limit of %d keys", NODE_MAX_KEYS);
    for (size_t i = 0; i < map->count; i++) {
        if (text_equal(map->keys[i]->text, key->text)) {
            error_at(builder->err, key->place, "duplicate key `%s`, first given on line %d", key->text,
                     map->keys[i]->place.line);
            return error_hint(builder->err, "remove one, or join them");
        }
    }
    add_item(map, key, value);
    return true;
}

/* `<<: *defaults` supplies the keys that the map does not give itself. */
static bool merge(struct builder *builder, struct node *map, const struct node *source)
{
    if (source->kind != NODE_MAP && source->kind != NODE_LIST)
        return error_at(builder->err, source->place, "`<<` takes a map, or a list of maps");
    for (size_t i = 0; i < source->count; i++) {
        bool ok = source->kind == NODE_LIST ? merge(builder, map, source->items[i])
                                            : node_get(map, source->keys[i]->text) ||
                                                  add_pair(builder, map, source->keys[i], source->items[i]);
        if (!ok)
            return false;
    }
    return true;
}

static bool read_items(struct builder *builder, struct node *node, int depth)
{
    const struct node *merged = NULL;
    while (advance(builder)) {
        if (builder->event.type == YAML_SEQUENCE_END_EVENT || builder->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(builder, node, merged);
        const struct node *first = read_node(builder, depth + 1);
        if (!first)
            return false;
        node->by_comma |= node->kind == NODE_LIST && first->by_comma;
        if (node->kind == NODE_LIST) {
            add_item(node, NULL, first);
            continue;
        }
        const struct node *value = advance(builder) ? read_node(builder, depth + 1) : NULL;
        if (value && !merged && text_equal(first->text, "<<"))
            merged = value;
        else if (!value || !add_pair(builder, node, first, value))
            return false;
    }
    return false;
}

static const struct node *read_alias(struct builder *builder, struct place place, int depth)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    const struct anchor *anchor = *map_slot(&builder->anchors, name, strlen(name));
    if (!anchor) {
        error_at(builder->err, place, "*%s refers to no finished &%s above it", name, name);
        return NULL;
    }
    return grow(builder, place, anchor->weight, depth + anchor->height) ? anchor->node : NULL;
}

/* Reads the node that begins at the current event. */
static const struct node *read_node(struct builder *builder, int depth)
{
    const yaml_event_t *event = &builder->event;
    struct place place = place_of(builder, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(builder, place, depth);

    bool scalar = event->type == YAML_SCALAR_EVENT, list = event->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *label = scalar ? event->data.scalar.anchor
                               : list ? event->data.sequence_start.anchor
                                      : event->data.mapping_start.anchor;
    const char *name = label ? arena_strdup(builder->arena, (const char *)label) : NULL;
    size_t weight_before = builder->weight;
    int deepest_before = builder->deepest;
    builder->deepest = 0;

    struct node *node = arena_zeroed(builder->arena, 1, sizeof *node);
    *node = (struct node){.kind = scalar ? NODE_EMPTY : list ? NODE_LIST : NODE_MAP, .place = place, .text = ""};
    bool ok =
        grow(builder, place, 1, depth) && (scalar ? read_scalar(builder, node) : read_items(builder, node, depth));
    if (!scalar) {
        arena_adopt(builder->arena, node->items);
        arena_adopt(builder->arena, node->keys);
    }
    if (name) {
        struct anchor anchor = {node, builder->weight - weight_before, builder->deepest - depth};
        *map_slot(&builder->anchors, name, strlen(name)) = arena_copy(builder->arena, &anchor, 1, sizeof anchor);
    }
    builder->deepest = deepest_before > builder->deepest ? deepest_before : builder->deepest;
    return ok ? node : NULL;
}

/* Moves on until an event of this type has passed, or the file ends. */
static bool skip_past(struct builder *builder, yaml_event_type_t type)
{
    for (bool passed = false; !passed && builder->event.type != YAML_STREAM_END_EVENT;) {
        passed = builder->event.type == type;
        if (!advance(builder))
            return false;
    }
    return true;
}

static const struct node *read_document(struct builder *builder)
{
    if (!skip_past(builder, YAML_DOCUMENT_START_EVENT))
        return NULL;
    if (builder->event.type == YAML_STREAM_END_EVENT) {
        error_at(builder->err, ((struct place){builder->path, 1, 0}), "the file is empty");
        error_hint(builder->err, "%s", builder->if_empty);
        return NULL;
    }
    const struct node *root = read_node(builder, 1);
    while (root && skip_past(builder, YAML_DOCUMENT_START_EVENT)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (builder->event.type != YAML_SCALAR_EVENT || builder->event.data.scalar.length > 0) {
            error_at(builder->err, place_of(builder, builder->event.start_mark), "a second YAML document begins here");
            error_hint(builder->err, "a file holds one document: remove the `---`, or split the file");
            break;
        }
    }
    return NULL;
}

static const struct node *read_yaml(struct builder *builder)
{
    if (!yaml_parser_initialize(&builder->parser))
        memory_exhausted();
    yaml_parser_set_input_string(&builder->parser, (const unsigned char *)buffer_text(builder->text),
                                 builder->text->size);
    const struct node *root = read_document(builder);
    yaml_event_delete(&builder->event);
    yaml_parser_delete(&builder->parser);
    map_finish(&builder->anchors, NULL);
    return root;
}

const struct node *node_parse_yaml(struct arena *arena, const char *path, const struct buffer *text,
                                   const char *if_empty, struct error *err)
{
    struct builder yaml = {.arena = arena, .err = err, .path = path, .text = text, .if_empty = if_empty}, strict = yaml;
    struct json_events json;
    strict.json = &json;
    bool may_be_json = json_events_init(&json, text);
    const struct node *root = may_be_json && advance(&strict) ? read_node(&strict, 1) : NULL;
    yaml_event_delete(&strict.event);
    root = root && json_events_end(&json) ? root : NULL;
    json_events_finish(&json);
    if (may_be_json && !json.problem)
        return root;
    /* YAML also takes comments, trailing commas and bare words. If it stops sooner, it has tripped on valid JSON. */
    root = read_yaml(&yaml);
    struct place place = place_of(&strict, json.mark);
    if (!root && json.problem && (err->line < place.line || (err->line == place.line && err->column < place.column))) {
        error_at(err, place, "not valid JSON: %s", json.problem);
        error_hint(err, "check the commas, brackets and quotes here and just above");
    }
    return root;
}
