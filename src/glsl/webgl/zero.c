#include "glsl/webgl/zero.h"

#include <string.h>

#include "base/text.h"

enum { MOST_STATEMENTS = 64, LONGEST_PATH = 200 };

bool zero_is_basic(struct token word)
{
    static const char *const stems[] = {"vec", "ivec", "uvec", "bvec", "dvec", "mat", "dmat"};
    for (size_t i = 0; word.kind == TOKEN_WORD && i < COUNT_OF(stems); i++) {
        if (!text_starts_with(word.text, stems[i]))
            continue;
        const char *size = word.text + strlen(stems[i]);
        size_t length = word.length - strlen(stems[i]);
        bool pair = length == 3 && text_ends_with(stems[i], "mat") && size[1] == 'x' && strchr("234", size[2]);
        return (length == 1 || pair) && strchr("234", size[0]);
    }
    return token_is_any(word, "float int uint bool double");
}

static bool spell_out(struct buffer *out, struct buffer *path, const struct zero_variable *variable, int *left);

static bool spell_element(struct buffer *out, struct buffer *path, const struct zero_variable *variable, int *left)
{
    const struct zero_struct *structure = variable->structure;
    if (!structure) {
        buffer_printf(out, " %s = %.*s(0);", path->data, (int)variable->type.length, variable->type.text);
        return --*left >= 0;
    }
    bool ok = structure->count > 0;
    for (size_t i = 0, size = path->size; ok && i < structure->count; i++) {
        buffer_puts(path, ".");
        ok = spell_out(out, path, &structure->members[i], left);
        buffer_truncate(path, size);
    }
    return ok;
}

static bool spell_out(struct buffer *out, struct buffer *path, const struct zero_variable *variable, int *left)
{
    if (path->size + variable->name.length > LONGEST_PATH)
        return false;
    buffer_append(path, variable->name.text, variable->name.length);
    if (!*variable->brackets)
        return spell_element(out, path, variable, left);
    bool ok = variable->length >= 1 && variable->length <= MOST_STATEMENTS;
    for (size_t i = 0, size = path->size; ok && (double)i < variable->length; i++) {
        buffer_printf(path, "[%zu]", i);
        ok = spell_element(out, path, variable, left);
        buffer_truncate(path, size);
    }
    return ok;
}

void zero_append(struct buffer *out, const struct zero_variable *variable, bool copies)
{
    struct buffer path = {0};
    size_t before = out->size;
    bool spelt = spell_out(out, &path, variable, &(int){MOST_STATEMENTS});
    buffer_finish(&path);
    if (spelt)
        return;
    buffer_truncate(out, before);
    if (copies && !strstr(variable->brackets, "[]"))
        buffer_printf(out, " { %.*s glshot_zero%s; %.*s = glshot_zero; }", (int)variable->type.length,
                      variable->type.text, variable->brackets, (int)variable->name.length, variable->name.text);
}
