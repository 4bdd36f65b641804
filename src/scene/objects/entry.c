#include "scene/objects/entry.h"

#include <ctype.h>
#include <string.h>

const struct entry *entries_find(const struct entries *entries, const char *name)
{
    for (size_t i = 0; i < entries->count; i++)
        if (text_equal(entries->items[i].name, name))
            return &entries->items[i];
    return NULL;
}

struct entries entries_merge(struct arena *arena, struct entries over, struct entries under)
{
    if (!over.count)
        return under;
    struct entry *items = arena_zeroed(arena, over.count + under.count, sizeof *items);
    memcpy(items, over.items, over.count * sizeof *items);
    size_t count = over.count;
    for (size_t i = 0; i < under.count; i++)
        if (!entries_find(&over, under.items[i].name))
            items[count++] = under.items[i];
    return (struct entries){items, count};
}

struct entries entries_copy(const struct entries *entries, struct arena *arena)
{
    struct entry *items = entries->count ? arena_copy(arena, entries->items, entries->count, sizeof *items) : NULL;
    for (size_t i = 0; i < entries->count; i++) {
        struct entry *entry = &items[i];
        entry->name = arena_strdup(arena, entry->name);
        entry->place.file = arena_strdup_optional(arena, entry->place.file);
        entry->text = arena_strdup_optional(arena, entry->text);
        if (entry->numbers.items)
            entry->numbers.items = arena_copy(arena, entry->numbers.items, entry->numbers.count, sizeof(double));
        entry->texture = texture_copy(arena, entry->texture);
    }
    return (struct entries){items, entries->count};
}

struct glsl_names entries_as_names(const struct entries *entries, struct arena *arena)
{
    struct glsl_name *names = arena_zeroed(arena, entries->count, sizeof *names);
    for (size_t i = 0; i < entries->count; i++)
        names[i] = (struct glsl_name){entries->items[i].name, entries->items[i].text, entries->items[i].place};
    return (struct glsl_names){names, entries->count};
}

struct digest entries_digest(struct digest before, const struct entries *entries, bool places)
{
    struct digest digest = digest_add(before, &entries->count, sizeof entries->count);
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry *entry = &entries->items[i];
        const size_t facts[] = {entry->numbers.count, entry->numbers.colour, places ? (size_t)entry->place.line : 0};
        digest = digest_add_text(digest_add_text(digest_add(digest, facts, sizeof facts), entry->name), entry->text);
        digest = digest_add(digest, entry->numbers.items, entry->numbers.count * sizeof(double));
        digest = entry->texture ? texture_digest(digest, entry->texture) : digest;
    }
    return digest;
}

static bool check_map(struct reader *reader, const struct node *map)
{
    if (map->kind != NODE_MAP && map->kind != NODE_EMPTY)
        return reader_expected(reader, map, "a map of names to values");
    for (size_t i = 0; i < map->count; i++) {
        const char *name = map->keys[i]->text;
        if (!isalpha((unsigned char)*name) && *name != '_')
            return reader_expected(reader, map->keys[i], "given a name that begins with a letter");
    }
    return true;
}

/* A flag's value has no key of its own to be named by. */
static const char *label_for(struct reader *reader, const char *flag, const struct node *node, const char *name)
{
    return node->place.file ? name : text_format(reader->arena, "%s %s", flag, name);
}

bool entries_read(struct reader *reader, const struct node *map, entry_reader *read, struct entries *out)
{
    if (!check_map(reader, map))
        return false;
    const char *label = reader->label;
    struct entry *items = arena_zeroed(reader->arena, map->count, sizeof *items);
    for (size_t i = 0; i < map->count; i++) {
        items[i] =
            (struct entry){.name = arena_strdup(reader->arena, map->keys[i]->text), .place = map->items[i]->place};
        reader->label = label_for(reader, label, map, items[i].name);
        if (!read(reader, map->items[i], &items[i]))
            return false;
    }
    *out = entries_merge(reader->arena, (struct entries){items, map->count}, *out);
    return true;
}

