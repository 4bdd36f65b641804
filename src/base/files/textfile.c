#include "base/files/textfile.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

bool textfile_is_utf16(const struct buffer *file)
{
    return text_starts_with(buffer_text(file), "\xff\xfe") || text_starts_with(buffer_text(file), "\xfe\xff");
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

/* ZBrush closes a file with a zero, others pad theirs, and an editor or a script may add lines after that. Any other
 * zero is damage, or means that the file is no text: the result is its place, counted from 1, or else 0. */
static size_t drop_zeros(struct buffer *file)
{
    size_t length = strlen(buffer_text(file)), end = file->size;
    while (end > length && strchr(" \t\r\n\x1a", file->data[end - 1]))
        end--;
    char *text = file->data;
    for (size_t i = length; i < end; i++) {
        bool alone = i && ends_line(text[i - 1]) && (ends_line(text[i + 1]) || text[i + 1] == '#');
        if (!text[i] && !alone)
            return i + 1;
        text[i] = (char)(text[i] ? text[i] : ' ');
    }
    buffer_truncate(file, end + strlen(buffer_text(file) + end));
    return 0;
}

static bool convert_utf16(struct buffer *file, const char *path, struct error *err)
{
    struct buffer text = {0};
    size_t left = file->size, room = left / 2 * 3;
    char *in = file->data, *out = buffer_extend(&text, room);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1, ok = opened && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    buffer_truncate(&text, text.size - room);
    buffer_finish(file);
    *file = text;
    if (ok && !drop_zeros(file))
        return true;
    error_at(err, IN_FILE(path), "the file is saved as UTF-16, and cannot be read as text");
    return error_hint(err, "save it as UTF-8; if it is no text, copy or download it again");
}

static void drop_marks(struct buffer *file)
{
    char *out = file->data, *rest = file->data, *end = file->data + file->size;
    for (char *at = rest; (at = memchr(at, *TEXTFILE_MARK, (size_t)(end - at))); at++) {
        if ((at == rest || at[-1] == '\n' || at[-1] == '\r') && text_starts_with(at, TEXTFILE_MARK)) {
            out = (char *)memmove(out, rest, (size_t)(at - rest)) + (at - rest);
            rest = at + strlen(TEXTFILE_MARK);
        }
    }
    if (out == rest)
        return;
    memmove(out, rest, (size_t)(end - rest));
    buffer_truncate(file, file->size - (size_t)(rest - out));
}

bool textfile_decode(struct buffer *file, const char *path, struct error *err)
{
    if (textfile_is_utf16(file) && !convert_utf16(file, path, err))
        return false;
    size_t zero = drop_zeros(file);
    if (zero) {
        error_at(err, IN_FILE(path), "the file is not plain text: byte %zu is zero", zero);
        return error_hint(err, "it may be binary, or UTF-16 with no byte-order mark; save it as UTF-8");
    }
    if (file->size)
        drop_marks(file);
    return true;
}

bool textfile_read(const char *path, size_t limit, struct buffer *out, struct error *err)
{
    return file_read(path, limit, out, err) && textfile_decode(out, path, err);
}
