#include "app/export/options/pattern.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MOST_DIGITS = 32 };

static bool refuse(const char *text, const char *reason, struct error *err)
{
    error_at(err, NOWHERE, "the output `%s` %s", text, reason);
    return error_hint(err,
                      "number frames with one %%d or %%04d, as in frames/%%04d.png; write %%%% for a percent sign");
}

bool pattern_parse(struct arena *arena, const char *text, struct pattern *out, struct error *err)
{
    char *plain = arena_zeroed(arena, strlen(text) + 1, 1);
    bool stray = false;
    *out = (struct pattern){.before = plain};
    for (const char *c = text; *c; c++) {
        size_t length = *c == '%' ? strspn(c + 1, "0123456789") : 0;
        if (*c != '%' || c[1 + length] != 'd') {
            stray |= *c == '%' && c[1] != '%';
            *plain++ = *c;
            c += *c == '%' && c[1] == '%';
            continue;
        }
        long digits = strtol(c + 1, NULL, 10);
        if (out->after)
            return refuse(text, "has more than one frame number", err);
        if ((length && c[1] != '0') || digits > MOST_DIGITS)
            return refuse(text, "pads its frame number with spaces, or to more than 32 digits", err);
        out->digits = (int)digits;
        *plain++ = '\0';
        out->after = plain;
        c += 1 + length;
    }
    if (!out->after)
        out->before = text;
    return !out->after || !stray || refuse(text, "has a percent sign that is not a frame number", err);
}

char *pattern_name(struct arena *arena, const struct pattern *pattern, size_t frame)
{
    return text_format(arena, "%s%0*zu%s", pattern->before, pattern->digits, frame, pattern->after);
}

static const char *const fields[PATTERN_FIELDS] = {"{dir}", "{name}", "{ext}", "{shot}", "{variant}"};

bool pattern_has_field(const char *text, enum pattern_field field)
{
    return strstr(text, fields[field]) != NULL;
}

bool pattern_has_fields(const char *text)
{
    bool any = false;
    for (enum pattern_field field = 0; field < PATTERN_FIELDS; field++)
        any |= pattern_has_field(text, field);
    return any;
}

static void append_part(struct buffer *out, const char *part, size_t length)
{
    bool only_dots = strspn(part, ".") >= length;
    buffer_puts(out, length ? "" : "_");
    for (size_t i = 0; i < length; i++)
        buffer_append(out, only_dots || part[i] == '/' || (unsigned char)part[i] < ' ' ? "_" : part + i, 1);
}

/* Gives whether there was any part. */
static bool append_folder(struct buffer *out, const char *folder)
{
    size_t start = out->size;
    for (size_t length; *(folder += strspn(folder, "/")); folder += length) {
        length = strcspn(folder, "/");
        if (length == 1 && *folder == '.')
            continue;
        buffer_puts(out, out->size > start ? "/" : "");
        append_part(out, folder, length);
    }
    return out->size > start;
}

char *pattern_fill(struct arena *arena, const char *text, const char *const values[PATTERN_FIELDS])
{
    struct buffer out = {0};
    while (*text) {
        enum pattern_field field = 0;
        while (field < PATTERN_FIELDS && !text_starts_with(text, fields[field]))
            field++;
        if (field == PATTERN_FIELDS) {
            buffer_append(&out, text++, 1);
            continue;
        }
        text += strlen(fields[field]);
        if (field != PATTERN_DIR)
            append_part(&out, values[field], strlen(values[field]));
        else if (!append_folder(&out, values[field]) && (!out.size || out.data[out.size - 1] == '/'))
            text += strspn(text, "/");
    }
    return arena_adopt(arena, buffer_take(&out));
}
