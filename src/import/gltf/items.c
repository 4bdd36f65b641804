/* Checked values from the document's JSON, and the reader's faults. */
#include <stdarg.h>
#include <stdio.h>

#include "import/gltf/reader.h"

/* Decoded data may take this much, and so many bytes more for each byte of the model's files. */
#define FREE_BYTES (512 * MEBIBYTE)
enum { MOST_GROWTH = 256 };

void gltf_fill_damaged(struct gltf_reader *reader, struct gltf_item item, const char *format, ...)
{
    if (reader->failed)
        return;
    reader->failed = true;
    char what[sizeof reader->importer->err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(what, sizeof what, format, args);
    va_end(args);
    if (item.list)
        importer_damaged(reader->importer, 0, "%s[%zu]: %s", item.list, item.index, what);
    else
        importer_damaged(reader->importer, 0, "%s", what);
}

bool gltf_fill_refusal(struct gltf_reader *reader, const char *hint, const char *message)
{
    if (reader->failed)
        return false;
    reader->failed = true;
    return importer_refuse(reader->importer, hint, "%s", message);
}

bool gltf_afford(struct gltf_reader *reader, struct gltf_item item, size_t count, size_t size)
{
    size_t limit = FREE_BYTES + MOST_GROWTH * reader->bytes_read;
    if (!size || count <= (limit - reader->bytes_made) / size) {
        reader->bytes_made += count * size;
        return !reader->failed;
    }
    return gltf_refuse(reader, "export it with fewer vertices, morph targets or instances",
                       "%s[%zu] takes the model past the limit of %zu MiB for a file of this size", item.list,
                       item.index, limit / MEBIBYTE);
}

struct gltf_item gltf_member(struct gltf_item object, const char *key)
{
    const json_t *value = json_object_get(object.json, key);
    object.json = json_is_null(value) ? NULL : value;
    return object;
}

struct gltf_item gltf_extension(struct gltf_item object, const char *name)
{
    return gltf_member(gltf_member(object, "extensions"), name);
}

size_t gltf_count(struct gltf_reader *reader, struct gltf_item object, const char *key)
{
    const json_t *list = gltf_member(object, key).json;
    if (list && !json_is_array(list))
        gltf_damaged(reader, object, "`%s` is not a list", key);
    return json_array_size(list);
}

struct gltf_item gltf_element(struct gltf_item object, const char *key, size_t index)
{
    const json_t *element = json_array_get(json_object_get(object.json, key), index);
    return object.list ? (struct gltf_item){element, object.list, object.index}
                       : (struct gltf_item){element, key, index};
}

static bool is_whole(const json_t *value)
{
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

struct gltf_item gltf_lookup(struct gltf_reader *reader, struct gltf_item index, struct gltf_item owner,
                             const char *list)
{
    if (!index.json)
        return index;
    if (!is_whole(index.json)) {
        gltf_damaged(reader, index, "an index into `%s` is not a whole number from 0 up", list);
        return (struct gltf_item){NULL, index.list, index.index};
    }
    size_t number = (size_t)json_number_value(index.json);
    struct gltf_item item = gltf_element(owner, list, number);
    if (json_is_object(item.json))
        return item;
    gltf_damaged(reader, index, "it names %s[%zu], which is not there", list, number);
    return (struct gltf_item){NULL, index.list, index.index};
}

struct gltf_item gltf_follow(struct gltf_reader *reader, struct gltf_item object, const char *key, const char *list)
{
    return gltf_lookup(reader, gltf_member(object, key), reader->document, list);
}

struct gltf_item gltf_require(struct gltf_reader *reader, struct gltf_item object, const char *key, const char *list)
{
    if (!gltf_member(object, key).json)
        gltf_damaged(reader, object, "`%s` is missing", key);
    return gltf_follow(reader, object, key, list);
}

static double bounded(const json_t *number)
{
    return fmin(fmax(json_number_value(number), -MAX_COORDINATE), MAX_COORDINATE);
}

double gltf_real(struct gltf_reader *reader, struct gltf_item object, const char *key, double otherwise)
{
    const json_t *value = gltf_member(object, key).json;
    if (value && !json_is_number(value))
        gltf_damaged(reader, object, "`%s` is not a number", key);
    return json_is_number(value) ? bounded(value) : otherwise;
}

size_t gltf_whole(struct gltf_reader *reader, struct gltf_item object, const char *key, size_t otherwise)
{
    const json_t *value = gltf_member(object, key).json;
    if (value && !is_whole(value))
        gltf_damaged(reader, object, "`%s` is not a whole number from 0 to %u", key, UINT32_MAX);
    return is_whole(value) ? (size_t)json_number_value(value) : otherwise;
}

bool gltf_reals(struct gltf_reader *reader, struct gltf_item object, const char *key, float *out, size_t count)
{
    const json_t *list = gltf_member(object, key).json;
    for (size_t i = 0; list && i < count; i++) {
        if (!json_is_number(json_array_get(list, i)))
            return gltf_damaged(reader, object, "`%s` is not a list of %zu number%s", key, count, text_plural(count));
        out[i] = (float)bounded(json_array_get(list, i));
    }
    return list != NULL;
}

const char *gltf_name(struct gltf_reader *reader, struct gltf_item object)
{
    return arena_strdup(reader->arena, json_text_at(object.json, "name"));
}
