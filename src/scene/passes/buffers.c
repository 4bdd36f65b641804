#include "scene/passes/buffers.h"

#include <math.h>
#include <string.h>

enum { MOST_BUFFERS = 256, LONGEST_STRIDE = 2048 };

struct written {
    const struct node *numbers[3]; /* by kind */
    const char *file;
    double size;
    bool finite;
};

bool buffers_check_number(struct reader *reader, struct place place, double value, enum number_kind kind)
{
    double low = kind == NUMBER_INT ? INT32_MIN : 0, high = kind == NUMBER_INT ? INT32_MAX : UINT32_MAX;
    return !number_is_whole(kind) || (value == floor(value) && value >= low && value <= high) ||
           error_at(reader->err, place, "`%s` takes whole numbers from %.0f to %.0f, not %.10g", reader->label, low,
                    high, value);
}

static bool read_numbers(struct reader *reader, const struct node *node, enum number_kind kind,
                         struct scene_buffer *out)
{
    struct numbers numbers;
    if (!reader_numbers(reader, node, &numbers))
        return false;
    union scalar *words = arena_zeroed(reader->arena, numbers.count, sizeof *words);
    for (size_t i = 0; i < numbers.count; i++) {
        if (!buffers_check_number(reader, node->place, numbers.items[i], kind))
            return false;
        if (kind == NUMBER_FLOAT)
            words[i].real = (float)numbers.items[i];
        else
            words[i].natural = (uint32_t)(int64_t)numbers.items[i];
    }
    out->data = words;
    out->size = numbers.count * sizeof *words;
    return true;
}

static bool read_file(const char *path, struct inputs *inputs, struct scene_buffer *out, struct error *err)
{
    const struct buffer *file = inputs_read(inputs, path, BUFFERS_MAX_SIZE, out->place, err);
    if (!file)
        return false;
    out->data = file->data;
    out->size = file->size;
    if (!text_starts_with(buffer_text(file), "\x93NUMPY"))
        return true;
    error_at(err, out->place, "%s is a NumPy file, and a buffer takes a file's bytes as they are", path);
    return error_hint(err, "save the array with its method `tofile`");
}

/* `room` is what the scene's earlier buffers have left. */
static bool settle_size(struct reader *reader, size_t wanted, size_t room, struct scene_buffer *buffer)
{
    if (wanted && wanted < buffer->size)
        return error_at(reader->err, buffer->place, "buffer `%s` has a `size` of %zu bytes, but its contents take %zu",
                        buffer->name, wanted, buffer->size);
    size_t size = wanted ? wanted : buffer->size;
    if (!size)
        return error_at(reader->err, buffer->place,
                        "buffer `%s` is empty: it needs floats, ints, uints, a file or a size", buffer->name);
    if (size > room) {
        error_at(reader->err, buffer->place, "buffer `%s`, of %zu bytes, is past the limit of %zu MiB for all buffers",
                 buffer->name, size, BUFFERS_MAX_SIZE / MEBIBYTE);
        return error_hint(reader->err, "`size` counts bytes");
    }
    if (size > buffer->size) {
        void *padded = arena_zeroed(reader->arena, size, 1);
        buffer->data = buffer->size ? memcpy(padded, buffer->data, buffer->size) : padded;
    }
    buffer->size = size;
    return true;
}

static bool read_buffer(struct reader *reader, const struct node *node, struct inputs *inputs, size_t room,
                        struct scene_buffer *buffer)
{
    static const struct field fields[] = {
        [NUMBER_FLOAT] = {"floats", field_node, .offset = offsetof(struct written, numbers[NUMBER_FLOAT])},
        [NUMBER_INT] = {"ints", field_node, .offset = offsetof(struct written, numbers[NUMBER_INT])},
        [NUMBER_UINT] = {"uints", field_node, .offset = offsetof(struct written, numbers[NUMBER_UINT])},
        {"file", field_path, MEMBER(written, file)},
        {"size", field_number, MEMBER(written, size), 1, FIELD_HUGE},
        {"finite", field_bool, MEMBER(written, finite)},
        {0},
    };
    struct written written = {.finite = node_get(node, "floats") != NULL};
    field_mask given = 0;
    if (!fields_read_table(reader, node, "a buffer", fields, &written, &given))
        return false;
    if (__builtin_popcountll(given & (FIELD_BIT(COUNT_OF(written.numbers) + 1) - 1)) > 1)
        return error_at(reader->err, node->place, "a buffer takes only one of floats, ints, uints and file");
    if (written.size != floor(written.size))
        return error_at(reader->err, node->place, "a buffer's `size` is a whole number of bytes");
    for (enum number_kind kind = 0; kind < COUNT_OF(written.numbers); kind++) {
        reader->label = fields[kind].key;
        if (written.numbers[kind] && !read_numbers(reader, written.numbers[kind], kind, buffer))
            return false;
    }
    buffer->finite = written.finite;
    return (!written.file || read_file(written.file, inputs, buffer, reader->err)) &&
           settle_size(reader, (size_t)written.size, room, buffer);
}

