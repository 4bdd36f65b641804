#include "config/node.h"

#include <string.h>

#include "base/text.h"

const struct node *node_from_text(struct arena *arena, const char *text)
{
    return arena_copy(arena, &(struct node){.kind = NODE_TEXT, .text = text}, 1, sizeof(struct node));
}

const struct node *node_from_pair(struct arena *arena, const char *pair)
{
    static const struct node empty = {.text = ""};
    const char *equals = strchrnul(pair, '=');
    const struct node **parts = arena_zeroed(arena, 2, sizeof(void *));
    parts[0] = node_from_text(arena, arena_strndup(arena, pair, (size_t)(equals - pair)));
    parts[1] = *equals ? node_from_text(arena, equals + 1) : &empty;
    struct node map = {.kind = NODE_MAP, .text = "", .count = 1, .keys = parts, .items = parts + 1};
    return arena_copy(arena, &map, 1, sizeof map);
}

const struct node *node_get(const struct node *map, const char *key)
{
    for (size_t i = 0; map->kind == NODE_MAP && i < map->count; i++)
        if (text_equal(map->keys[i]->text, key))
            return map->items[i];
    return NULL;
}

static bool is_among(const char *key, const char *const *keys)
{
    while (keys && *keys && !text_equal(*keys, key))
        keys++;
    return keys && *keys;
}

/* A map with no keys left says what an empty node does. */
struct digest node_digest(struct digest before, const struct node *node, const char *const *but)
{
    struct digest digest = digest_add_text(before, node->kind == NODE_LIST ? "[" : node->text);
    for (size_t i = 0; i < node->count; i++) {
        const char *key = node->kind == NODE_MAP ? node->keys[i]->text : "-";
        if (!is_among(key, but))
            digest = node_digest(digest_add_text(digest, key), node->items[i], NULL);
    }
    return digest_add_text(digest, "]");
}
