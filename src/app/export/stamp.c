#include "app/export/stamp.h"

#include <stdio.h>
#include <string.h>

#include "base/digest.h"
#include "base/files/file.h"

enum { DIGITS = sizeof STAMP_BLANK - sizeof STAMP_PREFIX, WITHIN = 128 /* bytes from the start */ };

static char *find_digits(const char *data, size_t size)
{
    size_t head = size < WITHIN ? size : WITHIN;
    char *stamp = head > DIGITS ? memmem(data, head - DIGITS, STAMP_PREFIX, strlen(STAMP_PREFIX)) : NULL;
    return stamp ? stamp + strlen(STAMP_PREFIX) : NULL;
}

/* Of all but its own digits. */
static void checksum(const struct buffer *text, const char *digits, char out[DIGITS + 1])
{
    size_t before = (size_t)(digits - text->data);
    struct digest digest = digest_add(digest_of(text->data, before), digits + DIGITS, text->size - before - DIGITS);
    snprintf(out, DIGITS + 1, "%016llx", (unsigned long long)digest.hash);
}

void stamp_seal(struct buffer *text)
{
    char *digits = find_digits(text->data, text->size), sum[DIGITS + 1];
    if (!digits)
        return;
    checksum(text, digits, sum);
    memcpy(digits, sum, DIGITS);
}

const char *stamp_check(const struct buffer *text)
{
    char *digits = find_digits(text->data, text->size), sum[DIGITS + 1];
    if (!digits)
        return NULL;
    checksum(text, digits, sum);
    return memcmp(digits, sum, DIGITS) == 0 ? digits + DIGITS : NULL;
}

bool stamp_holds_for_file(const char *path)
{
    FILE *file = file_is_special(path) ? NULL : fopen(path, "rbe");
    if (!file)
        return false;
    char head[WITHIN];
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    struct buffer text = {0};
    bool holds =
        find_digits(head, size) && file_read(path, SIZE_MAX / 2, &text, &(struct error){0}) && stamp_check(&text);
    buffer_finish(&text);
    return holds;
}
