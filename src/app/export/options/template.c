#include "app/export/options/template.h"

#include <string.h>

#include "base/text.h"

static const char *const fields[TEMPLATE_FIELDS] = {"{dir}", "{name}", "{ext}", "{shot}", "{variant}"};

bool template_has(const char *text, enum template_field field)
{
    return strstr(text, fields[field]) != NULL;
}

bool template_has_any(const char *text)
{
    bool any = false;
    for (enum template_field field = 0; field < TEMPLATE_FIELDS; field++)
        any |= template_has(text, field);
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

char *template_fill(struct arena *arena, const char *text, const char *const values[TEMPLATE_FIELDS])
{
    struct buffer out = {0};
    while (*text) {
        enum template_field field = 0;
        while (field < TEMPLATE_FIELDS && !text_starts_with(text, fields[field]))
            field++;
        if (field == TEMPLATE_FIELDS) {
            buffer_append(&out, text++, 1);
            continue;
        }
        text += strlen(fields[field]);
        if (field != TEMPLATE_DIR)
            append_part(&out, values[field], strlen(values[field]));
        else if (!append_folder(&out, values[field]) && (!out.size || out.data[out.size - 1] == '/'))
            text += strspn(text, "/");
    }
    return arena_adopt(arena, buffer_take(&out));
}
