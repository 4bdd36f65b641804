#include "config/field.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files/path.h"
#include "base/text.h"

static void hint_at_decimal_comma(struct reader *reader, const struct node *node)
{
    const char *comma = strchr(node->text, ',');
    if (node->by_comma ||
        (comma && comma > node->text && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)comma[1])))
        error_hint(reader->err, "a comma separates values; for a decimal comma, write a point, as in 0.5");
}

static const char *describe(struct reader *reader, const struct node *node)
{
    if (node->kind == NODE_TEXT)
        return text_format(reader->arena, "`%.80s`", node->text);
    if (node->kind == NODE_EMPTY)
        return "empty";
    return text_format(reader->arena, "this %s of %zu", node->kind == NODE_MAP ? "map" : "list", node->count);
}

/* The first item of a list that is no number, and no row if it may hold those. */
static const struct node *find_stray(const struct node *list, bool of_rows)
{
    for (size_t i = 0; list->kind == NODE_LIST && i < list->count; i++) {
        const struct node *item = list->items[i];
        double number;
        if (item->kind == NODE_TEXT ? !(text_to_number(item->text, &number) && fabs(number) <= FIELD_HUGE) : !of_rows)
            return item;
    }
    return NULL;
}

void reader_fill_expected(struct reader *reader, const struct node *node, const char *wanted, ...)
{
    char text[256];
    va_list args;
    va_start(args, wanted);
    vsnprintf(text, sizeof text, wanted, args);
    va_end(args);
    bool takes_list = (strstr(text, "number") || strstr(text, "pixels")) && !text_starts_with(text, "a number") &&
                      !text_starts_with(text, "a whole number");
    const struct node *stray = takes_list ? find_stray(node, strstr(text, "rows") != NULL) : NULL;
    if (stray) {
        error_at(reader->err, stray->place, "`%s` must be %s, but it holds %s", reader->label, text,
                 describe(reader, stray));
        error_hint(reader->err, "a number must be finite, and no further from 0 than %g", FIELD_HUGE);
    } else {
        error_at(reader->err, node->place, "`%s` must be %s, not %s", reader->label, text, describe(reader, node));
    }
    if (strstr(text, "number") && !strstr(text, "each row"))
        hint_at_decimal_comma(reader, stray ? stray : node);
}

bool reader_unknown(struct reader *reader, const struct node *name, const char *what, const char *choices)
{
    struct suggestion suggestion = {.word = name->text};
    struct buffer known = {0};
    char *rest = arena_strdup(reader->arena, choices);
    for (const char *choice; *choices && (choice = strsep(&rest, "|"));) {
        suggestion_offer(&suggestion, choice);
        buffer_printf(&known, "%s%s", known.size ? ", " : "", choice);
    }
    error_at(reader->err, name->place, "unknown %s `%.80s`", what, name->text);
    if (suggestion.best)
        error_hint(reader->err, "did you mean `%s`?", suggestion.best);
    else
        error_hint(reader->err, "use one of: %s", known.size ? buffer_text(&known) : "(there are none)");
    buffer_finish(&known);
    hint_at_decimal_comma(reader, name);
    return false;
}

size_t node_item_count(const struct node *node)
{
    return node->kind == NODE_LIST ? node->count : 1;
}

const struct node *node_item(const struct node *node, size_t index)
{
    return node->kind == NODE_LIST ? node->items[index] : node;
}

static bool read_in_range(struct reader *reader, const struct field *field, const struct node *node, bool whole,
                          double *out)
{
    if (text_to_number(node->text, out) && *out >= field->min && *out <= field->max && (!whole || *out == floor(*out)))
        return true;
    const char *kind = whole ? "a whole number" : "a number";
    if (field->max < FIELD_HUGE || fabs(*out) > FIELD_HUGE)
        return reader_expected(reader, node, "%s from %.10g to %.10g", kind, field->min, field->max);
    if (field->min > -FIELD_HUGE)
        return reader_expected(reader, node, field->min > 0 ? "%s above 0" : "%s of 0 or more", kind);
    return reader_expected(reader, node, "%s", kind);
}

