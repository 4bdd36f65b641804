/* Many exporters print their XML, and put users' names into it as they are: with ampersands, angle brackets, control
 * characters and the bytes of a Windows code page. */
#include "import/collada/document.h"

static bool is_reference(const char *text)
{
    static const char *const known[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_starts_with(text, known[i]))
            return true;
    return text[1] == '#' && text[2 + strspn(text + 2, "x0123456789abcdefABCDEF")] == ';';
}

/* Bytes that are not UTF-8 are taken as Latin-1. Returns how many it took. */
static size_t put_character(struct buffer *out, const char *text)
{
    uint32_t character;
    unsigned char byte = (unsigned char)*text;
    size_t length = text_character(text, &character);
    if (!length)
        buffer_append(out, (char[]){(char)(0xc0 | byte >> 6), (char)(0x80 | (byte & 0x3f))}, 2);
    else if (byte < ' ' && !strchr(SPACES, byte))
        buffer_puts(out, " ");
    else
        buffer_append(out, text, length);
    return length ? length : 1;
}

/* Leaves only the line endings of a comment, which may hold "--", or of a declaration, which may not come first. */
static const char *pass_over(struct buffer *out, const char *text, const char *closing)
{
    for (; *text && !text_starts_with(text, closing); text++)
        if (*text == '\n' || *text == '\r')
            buffer_append(out, text, 1);
    return *text ? text + strlen(closing) : text;
}

static const char *mend_tag(struct buffer *out, const char *text)
{
    for (char quote = 0; *text && (quote || *text != '>');) {
        if (*text == '"' || *text == '\'')
            quote = (char)(!quote ? *text : quote == *text ? 0 : quote);
        if (quote && (*text == '<' || (*text == '&' && !is_reference(text))))
            buffer_puts(out, *text++ == '<' ? "&lt;" : "&amp;");
        else
            text += put_character(out, text);
    }
    return text;
}

struct buffer document_mend(const char *text)
{
    struct buffer out = {0};
    while (*text) {
        size_t numbers = strspn(text, "0123456789.- ");
        if (numbers) {
            buffer_append(&out, text, numbers);
            text += numbers;
        } else if (text_starts_with(text, "<![CDATA[")) {
            while (*text && !text_starts_with(text, "]]>"))
                text += put_character(&out, text);
        } else if (text_starts_with(text, "<!--") || text_starts_with(text, "<?")) {
            text = pass_over(&out, text, text[1] == '?' ? "?>" : "-->");
        } else if (*text == '<') {
            text = mend_tag(&out, text);
        } else if (*text == '&' && !is_reference(text)) {
            buffer_puts(&out, "&amp;");
            text++;
        } else {
            text += put_character(&out, text);
        }
    }
    return out;
}
