#include "app/suite/report/mapping.h"

#include <math.h>
#include <string.h>

/* The layout of every list. It is copied, since each has a type of its own. */
struct list {
    char *items;
    size_t count;
};

static bool is_zero(const char *bytes, size_t size)
{
    return !*bytes && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static json_t *write_struct(const struct mapping_member *member, const char *whole)
{
    json_t *object = json_object();
    for (; member->key; member++)
        if (member->applies ? member->applies(whole) : !is_zero(whole + member->offset, member->mapping->size))
            json_object_set_new_nocheck(object, member->key, mapping_write(member->mapping, whole + member->offset));
    return object;
}

static json_t *write_array(const struct mapping *item, struct list list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(array, mapping_write(item, list.items + i * item->size));
    return array;
}

json_t *mapping_write(const struct mapping *mapping, const void *value)
{
    struct list list;
    const char *pointer;
    switch (mapping->kind) {
    case MAPPING_TEXT:
    case MAPPING_TEXT_OR_NULL:
        pointer = *(const char *const *)value;
        return json_text(mapping->kind == MAPPING_TEXT || (pointer && *pointer) ? pointer : NULL);
    case MAPPING_BOOL:
        return json_boolean(*(const bool *)value);
    case MAPPING_INT:
        return json_integer(*(const int *)value);
    case MAPPING_SIZE:
        return json_integer((json_int_t) * (const size_t *)value);
    case MAPPING_DOUBLE:
        return isfinite(*(const double *)value) ? json_real(*(const double *)value) : json_null();
    case MAPPING_ENUM:
        return json_string(mapping->names[*(const unsigned *)value]);
    case MAPPING_INTS:
        return write_array(&(struct mapping){MAPPING_INT, sizeof(int)},
                           (struct list){(char *)value, mapping->size / sizeof(int)});
    case MAPPING_STRUCT:
        return write_struct(mapping->members, value);
    case MAPPING_POINTER:
        memcpy(&pointer, value, sizeof pointer);
        return pointer ? mapping_write(mapping->item, pointer) : json_null();
    default:
        memcpy(&list, value, sizeof list);
        return write_array(mapping->item, list);
    }
}

static void read_struct(const struct mapping_member *member, const json_t *object, char *whole, struct arena *arena)
{
    for (; member->key; member++) {
        const json_t *json = json_object_get(object, member->key);
        if (json || member->applies)
            mapping_read(member->mapping, json, whole + member->offset, arena);
    }
}

static struct list read_list(const struct mapping *item, const json_t *array, struct arena *arena)
{
    struct list list = {arena_zeroed(arena, 0, 1)};
    for (; list.count < json_array_size(array); list.count++) {
        list.items = arena_grow(arena, list.items, list.count, item->size);
        mapping_read(item, json_array_get(array, list.count), list.items + list.count * item->size, arena);
    }
    return list;
}

void mapping_read(const struct mapping *mapping, const json_t *json, void *value, struct arena *arena)
{
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    struct list list = {0};
    switch (mapping->kind) {
    case MAPPING_TEXT:
    case MAPPING_TEXT_OR_NULL:
        *(const char **)value = arena_strdup(arena, text);
        break;
    case MAPPING_BOOL:
        *(bool *)value = json_is_true(json);
        break;
    case MAPPING_INT:
        *(int *)value = (int)json_integer_value(json);
        break;
    case MAPPING_SIZE:
        *(size_t *)value = (size_t)json_integer_value(json);
        break;
    case MAPPING_DOUBLE:
        *(double *)value = json_is_number(json) ? json_number_value(json) : INFINITY;
        break;
    case MAPPING_ENUM:
        for (unsigned i = 0; mapping->names[i]; i++)
            if (!i || text_equal(mapping->names[i], text))
                *(unsigned *)value = i;
        break;
    case MAPPING_INTS:
        for (size_t i = 0; i < mapping->size / sizeof(int); i++)
            ((int *)value)[i] = (int)json_integer_value(json_array_get(json, i));
        break;
    case MAPPING_STRUCT:
        read_struct(mapping->members, json, value, arena);
        break;
    case MAPPING_POINTER:
        if (json && !json_is_null(json))
            mapping_read(mapping->item, json, list.items = arena_zeroed(arena, 1, mapping->item->size), arena);
        memcpy(value, &list.items, sizeof list.items);
        break;
    case MAPPING_LIST:
        list = read_list(mapping->item, json, arena);
        memcpy(value, &list, sizeof list);
    }
}