bool field_number(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    return read_in_range(reader, field, node, false, out);
}

bool field_whole(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    double number;
    if (!read_in_range(reader, field, node, true, &number))
        return false;
    *(int *)out = (int)number;
    return true;
}

static int choice_index(const char *choices, const char *text)
{
    for (int index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncasecmp(choices, text, length) == 0)
            return index;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

char *field_choice_name(struct arena *arena, const char *choices, int index)
{
    for (; index > 0; index--)
        choices += strcspn(choices, "|") + 1;
    return arena_strndup(arena, choices, strcspn(choices, "|"));
}

bool reader_truth(const char *text, bool *out)
{
    int index = choice_index("false|true|no|yes|off|on", text);
    *out = index % 2 == 1;
    return index >= 0;
}

bool field_bool(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    return reader_truth(node->text, out) || reader_expected(reader, node, "true or false");
}

bool field_choice(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    int index = choice_index(field->choices, node->text);
    if (index < 0)
        return reader_expected(reader, node, "one of %s", field->choices);
    memcpy(out, &index, sizeof index);
    return true;
}

bool field_text(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    *(const char **)out = node->text;
    return *node->text || reader_expected(reader, node, "some text");
}

bool field_path(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    char *name = arena_strdup(reader->arena, node->text);
    /* A file written on Windows separates folders with backslashes. */
    for (char *c = name; node->place.file && (c = strchr(c, '\\'));)
        *c = '/';
    *(const char **)out = path_beside(reader->arena, node->place.file, name);
    if (reader->named)
        strings_add(reader->named, *(const char **)out);
    return *name || reader_expected(reader, node, "a path");
}

bool field_node(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)reader;
    (void)field;
    *(const struct node **)out = node;
    return true;
}

size_t reader_tuple(const struct node *node, size_t least, size_t most, double *out)
{
    struct arena arena = {0};
    char *rest = node->kind == NODE_TEXT ? arena_strdup(&arena, node->text) : NULL;
    size_t count = 0;
    bool ok = node->kind != NODE_MAP;
    for (; ok && (rest || count < node->count); count++) {
        const char *text = rest ? strsep(&rest, ",") : node->items[count]->text;
        ok = count < most && text_to_number(text, &out[count]) && fabs(out[count]) <= FIELD_HUGE;
    }
    arena_finish(&arena);
    return ok && count >= least ? count : 0;
}

bool field_floats(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    double numbers[4];
    size_t count = field->size / sizeof(float);
    if (!reader_tuple(node, count, count, numbers))
        return reader_expected(reader, node, "%zu numbers", count);
    for (size_t i = 0; i < count; i++)
        ((float *)out)[i] = (float)numbers[i];
    return true;
}

static bool text_to_colour(const char *text, double rgba[4])
{
    static const char *const named[] = {"#00000000", "#000", "#fff"};
    int index = choice_index("transparent|black|white", text);
    text = index >= 0 && (size_t)index < COUNT_OF(named) ? named[index] : text;
    if (*text++ != '#')
        return false;
    size_t digits = strspn(text, "0123456789abcdefABCDEF"), width = digits == 3 ? 1 : 2;
    if (text[digits] || (digits != 3 && digits != 6 && digits != 8))
        return false;
    rgba[3] = 1;
    for (size_t i = 0; i < digits / width; i++)
        rgba[i] = (double)strtol((char[]){text[i * width], text[i * width + width - 1], '\0'}, NULL, 16) / 255;
    return true;
}

bool field_colour(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    double rgba[4] = {0, 0, 0, 1};
    bool ok = text_to_colour(node->text, rgba) || reader_tuple(node, 3, 4, rgba);
    for (int i = 0; i < 4; i++) {
        if (ok && (rgba[i] < 0 || rgba[i] > 1)) {
            error_at(reader->err, node->place, "`%s` takes numbers from 0 to 1, not %g", reader->label, rgba[i]);
            return error_hint(reader->err, "divide levels by 255, or write the colour as \"#rrggbb\"");
        }
        ((float *)out)[i] = (float)rgba[i];
    }
    return ok ||
           reader_expected(reader, node,
                           "#rgb, #rrggbb, #rrggbbaa, three or four numbers from 0 to 1, white, black or transparent");
}

