/* The text form: `Name: value, value { children }`, with comments from `;` to the end of the line. Values may run over
 * any number of lines, so they end only at a brace or at the next name. */
#include <stdlib.h>

#include "import/fbx/records.h"

static bool ends_word(char c)
{
    return scanner_is_space(c) || c == ',' || c == '"' || c == ';' || c == '{' || c == '}' || c == ':';
}

/* The next brace or colon that is in no string or comment, or the end of the text; NULL on damage. It notes whether
 * there has been a decimal point. */
static const char *next_mark(struct fbx_file *file, const char *at, bool *has_point)
{
    while (*(at += strcspn(at, *has_point ? "\";{}:" : "\";{}:.")) == '"' || *at == ';' || *at == '.') {
        *has_point |= *at == '.';
        const char *end = *at == '.' ? at : *at == ';' ? at + strcspn(at, "\r\n") : strchr(at + 1, '"');
        if (!end) {
            fbx_damaged(file, at, "a string has no closing quote");
            return NULL;
        }
        at = end + (*at != ';');
    }
    return at;
}

/* Whether a property that is one number has two, or a coordinate has more digits than any whole one would. */
static bool has_decimal_commas(struct fbx_file *file, const struct fbx_record *record)
{
    enum { MOST_DIGITS = 11 };
    bool coordinates = word_in(record->name, "vertices normals uv"), scalar = false;
    size_t numbers = 0;
    struct fbx_values values = fbx_values(file, coordinates || word_in(record->name, "property p") ? record : NULL);
    for (struct fbx_value value; (value = fbx_next(&values)).type;) {
        scalar |= value.type == FBX_STRING && word_in(value.text, "double number real");
        numbers += value.type == FBX_NUMBER;
        if (coordinates && value.text.length > MOST_DIGITS)
            return true;
    }
    return scalar && numbers == 2;
}

/* Old exporters followed the computer's language. Nothing then tells one number from two. */
static bool check_decimal_mark(struct fbx_file *file)
{
    for (size_t i = 1; i < file->record_count; i++)
        if (has_decimal_commas(file, &file->records[i]))
            return importer_refuse(
                file->importer, "export it again as a binary FBX",
                "its numbers have decimal commas, which cannot be told from the commas between them");
    return true;
}

bool fbx_text_read(struct fbx_file *file)
{
    size_t open[FBX_MAX_DEPTH], depth = 0, unended = 0; /* the record whose values are being passed, or 0 */
    const char *at = file->importer->file.data, *mark;
    bool has_point = false;
    for (; (mark = next_mark(file, at, &has_point)); at = mark + 1) {
        const char *name = mark;
        while (*mark == ':' && name > at && !ends_word(name[-1]))
            name--;
        size_t last = unended;
        if (unended)
            file->records[unended].values_end = name;
        unended = 0;
        if (*mark == ':') {
            unended = file->record_count;
            *ARRAY_PUSH(file->records, file->record_count) =
                (struct fbx_record){{name, (size_t)(mark - name)}, mark + 1};
        } else if (*mark == '{' && depth == FBX_MAX_DEPTH) {
            return fbx_damaged(file, mark, "records lie more than %d deep", FBX_MAX_DEPTH);
        } else if (*mark == '{' && last) {
            open[depth++] = last;
        } else if (*mark == '}' && depth) {
            depth--;
            file->records[open[depth]].descendants = file->record_count - 1 - open[depth];
        } else if (*mark) {
            return fbx_damaged(file, mark, "this `%c` is out of place", *mark);
        } else {
            return !depth ? has_point || check_decimal_mark(file)
                          : fbx_damaged(file, mark, "it is cut short, inside `%.*s`",
                                        WORD_SHOWN(file->records[open[depth - 1]].name));
        }
    }
    return false;
}

static struct fbx_value read_word(struct fbx_file *file, struct word word)
{
    const char *digit = word.text + (*word.text == '-'), *first = digit, *end = word.text + word.length;
    uint64_t whole = 0;
    for (; *digit >= '0' && *digit <= '9'; digit++)
        whole = whole * 10 + (uint64_t)(*digit - '0');
    if (digit == end && digit > first && digit - first < 20 && whole <= (uint64_t)INT64_MAX + (first > word.text)) {
        int64_t integer = (int64_t)(first > word.text ? -whole : whole);
        return (struct fbx_value){FBX_NUMBER, (double)integer, integer, word};
    }
    char *rest;
    struct fbx_value value = fbx_real(strtod(word.text, &rest));
    value.text = word;
    if (rest == end)
        return value;
    if (rest > word.text && (*rest == '#' || *rest == '(')) /* Microsoft's C library: 1.#INF, -nan(ind) */
        return fbx_real(NAN);
    if (digit > first)
        fbx_damaged(file, word.text, "`%.*s` is not a number", WORD_SHOWN(word));
    return (struct fbx_value){word.length == 1 ? FBX_LETTER : FBX_STRING, *word.text, *word.text, word};
}

struct fbx_value fbx_text_next(struct fbx_values *values)
{
    const char *at = values->at;
    while (at < values->end && (scanner_is_space(*at) || *at == ',' || *at == ';'))
        at += *at == ';' ? strcspn(at, "\r\n") : 1;
    values->at = at;
    if (at == values->end)
        return (struct fbx_value){0};
    if (*at == '"') {
        values->at = strchr(at + 1, '"') + 1;
        return (struct fbx_value){FBX_STRING, .text = {at + 1, (size_t)(values->at - at - 2)}};
    }
    while (!ends_word(*values->at))
        values->at++;
    return read_word(values->file, (struct word){at, (size_t)(values->at - at)});
}
