#include "base/json.h"

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    const char *c = text;
    while (*c >= ' ' && *c <= '~')
        c++;
    if (!*c)
        return json_stringn_nocheck(text, (size_t)(c - text));
    struct buffer printable = {0};
    text_append_printable(&printable, text);
    json_t *string = json_string(buffer_text(&printable));
    buffer_finish(&printable);
    return string;
}

json_t *json_from_error(const struct error *err)
{
    json_t *object = json_pack("{s:o}", "message", json_text(err->message));
    if (*err->file)
        json_object_set_new(object, "file", json_text(err->file));
    if (err->line > 0)
        json_object_set_new(object, "line", json_integer(err->line));
    if (err->column > 0)
        json_object_set_new(object, "column", json_integer(err->column));
    if (*err->detail)
        json_object_set_new(object, "detail", json_text(err->detail));
    if (*err->hint)
        json_object_set_new(object, "hint", json_text(err->hint));
    if (err->kind == ERROR_OMISSION)
        json_object_set_new(object, "incomplete", json_true());
    return object;
}

json_t *json_from_warnings(const struct warnings *warnings)
{
    json_t *list = json_array();
    for (size_t i = 0; i < warnings->count; i++)
        json_array_append_new(list, json_from_error(&warnings->items[i]));
    return list;
}

json_t *json_from_strings(const struct strings *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_text(list->items[i]));
    return array;
}

const char *json_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int append(const char *data, size_t size, void *out)
{
    buffer_append(out, data, size);
    return 0;
}

void json_append_to(struct buffer *out, const json_t *value, size_t flags)
{
    json_dump_callback(value, append, out, flags | JSON_REAL_PRECISION(10));
}