bool buffers_read(struct reader *reader, const struct node *map, struct inputs *inputs, struct scene_buffers *out)
{
    reader->label = "buffers";
    if (map->kind != NODE_MAP || map->count > MOST_BUFFERS)
        return reader_expected(reader, map, "a map of up to %d blocks' names to buffers", MOST_BUFFERS);
    struct scene_buffer *items = arena_zeroed(reader->arena, map->count, sizeof *items);
    size_t room = BUFFERS_MAX_SIZE;
    for (size_t i = 0; i < map->count; room -= items[i++].size) {
        items[i] = (struct scene_buffer){map->keys[i]->text, map->keys[i]->place};
        reader->label = items[i].name;
        if (!read_buffer(reader, map->items[i], inputs, room, &items[i]))
            return false;
    }
    *out = (struct scene_buffers){items, map->count};
    return true;
}

const struct scene_buffer *buffers_find(const struct scene_buffers *buffers, const char *name)
{
    for (size_t i = 0; i < buffers->count; i++)
        if (text_equal(buffers->items[i].name, name))
            return &buffers->items[i];
    return NULL;
}

const struct scene_buffer *buffers_require(const struct scene_buffers *buffers, const char *name, struct place place,
                                           struct error *err)
{
    const struct scene_buffer *found = buffers_find(buffers, name);
    if (found)
        return found;
    struct arena arena = {0};
    const char *names = "";
    for (size_t i = 0; i < buffers->count; i++)
        names = text_format(&arena, "%s%s%s", names, i ? "|" : "", buffers->items[i].name);
    reader_unknown(&(struct reader){&arena, err}, &(struct node){NODE_TEXT, .place = place, .text = name}, "buffer",
                   names);
    arena_finish(&arena);
    return NULL;
}

static bool read_feed(struct reader *reader, const struct node *node, struct buffer_feed *feed)
{
    static const struct field fields[] = {
        {"buffer", field_text, MEMBER(buffer_feed, buffer)},
        {"offset", field_whole, MEMBER(buffer_feed, offset), 0, (double)BUFFERS_MAX_SIZE},
        {"stride", field_whole, MEMBER(buffer_feed, stride), 4, LONGEST_STRIDE},
        {"size", field_whole, MEMBER(buffer_feed, size), 1, 4},
        {0},
    };
    if (node->kind != NODE_MAP)
        return field_text(reader, NULL, node, &feed->buffer);
    if (!fields_read_table(reader, node, "an attribute from a buffer", fields, feed, NULL))
        return false;
    if (feed->offset % 4 || feed->stride % 4)
        return error_at(reader->err, node->place, "`offset` and `stride` count bytes, and must be multiples of 4");
    return feed->buffer || error_at(reader->err, node->place, "`%s` needs a `buffer`", feed->attribute);
}

bool field_buffer_feeds(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    if (node->kind != NODE_MAP)
        return reader_expected(reader, node, "a map of attributes to buffers, such as {a_position: Points}");
    struct buffer_feed *items = arena_zeroed(reader->arena, node->count, sizeof *items);
    *(struct buffer_feeds *)out = (struct buffer_feeds){items, node->count};
    for (size_t i = 0; i < node->count; i++) {
        items[i] = (struct buffer_feed){node->keys[i]->text, .place = node->items[i]->place};
        if (!read_feed(reader, node->items[i], &items[i]))
            return false;
    }
    return true;
}

const struct buffer_feed *buffer_feeds_find(const struct buffer_feeds *feeds, const char *attribute)
{
    for (size_t i = 0; i < feeds->count; i++)
        if (text_equal(feeds->items[i].attribute, attribute))
            return &feeds->items[i];
    return NULL;
}
