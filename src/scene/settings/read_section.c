#include "scene/settings/read_section.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

static bool parse(const char *text, struct section *out)
{
    *out = (struct section){.side = *text == '-' ? -1 : 1};
    text += *text == '-' || *text == '+';
    out->axis = tolower((unsigned char)*text) - 'x';
    if (out->axis < 0 || out->axis > 2)
        return false;
    text += 1 + strspn(text + 1, " ");
    out->through_middle = (int16_t) !*text;
    return !*text || (*text == '=' && text_to_number(text + 1 + strspn(text + 1, " "), &out->at) &&
                      fabs(out->at) <= FIELD_HUGE);
}

bool field_section(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    *(struct section *)out = (struct section){0};
    return text_equal(node->text, "none") || parse(node->text, out) ||
           reader_expected(reader, node, "an axis, with a place on it or without, such as z, -y or x=12.5; or none");
}

void section_describe(const struct section *section, struct buffer *out)
{
    if (!section->side) {
        buffer_puts(out, "none");
        return;
    }
    buffer_printf(out, "%s%c%s", section->side < 0 ? "-" : "", 'x' + section->axis, section->through_middle ? "" : "=");
    if (!section->through_middle)
        text_append_number(out, section->at);
}
