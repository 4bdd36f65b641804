#include "scene/nodes/names.h"

struct name name_of_node(const struct model *model, size_t node)
{
    return (struct name){model->nodes[node].name ? model->nodes[node].name : "", "node", node + 1};
}

struct name name_of_object(const struct object *object)
{
    return (struct name){object->name ? object->name : "", "object", object->id};
}

const char *name_by_number(struct name name, struct buffer *out)
{
    buffer_truncate(out, 0);
    buffer_printf(out, "%s %zu", name.kind, name.number);
    return buffer_text(out);
}

/* Besides the controls, Unicode has characters that break a line or reverse the rest of it. */
static bool is_harmless(uint32_t c)
{
    return c >= ' ' && !(c >= 0x7f && c < 0xa0) && !(c >= 0x2028 && c <= 0x202e) && !(c >= 0x2066 && c <= 0x2069) &&
           c != 0xfffe && c != 0xffff;
}

const char *name_as_printed(struct name name, struct buffer *out)
{
    if (!*name.own)
        return name_by_number(name, out);
    buffer_truncate(out, 0);
    for (const char *at = name.own; *at;) {
        uint32_t c;
        size_t length = text_character(at, &c);
        if (length && is_harmless(c)) {
            buffer_append(out, at, length);
            at += length;
        } else {
            buffer_printf(out, "%%%02X", (unsigned char)*at++);
        }
    }
    return buffer_text(out);
}
