#include "import/scanner.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Stands for the line ending of a continued line. It reads as a blank. */
#define JOINED '\v'

struct scanner scanner_start(char *text, size_t size)
{
    for (char *c = text; (c = memchr(c, '\r', size - (size_t)(c - text))); c++)
        if (c[1] != '\n')
            *c = '\n';
    return (struct scanner){text, text};
}

void scanner_join_continued(char *text, size_t size)
{
    for (char *c = text; (c = memchr(c, '\\', size - (size_t)(c - text))); c++) {
        char *ending = c + 1 + strspn(c + 1, " \t\r"), *line = c;
        if (*ending != '\n')
            continue;
        while (line > text && line[-1] != '\n' && line[-1] != JOINED)
            line--;
        if (!memchr(line, '#', (size_t)(c - line))) {
            *c = ' ';
            *ending = JOINED;
        }
    }
}

int scanner_line(const struct scanner *scanner)
{
    size_t line = 1;
    for (const char *c = scanner->start; c < scanner->at; c++)
        line += (*c == '\n' || *c == JOINED) && c[1];
    return line <= INT32_MAX ? (int)line : 0;
}

void scanner_skip_line(struct scanner *scanner)
{
    scanner->at = strchrnul(scanner->at, '\n');
}

struct word scanner_word(struct scanner *scanner)
{
    scanner_in_line(scanner);
    const char *first = scanner->at, *end = first;
    while (!scanner_is_space(*end))
        end++;
    scanner->at = end;
    return (struct word){first, (size_t)(end - first)};
}

struct word scanner_rest(struct scanner *scanner)
{
    scanner_in_line(scanner);
    const char *first = scanner->at;
    scanner_skip_line(scanner);
    size_t length = (size_t)(scanner->at - first);
    while (length && scanner_is_space(first[length - 1]))
        length--;
    return (struct word){first, length};
}

static bool any_number(struct scanner *scanner, double *out)
{
    char copy[400], *end; /* room for the largest double, written with %f */
    struct scanner after = *scanner;
    struct word word = scanner_word(&after);
    if (word.length >= sizeof copy)
        return false;
    memcpy(copy, word.text, word.length);
    copy[word.length] = '\0';
    if ((end = strchr(copy, ',')))
        *end = '.';
    double number = strtod(copy, &end);
    /* Microsoft's C library wrote 1.#INF, -1.#IND and 1.#QNAN. */
    bool not_finite = end > copy && end[-1] == '.' && *end == '#';
    if (*end && !not_finite)
        return false;
    *out = not_finite ? NAN : number;
    *scanner = after;
    return true;
}

static const char *add_digits(const char *c, uint64_t *value)
{
    for (; *c >= '0' && *c <= '9'; c++)
        *value = *value * 10 + (uint64_t)(*c - '0');
    return c;
}

/* Where the digits and the power of ten are both exact as doubles, one operation rounds correctly. */
bool scanner_number(struct scanner *scanner, double *out)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (!scanner_in_line(scanner))
        return false;
    uint64_t digits = 0, power = 0;
    const char *first = scanner->at + (*scanner->at == '-' || *scanner->at == '+'), *c = add_digits(first, &digits);
    long count = c - first, exponent = 0;
    if (*c == '.' || *c == ',') {
        first = c + 1;
        c = add_digits(first, &digits);
        exponent = first - c;
        count -= exponent;
    }
    if (*c == 'e' || *c == 'E') {
        bool negative = c[1] == '-';
        first = c + 1 + (negative || c[1] == '+');
        c = add_digits(first, &power);
        if (c == first || c - first > 4)
            return any_number(scanner, out);
        exponent += negative ? -(long)power : (long)power;
    }
    if (!count || count > 19 || digits >> 53 || labs(exponent) >= (long)COUNT_OF(powers) || !scanner_is_space(*c))
        return any_number(scanner, out);
    double size = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    *out = *scanner->at == '-' ? -size : size;
    scanner->at = c;
    return true;
}

size_t scanner_numbers(struct scanner *scanner, double *out, size_t most)
{
    size_t count = 0;
    while (count < most && scanner_number(scanner, &out[count]))
        count++;
    return count;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool word_in(struct word word, const char *list)
{
    for (;; list++) {
        size_t same = 0;
        while (same < word.length && list[same] && lower_case(word.text[same]) == list[same])
            same++;
        if (same == word.length && scanner_is_space(list[same]))
            return true;
        while (!scanner_is_space(*list))
            list++;
        if (!*list)
            return false;
    }
}

struct word word_unquoted(struct word word)
{
    bool quoted = word.length >= 2 && (*word.text == '"' || *word.text == '\'') &&
                  memchr(word.text + 1, *word.text, word.length - 1) == word.text + word.length - 1;
    return quoted ? (struct word){word.text + 1, word.length - 2} : word;
}