struct uniform_list {
    const char *label;
    struct entry *items;
    size_t count;
};

static bool add_uniform(struct reader *reader, const char *name, const struct node *node, struct uniform_list *list)
{
    bool members = node->kind == NODE_MAP;
    if (members && !check_map(reader, node))
        return false;
    if (members || (node->kind == NODE_LIST && node->count && node->items[0]->kind == NODE_MAP)) {
        for (size_t i = 0; i < node->count; i++) {
            const char *inner = members
                                    ? text_format(reader->arena, "%s%s%s", name, *name ? "." : "", node->keys[i]->text)
                                    : text_format(reader->arena, "%s[%zu]", name, i);
            if (!add_uniform(reader, inner, node->items[i], list))
                return false;
        }
        return true;
    }
    if (list->count >= NODE_MAX_KEYS || strlen(name) > 1024)
        return error_at(reader->err, node->place, "past the limit of %d uniforms, or of 1024 characters in a name",
                        NODE_MAX_KEYS);
    struct entry *entry = ARRAY_PUSH(list->items, list->count);
    *entry = (struct entry){.name = name, .place = node->place};
    reader->label = label_for(reader, list->label, node, name);
    return reader_numbers(reader, node, &entry->numbers);
}

bool field_uniforms(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct entries *entries = out;
    struct uniform_list list = {.label = reader->label};
    bool ok = check_map(reader, node) && (node->kind == NODE_EMPTY || add_uniform(reader, "", node, &list));
    *entries =
        entries_merge(reader->arena, (struct entries){arena_adopt(reader->arena, list.items), list.count}, *entries);
    return ok;
}

static bool read_define(struct reader *reader, const struct node *node, struct entry *entry)
{
    entry->text = node->kind == NODE_EMPTY ? "1" : node->text;
    const char *line = text_format(reader->arena, "%s %s", entry->name, entry->text);
    if (node->kind > NODE_TEXT || strpbrk(line, "\r\n") || text_ends_with(line, "\\") || strstr(line, "/*"))
        return reader_expected(reader, node, "one line of GLSL");
    return true;
}

bool field_defines(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    if (node->kind != NODE_LIST && node->kind != NODE_TEXT)
        return entries_read(reader, node, read_define, out);
    for (size_t i = 0; i < node_item_count(node) && i <= NODE_MAX_KEYS; i++) {
        const struct node *item = node_item(node, i);
        if (item->kind != NODE_TEXT || i == NODE_MAX_KEYS)
            return reader_expected(reader, item, "a map, or a list of up to %d NAME or NAME=VALUE", NODE_MAX_KEYS);
        if (!entries_read(reader, node_from_pair(reader->arena, item->text), read_define, out))
            return error_relocate(reader->err, item->place);
    }
    return true;
}

static bool read_name(struct reader *reader, const struct node *node, struct entry *entry)
{
    return field_text(reader, NULL, node, &entry->text);
}

bool field_names(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    return entries_read(reader, node, read_name, out);
}

bool field_folders(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct entries *entries = out;
    size_t count = node_item_count(node);
    struct entry *items = arena_zeroed(reader->arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        if (!field_path(reader, field, node_item(node, i), &items[i].name))
            return false;
    *entries = entries_merge(reader->arena, *entries, (struct entries){items, count});
    return true;
}

bool field_patterns(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct entries *entries = out;
    size_t count = node->kind == NODE_EMPTY ? 0 : node_item_count(node);
    if (entries->count + count > NODE_MAX_KEYS)
        return reader_expected(reader, node, "up to %d patterns", NODE_MAX_KEYS);
    struct entry *items = arena_zeroed(reader->arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const struct node *item = node_item(node, i);
        if (!*item->text)
            return reader_expected(reader, item, "a name or a pattern, or a list of them");
        items[i] = (struct entry){arena_strdup(reader->arena, item->text), item->place};
    }
    *entries = entries_merge(reader->arena, *entries, (struct entries){items, count});
    return true;
}
