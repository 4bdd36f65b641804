#include "api/settings.h"

#include <stdlib.h>
#include <string.h>

#include "api/image.h"
#include "base/map.h"
#include "model/texture.h"

/* One key's value: text, a number, a list of them, an image, or nothing. */
struct setting {
    char *key, *text;
    double *numbers;
    size_t count;
    bool is_list;
    struct bitmap bitmap;
    struct error *failure; /* optional: it waits for the settings to be used */
};

struct glshot_settings {
    struct setting **items;
    size_t count;
    struct map by_key;
};

struct glshot_settings *glshot_settings_create(void)
{
    return memory_zeroed(1, sizeof(struct glshot_settings));
}

static void clear(struct setting *setting)
{
    free(setting->text);
    free(setting->numbers);
    image_finish(&setting->bitmap.pixels);
    free(setting->failure);
    *setting = (struct setting){setting->key};
}

void glshot_settings_destroy(struct glshot_settings *settings)
{
    if (!settings)
        return;
    for (size_t i = 0; i < settings->count; i++) {
        clear(settings->items[i]);
        free(settings->items[i]->key);
        free(settings->items[i]);
    }
    free(settings->items);
    map_finish(&settings->by_key, NULL);
    free(settings);
}

/* With no value. A NULL key is "", which nothing takes. */
static struct setting *setting_for(struct glshot_settings *settings, const char *key)
{
    key = key ? key : "";
    void **slot = map_slot(&settings->by_key, key, strlen(key));
    if (!*slot) {
        *slot = POINTER_PUSH(settings->items, settings->count) = memory_zeroed(1, sizeof(struct setting));
        ((struct setting *)*slot)->key = memory_strdup(key);
    }
    clear(*slot);
    return *slot;
}

static void fail(struct setting *setting, const struct error *err)
{
    setting->failure = memory_zeroed(1, sizeof *err);
    error_fill(setting->failure, err->kind, NOWHERE, "`%s`: %s", setting->key, err->message);
    error_fill_hint(setting->failure, "%s", err->hint);
}

void glshot_settings_set(struct glshot_settings *settings, const char *key, const char *text)
{
    if (settings)
        setting_for(settings, key)->text = text ? memory_strdup(text) : NULL;
}

static void set_numbers(struct setting *setting, const double *numbers, size_t count, bool is_list)
{
    struct error err;
    if (count > NODE_MAX_COUNT || (count && !numbers)) {
        error_fill(&err, ERROR_INPUT, NOWHERE, "the numbers are NULL, or more than the limit of %d", NODE_MAX_COUNT);
        fail(setting, &err);
        return;
    }
    setting->numbers =
        count ? memcpy(memory_resize(NULL, count, sizeof *numbers), numbers, count * sizeof *numbers) : NULL;
    setting->count = count;
    setting->is_list = is_list;
}

void glshot_settings_set_number(struct glshot_settings *settings, const char *key, double number)
{
    if (settings)
        set_numbers(setting_for(settings, key), &number, 1, false);
}

void glshot_settings_set_numbers(struct glshot_settings *settings, const char *key, const double *numbers, size_t count)
{
    if (settings)
        set_numbers(setting_for(settings, key), numbers, count, true);
}

void glshot_settings_set_image(struct glshot_settings *settings, const char *key, const struct glshot_image *image)
{
    if (!settings)
        return;
    struct setting *setting = setting_for(settings, key);
    struct glshot_image own;
    struct error err;
    if (call_read_struct(image, &own, sizeof own, "image", &err) &&
        image_from_caller(&own, &setting->bitmap.pixels, &err))
        setting->bitmap = bitmap_from_pixels(setting->bitmap.pixels);
    else
        fail(setting, &err);
}

struct builder {
    struct arena *arena;
    struct error *err;
    struct map inner; /* maps, lists and values, by their keys so far */
    size_t most_items;
};

static struct node *add_node(struct arena *arena, enum node_kind kind)
{
    return arena_copy(arena, &(struct node){kind, .text = ""}, 1, sizeof(struct node));
}

static const char *number_text(double number, struct arena *arena)
{
    struct buffer text = {0};
    text_append_number(&text, number);
    return arena_adopt(arena, buffer_take(&text));
}

