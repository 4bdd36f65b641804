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
