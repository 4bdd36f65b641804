#include "config/json_events.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_SPAN = 0x400, REPLACEMENT = 0xfffd };

static bool fail(struct json_events *json, const char *problem)
{
    json->problem = json->at < json->end ? problem : "the file ends early";
    return false;
}

/* Marks count characters, not bytes. */
static void skip(struct json_events *json, size_t bytes)
{
    for (; bytes > 0; bytes--, json->at++) {
        bool breaks = *json->at == '\n' || (*json->at == '\r' && json->at[1] != '\n');
        bool begins = (*json->at & 0xc0) != 0x80;
        json->mark.index += begins;
        json->mark.line += breaks;
        json->mark.column = breaks ? 0 : json->mark.column + begins;
    }
}

static void skip_space(struct json_events *json)
{
    skip(json, strspn(json->at, " \t\r\n"));
}

/* The code unit of \uXXXX, or -1. */
static long unit_at(const char *text)
{
    char digits[5] = {0};
    if (!text_starts_with(text, "\\u"))
        return -1;
    for (int i = 0; i < 4; i++) {
        digits[i] = text[2 + i];
        if (!isxdigit((unsigned char)digits[i]))
            return -1;
    }
    return strtol(digits, NULL, 16);
}

static bool is_surrogate(long unit, long first)
{
    return unit >= first && unit < first + SURROGATE_SPAN;
}

static void append_utf8(struct buffer *out, long code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *(char *)buffer_extend(out, 1) = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *(char *)buffer_extend(out, 1) = (char)(0x80 | (code >> 6 * more & 0x3f));
}

static bool read_escape(struct json_events *json)
{
    enum { UNIT_LENGTH = 6 };
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = json->at[1] ? strchr(letters, json->at[1]) : NULL;
    long code = letter ? meanings[letter - letters] : unit_at(json->at);
    if (code < 0)
        return fail(json, "this escape is unknown; a backslash is written \\\\");
    skip(json, letter ? 2 : UNIT_LENGTH);
    if (is_surrogate(code, HIGH_SURROGATE) && is_surrogate(unit_at(json->at), LOW_SURROGATE)) {
        code = 0x10000 + (code - HIGH_SURROGATE) * SURROGATE_SPAN + unit_at(json->at) - LOW_SURROGATE;
        skip(json, UNIT_LENGTH);
    }
    bool held = code && !is_surrogate(code, HIGH_SURROGATE) && !is_surrogate(code, LOW_SURROGATE);
    append_utf8(&json->value, held ? code : REPLACEMENT);
    return true;
}

static bool make_scalar(yaml_event_t *event, const char *text, size_t length, yaml_scalar_style_t style)
{
    return yaml_scalar_event_initialize(event, NULL, NULL, (const yaml_char_t *)text, (int)length, 1, 1, style);
}

static bool read_string(struct json_events *json, yaml_event_t *event)
{
    buffer_truncate(&json->value, 0);
    for (skip(json, 1); *json->at != '"';) {
        if ((unsigned char)*json->at < ' ')
            return fail(json, "a string lacks its closing quote, or holds a control character with no escape");
        if (*json->at != '\\') {
            buffer_append(&json->value, json->at, 1);
            skip(json, 1);
        } else if (!read_escape(json)) {
            return false;
        }
    }
    if (!make_scalar(event, buffer_text(&json->value), json->value.size, YAML_DOUBLE_QUOTED_SCALAR_STYLE))
        return fail(json, "this string is not UTF-8 text");
    skip(json, 1);
    return true;
}

/* Whoever wants a number checks its form. */
static bool read_word(struct json_events *json, yaml_event_t *event)
{
    static const char *const words[] = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};
    size_t length = isdigit((unsigned char)json->at[*json->at == '-']) ? strspn(json->at, "0123456789+-.eE") : 0;
    for (size_t i = 0; !length && i < COUNT_OF(words); i++)
        length = text_starts_with(json->at, words[i]) ? strlen(words[i]) : 0;
    if (!length)
        return fail(json, "a value is expected");
    if (!make_scalar(event, json->at, length, YAML_PLAIN_SCALAR_STYLE))
        memory_exhausted();
    skip(json, length);
    return true;
}

static bool read_value(struct json_events *json, yaml_event_t *event)
{
    bool list = *json->at == '[';
    json->wants = list || *json->at == '{' ? JSON_WANTS_FIRST : JSON_WANTS_COMMA;
    if (json->wants == JSON_WANTS_COMMA)
        return *json->at == '"' ? read_string(json, event) : read_word(json, event);
    *event = (yaml_event_t){.type = list ? YAML_SEQUENCE_START_EVENT : YAML_MAPPING_START_EVENT};
    buffer_append(&json->open, list ? "]" : "}", 1);
    skip(json, 1);
    return true;
}

static bool read_key(struct json_events *json, yaml_event_t *event)
{
    json->wants = JSON_WANTS_COLON;
    return *json->at == '"' ? read_string(json, event) : fail(json, "a key in double quotes is expected");
}

static bool take(struct json_events *json, char wanted)
{
    if (*json->at != wanted)
        return false;
    skip(json, 1);
    skip_space(json);
    return true;
}

bool json_events_next(struct json_events *json, yaml_event_t *event)
{
    const char *closer = json->open.size ? &json->open.data[json->open.size - 1] : "";
    bool between_items = json->wants == JSON_WANTS_FIRST || json->wants == JSON_WANTS_COMMA;
    skip_space(json);
    if (between_items && take(json, *closer)) {
        *event = (yaml_event_t){.type = *closer == ']' ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT};
        buffer_truncate(&json->open, json->open.size - 1);
        json->wants = JSON_WANTS_COMMA;
        return true;
    }
    if (json->wants == JSON_WANTS_COMMA && !take(json, ','))
        return fail(json, *closer == ']' ? "`,` or `]` is expected" : "`,` or `}` is expected");
    if (json->wants == JSON_WANTS_COLON && !take(json, ':'))
        return fail(json, "`:` is expected");
    yaml_mark_t start = json->mark;
    bool ok = between_items && *closer == '}' ? read_key(json, event) : read_value(json, event);
    event->start_mark = start;
    event->end_mark = json->mark;
    return ok;
}

bool json_events_init(struct json_events *json, const struct buffer *text)
{
    const char *start = buffer_text(text);
    *json = (struct json_events){start, start + text->size};
    skip_space(json);
    return *json->at == '{' || *json->at == '[';
}

bool json_events_end(struct json_events *json)
{
    skip_space(json);
    return json->at == json->end || fail(json, "more text follows the last bracket");
}

void json_events_finish(struct json_events *json)
{
    buffer_finish(&json->open);
    buffer_finish(&json->value);
}