struct flattening {
    double *items;
    size_t count, colours;
};

static bool flatten_word(const char *text, struct flattening *flat)
{
    double values[4];
    bool truth;
    size_t count = 1;
    if (text_to_colour(text, values)) {
        count = 4;
        flat->colours++;
    } else if (reader_truth(text, &truth)) {
        values[0] = truth;
    } else if (!text_to_number(text, values) || fabs(values[0]) > 3e38) {
        return false;
    }
    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(flat->items, flat->count) = values[i];
    return true;
}

static bool flatten(struct reader *reader, const struct node *node, struct flattening *flat)
{
    bool ok = node->kind == NODE_TEXT || (node->kind == NODE_LIST && node->count > 0);
    for (size_t i = 0; ok && i < node->count; i++)
        if (!flatten(reader, node->items[i], flat))
            return false;
    if (node->kind == NODE_TEXT && node->place.file)
        ok = flatten_word(node->text, flat);
    char *rest = node->kind == NODE_TEXT && !node->place.file ? arena_strdup(reader->arena, node->text) : NULL;
    for (const char *word; ok && (word = strsep(&rest, ","));)
        ok = flatten_word(word + strspn(word, " "), flat);
    return ok || reader_expected(reader, node, "a number, true, false, a \"#rrggbb\" colour, or a list of them");
}

bool reader_numbers(struct reader *reader, const struct node *node, struct numbers *out)
{
    struct flattening flat = {0};
    bool ok = flatten(reader, node, &flat);
    *out = (struct numbers){arena_adopt(reader->arena, flat.items), flat.count, flat.colours * 4 == flat.count};
    return ok;
}

bool field_read(struct reader *reader, const struct field_set *set, size_t row, const struct node *node)
{
    const struct field *field = &set->fields[row];
    if (set->given)
        *set->given |= FIELD_BIT(row);
    return field->read(reader, field, node, (char *)set->target + field->offset);
}

static bool read_key(struct reader *reader, const struct node *key, const struct node *value, const char *what,
                     const struct field_set *sets)
{
    struct buffer known = {0};
    for (const struct field_set *set = sets; set->fields; set++) {
        for (size_t row = 0; set->fields[row].read; row++) {
            const char *name = set->fields[row].key;
            if (!name || set->skip & FIELD_BIT(row))
                continue;
            if (text_equal(name, key->text)) {
                buffer_finish(&known);
                reader->label = name;
                return field_read(reader, set, row, value);
            }
            buffer_puts(&known, known.size ? "|" : "");
            buffer_puts(&known, name);
        }
    }
    reader_unknown(reader, key, text_format(reader->arena, "key in %s:", what), buffer_text(&known));
    buffer_finish(&known);
    return false;
}

bool fields_read(struct reader *reader, const struct node *map, const char *what, const struct field_set *sets)
{
    if (map->kind != NODE_MAP && map->kind != NODE_EMPTY) {
        error_at(reader->err, map->place, "%s must be a map of keys and values", what);
        return error_hint(reader->err, "write `key: value`, with a space after the colon");
    }
    const char *label = reader->label;
    for (size_t i = 0; i < map->count; i++)
        if (!read_key(reader, map->keys[i], map->items[i], what, sets))
            return false;
    reader->label = label;
    return true;
}

bool fields_read_table(struct reader *reader, const struct node *map, const char *what, const struct field *fields,
                       void *target, field_mask *given)
{
    return fields_read(reader, map, what, (struct field_set[]){{fields, target, given, 0}, {0}});
}

void fields_copy(const struct field *fields, field_mask rows, void *to, const void *from)
{
    for (size_t row = 0; fields[row].read; row++)
        if (rows & FIELD_BIT(row))
            memcpy((char *)to + fields[row].offset, (const char *)from + fields[row].offset, fields[row].size);
}
