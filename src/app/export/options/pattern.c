#include "app/export/options/pattern.h"

#include <string.h>

#include "base/text.h"

bool pattern_parse(struct arena *arena, const char *text, struct numbered *out, struct error *err)
{
    const char *fault = numbered_parse(arena, text, out);
    if (!fault)
        return true;
    error_at(err, NOWHERE, "the output `%s` %s", text, fault);
    return error_hint(err,
                      "number frames with one %%d or %%04d, as in frames/%%04d.png; write %%%% for a percent sign");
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
