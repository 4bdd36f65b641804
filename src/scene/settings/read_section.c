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
    return !*text ||
           (*text == '=' && text_to_number(text + 1 + strspn(text + 1, " "), &out->at) && fabs(out->at) <= FIELD_HUGE);
}

bool field_section(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    *(struct section *)out = (struct section){0};
    const char *text = node->text;
    if (node->kind == NODE_MAP && node->count == 1 && node->items[0]->kind <= NODE_TEXT) /* as a flag comes */
        text = text_format(reader->arena, "%s%s%s", node->keys[0]->text, node->items[0]->kind == NODE_TEXT ? "=" : "",
                           node->items[0]->text);
    return text_equal(text, "none") || parse(text, out) ||
           reader_expected(reader, *text ? &(struct node){NODE_TEXT, .place = node->place, .text = text} : node,
                           "an axis, with a place on it or without, such as z, -y or x=12.5; or none");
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
