#include "scene/passes/probe.h"

#include <math.h>
#include <stdlib.h>

#include "compare/tolerance.h"

/* The first three are the kinds of number. */
enum {
    KEY_FLOATS,
    KEY_INTS,
    KEY_UINTS,
    KEY_OFFSET,
    KEY_BUFFER,
    KEY_AT,
    KEY_COLOR,
    KEY_VALUE,
    KEY_PASS,
    KEY_OUTPUT,
    KEY_WITHIN,
    KEY_RELATIVE
};

#define BUFFER_KEYS (FIELD_BIT(KEY_AT) - 1)
#define PIXEL_KEYS (FIELD_BIT(KEY_WITHIN) - FIELD_BIT(KEY_AT))

struct written {
    struct probe probe;
    const char *pass, *output, *buffer;
    int offset;
    field_mask given;
};

static bool read_point(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    return tolerance_read_pixels(node, 2, out) ||
           reader_expected(reader, node, "[X, Y] in whole pixels from the top left");
}

/* YAML spells the numbers that are not finite with a point, as in -.inf. */
static bool read_value(struct reader *reader, const struct node *node, double *out)
{
    const char *unsigned_text = node->text + (*node->text == '-');
    char *end;
    *out = strtod(node->text, &end);
    if (*end && *unsigned_text == '.')
        *out = strtod(unsigned_text + 1, &end) * (*node->text == '-' ? -1 : 1) * INFINITY;
    return (*node->text && !*end) || reader_expected(reader, node, "a number, nan or inf, or a list of them");
}

static bool add_values(struct reader *reader, const struct node *node, double **items, size_t *count)
{
    if (node->kind != NODE_LIST || !node->count)
        return read_value(reader, node, ARRAY_PUSH(*items, *count));
    for (size_t i = 0; i < node->count; i++)
        if (!add_values(reader, node->items[i], items, count))
            return false;
    return true;
}

static bool read_values(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    double *items = NULL;
    size_t count = 0;
    bool ok = add_values(reader, node, &items, &count);
    *(struct numbers *)out = (struct numbers){arena_adopt(reader->arena, items), count};
    return ok;
}

static const struct field fields[] = {
    [KEY_FLOATS] = {"floats", read_values, MEMBER(written, probe.values)},
    [KEY_INTS] = {"ints", read_values, MEMBER(written, probe.values)},
    [KEY_UINTS] = {"uints", read_values, MEMBER(written, probe.values)},
    [KEY_OFFSET] = {"offset", field_whole, MEMBER(written, offset), 0, (double)BUFFERS_MAX_SIZE},
    [KEY_BUFFER] = {"buffer", field_text, MEMBER(written, buffer)},
    [KEY_AT] = {"at", read_point, MEMBER(written, probe.at)},
    [KEY_COLOR] = {"color", field_colour, MEMBER(written, probe.colour)},
    [KEY_VALUE] = {"value", read_values, MEMBER(written, probe.values)},
    [KEY_PASS] = {"pass", field_text, MEMBER(written, pass)},
    [KEY_OUTPUT] = {"output", field_text, MEMBER(written, output)},
    [KEY_WITHIN] = {"within", field_number, MEMBER(written, probe.within), 0, FIELD_HUGE},
    [KEY_RELATIVE] = {"relative", field_number, MEMBER(written, probe.relative), 0, 1},
    {0},
};

static bool settle_buffer(struct reader *reader, struct written *written, const struct scene_buffers *buffers)
{
    struct probe *probe = &written->probe;
    field_mask kinds = written->given & (FIELD_BIT(KEY_OFFSET) - 1);
    if (!written->buffer || written->given & PIXEL_KEYS || __builtin_popcountll(kinds) != 1) {
        error_at(reader->err, probe->place,
                 "a probe of a buffer takes `buffer`, `offset`, and one of floats, ints and uints");
        return error_hint(reader->err, "`at`, `color` and `value` are for pixels");
    }
    probe->kind = (enum number_kind)__builtin_ctzll(kinds);
    probe->buffer = buffers_require(buffers, written->buffer, probe->place, reader->err);
    if (!probe->buffer)
        return false;
    if (written->offset % 4)
        return error_at(reader->err, probe->place, "`offset` counts bytes, and must be a multiple of 4");
    probe->offset = (size_t)written->offset / sizeof(union scalar);
    size_t end = (probe->offset + probe->values.count) * sizeof(union scalar);
    if (end > probe->buffer->size)
        return error_at(reader->err, probe->place, "the probe reaches to byte %zu, but buffer `%s` has %zu", end,
                        written->buffer, probe->buffer->size);
    reader->label = fields[probe->kind].key;
    for (size_t i = 0; i < probe->values.count; i++)
        if (!buffers_check_number(reader, probe->place, probe->values.items[i], probe->kind))
            return false;
    return true;
}

static bool settle_pixel(struct reader *reader, struct written *written, const struct passes *passes)
{
    enum { USUAL_LEVELS = 2 };
    struct probe *probe = &written->probe;
    bool colour = written->given & FIELD_BIT(KEY_COLOR);
    probe->everywhere = !(written->given & FIELD_BIT(KEY_AT));
    if (colour == (probe->values.count > 0) || (probe->everywhere && !written->pass)) {
        error_at(reader->err, probe->place, "a probe needs `at` and `color`");
        return error_hint(reader->err, "`value` may stand for `color`, and a probe of a `pass` may leave `at` out");
    }
    if (colour && (probe->within > UINT8_MAX || probe->within != floor(probe->within) || probe->relative > 0))
        return error_at(reader->err, probe->place,
                        "with `color`, `within` must be a whole number from 0 to 255, and there is no `relative`");
    if (written->output && !written->pass)
        return error_at(reader->err, probe->place, "`output` names one of a pass's, so it needs `pass`");
    probe->within = colour && probe->by_format ? USUAL_LEVELS : probe->within;
    return !written->pass ||
           passes_find_output(passes, written->pass, written->output, probe->place, &probe->output, reader->err);
}

bool probes_read(struct reader *reader, const struct node *node, const struct passes *passes,
                 const struct scene_buffers *buffers, struct probes *out)
{
    size_t count = node_item_count(node);
    struct probe *probes = arena_zeroed(reader->arena, count, sizeof *probes);
    for (size_t i = 0; i < count; i++) {
        const struct node *item = node_item(node, i);
        struct written written = {.probe.place = item->place};
        reader->label = "probes";
        if (!fields_read_table(reader, item, "a probe", fields, &written, &written.given))
            return false;
        written.probe.by_format = written.given < FIELD_BIT(KEY_WITHIN);
        if (!(written.given & BUFFER_KEYS ? settle_buffer(reader, &written, buffers)
                                          : settle_pixel(reader, &written, passes)))
            return false;
        probes[i] = written.probe;
    }
    *out = (struct probes){probes, count};
    return true;
}