static void fill_value(const struct setting *setting, bool borrows, struct node *node, struct arena *arena)
{
    if (setting->is_list) {
        *node =
            (struct node){NODE_LIST, .text = "", setting->count, arena_zeroed(arena, setting->count, sizeof(void *))};
        for (size_t i = 0; i < setting->count; i++)
            node->items[i] = node_from_text(arena, number_text(setting->numbers[i], arena));
    } else if (setting->bitmap.pixels.data) {
        struct bitmap *bitmap = ARENA_CLONE(arena, setting->bitmap);
        if (!borrows)
            bitmap->pixels.data = arena_copy(arena, bitmap->pixels.data, image_bytes(&bitmap->pixels), 1);
        *node = (struct node){NODE_TEXT, .text = "(an image)", .bitmap = bitmap};
    } else if (setting->text || setting->numbers) {
        node->kind = NODE_TEXT;
        node->text = setting->text ? arena_strdup(arena, setting->text) : number_text(*setting->numbers, arena);
    }
}

/* A part of a key that is all digits makes its parent a list. NULL on failure. */
static struct node *add_child(struct builder *builder, struct node *parent, const char *key, const char *part,
                              size_t length)
{
    struct arena *arena = builder->arena;
    bool is_index = length && strspn(part, "0123456789") == length && part > key;
    size_t index = is_index ? strtoul(part, NULL, 10) : parent->count;
    parent->kind = parent->kind != NODE_EMPTY ? parent->kind : is_index ? NODE_LIST : NODE_MAP;
    if (parent->kind != (is_index ? NODE_LIST : NODE_MAP) ||
        index >= (is_index ? builder->most_items : NODE_MAX_KEYS)) {
        error_at(builder->err, NOWHERE, "the setting `%.200s` does not fit in with the others", key);
        error_hint(builder->err, "count a list's items from 0 with no gap, and give a map up to %d names",
                   NODE_MAX_KEYS);
        return NULL;
    }
    for (; parent->count <= index; parent->count++) {
        parent->items = arena_grow(arena, parent->items, parent->count, sizeof(void *));
        parent->items[parent->count] = add_node(arena, NODE_EMPTY);
    }
    if (!is_index) {
        parent->keys = arena_grow(arena, parent->keys, index, sizeof(void *));
        parent->keys[index] = node_from_text(arena, arena_strndup(arena, part, length));
    }
    return (struct node *)parent->items[index];
}

/* NULL on failure. */
static struct node *node_for(struct builder *builder, const struct glshot_settings *settings, struct node *root,
                             const char *key)
{
    struct node *node = root;
    const char *part = key;
    for (int depth = 0; depth < NODE_MAX_DEPTH; depth++) {
        size_t length = strcspn(part, "/"), so_far = (size_t)(part - key) + length;
        void **slot = map_slot(&builder->inner, key, so_far);
        node = *slot = *slot ? *slot : add_child(builder, node, key, part, length);
        if (!node || !part[length])
            return node;
        if (map_get(&settings->by_key, key, so_far)) {
            error_at(builder->err, NOWHERE, "`%.*s` has a value, so `%s` cannot be set too", (int)so_far, key, key);
            return NULL;
        }
        part += length + 1;
    }
    error_at(builder->err, NOWHERE, "the setting `%.200s` is nested more than %d deep", key, NODE_MAX_DEPTH);
    return NULL;
}

const struct node *settings_to_node(const struct glshot_settings *settings, bool borrows, struct arena *arena,
                                    struct error *err)
{
    struct node *root = add_node(arena, NODE_MAP);
    struct builder builder = {arena, err, .most_items = settings ? settings->count : 0};
    for (size_t i = 0; root && settings && i < settings->count; i++) {
        const struct setting *setting = settings->items[i];
        struct node *node = setting->failure ? NULL : node_for(&builder, settings, root, setting->key);
        if (node)
            fill_value(setting, borrows, node, arena);
        else if (setting->failure)
            *err = *setting->failure;
        root = node ? root : NULL;
    }
    map_finish(&builder.inner, NULL);
    return root;
}

bool settings_read(const struct glshot_settings *settings, struct reader *reader, const char *what,
                   const struct field_set *sets)
{
    const struct node *node = settings_to_node(settings, true, reader->arena, reader->err);
    return node && fields_read(reader, node, what, sets);
}
