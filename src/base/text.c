#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

char *text_format(struct arena *arena, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        memory_exhausted();
    return arena_adopt(arena, text);
}

bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && text_equal(text + length - suffix_length, suffix);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool text_to_number(const char *text, double *out)
{
    char *end;
    *out = strtod(text, &end);
    return end != text && end[strspn(end, " ")] == '\0' && isfinite(*out);
}

void text_append_number(struct buffer *out, double number)
{
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    buffer_puts(out, text);
}

void text_append_shell_word(struct buffer *out, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*text && text[strspn(text, plain)] == '\0') {
        buffer_puts(out, text);
        return;
    }
    buffer_puts(out, "'");
    for (; *text; text++) {
        if (*text == '\'')
            buffer_puts(out, "'\\''");
        else
            buffer_append(out, text, 1);
    }
    buffer_puts(out, "'");
}

static bool is_printable(uint32_t c)
{
    if (c < 0xa0)
        return (c >= ' ' && c < 0x7f) || c == '\t' || c == '\n';
    return c != 0xfffe && c != 0xffff;
}

/* libc would need a locale. */
size_t text_character(const char *start, uint32_t *out)
{
    const unsigned char *text = (const unsigned char *)start;
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf8 ? 4 : 0;
    *out = *text & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if (text[i] >> 6 != 2)
            return 0;
        *out = *out << 6 | (text[i] & 0x3f);
    }
    return *out < least[length] || *out > 0x10ffff || (*out >= 0xd800 && *out <= 0xdfff) ? 0 : length;
}

void text_append_printable(struct buffer *out, const char *text)
{
    while (*text) {
        uint32_t c;
        size_t length = text_character(text, &c);
        if (length && is_printable(c))
            buffer_append(out, text, length);
        else
            buffer_puts(out, "\xef\xbf\xbd");
        text += length ? length : 1;
    }
}

char *text_escape(struct arena *arena, const char *text)
{
    struct buffer out = {0};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        buffer_printf(&out, *c < ' ' || *c > '~' || *c == '%' ? "%%%02X" : "%c", *c);
    return arena_adopt(arena, buffer_take(&out));
}

size_t text_unescape(char *text)
{
    char *out = text;
    for (const char *at = text; *at; at++) {
        bool escaped = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *out++ = (char)(escaped ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += escaped ? 2 : 0;
    }
    *out = '\0';
    return (size_t)(out - text);
}

const char *text_line(const char *text, int line, int *length)
{
    for (; line > 1 && *text; line--) {
        text += strcspn(text, "\r\n");
        text += text_starts_with(text, "\r\n") ? 2 : *text != '\0';
    }
    *length = (int)strcspn(text, "\r\n");
    return text;
}

enum { LONGEST_WORD = 63 };

/* Edits between two words, ignoring case. Swapping two neighbours is one edit. */
static int edit_distance(const char *a, int m, const char *b, int n)
{
    int d[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= m; i++) {
        for (int j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            int best = d[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
            best = MIN(best, MIN(d[i - 1][j], d[i][j - 1]) + 1);
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            d[i][j] = swapped ? MIN(best, d[i - 2][j - 2] + 1) : best;
        }
    }
    return d[m][n];
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
    size_t m = strlen(suggestion->word), n = strlen(name);
    if (m > LONGEST_WORD || n > LONGEST_WORD)
        return;
    int allowed = 1 + (int)m / 4;
    int distance = edit_distance(suggestion->word, (int)m, name, (int)n);
    bool part = m >= 3 && n >= 3 && (strstr(name, suggestion->word) || text_starts_with(suggestion->word, name));
    if (part && distance > allowed)
        distance = allowed;
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

void strings_add(struct strings *list, const char *text)
{
    *ARRAY_PUSH(list->items, list->count) = memory_strdup(text);
}

bool strings_contain(const struct strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], text))
            return true;
    return false;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_pack(const struct strings *list, struct buffer *out)
{
    for (size_t i = 0; i < list->count; i++)
        buffer_append(out, list->items[i], strlen(list->items[i]) + 1);
}

void strings_unpack(struct strings *list, const char *packed, size_t size)
{
    for (size_t at = 0; at < size; at += strlen(packed + at) + 1)
        strings_add(list, packed + at);
}

void strings_sort(struct strings *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

void strings_sort_unique(struct strings *list)
{
    size_t kept = 0;
    strings_sort(list);
    for (size_t i = 0; i < list->count; i++) {
        if (kept && text_equal(list->items[i], list->items[kept - 1]))
            free(list->items[i]);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void strings_finish(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}
