#include "image/png/chunk.h"

#include <isa-l/crc.h>
#include <png.h>
#include <string.h>

#include "base/text.h"

static void put_integer(char *to, uint32_t value, int size)
{
    for (int i = 0; i < size; i++)
        to[i] = (char)(value >> (8 * (size - 1 - i)));
}

static uint32_t checksum(const char *type, size_t data_size)
{
    return crc32_gzip_refl(0, (const unsigned char *)type, data_size + 4);
}

void chunk_append_integer(struct buffer *out, uint32_t value, int size)
{
    put_integer(buffer_extend(out, (size_t)size), value, size);
}

size_t chunk_begin(struct buffer *out, const char *type)
{
    size_t start = out->size;
    buffer_extend(out, 4);
    buffer_append(out, type, 4);
    return start;
}

void chunk_end(struct buffer *out, size_t start)
{
    size_t size = out->size - start - 8;
    put_integer(out->data + start, (uint32_t)size, 4);
    chunk_append_integer(out, checksum(out->data + start + 4, size), 4);
}

void chunk_append(struct buffer *out, const char *type, const void *data, size_t size)
{
    size_t start = chunk_begin(out, type);
    buffer_append(out, data, size);
    chunk_end(out, start);
}

/* After an iTXt chunk's key: not compressed, no language, no translated key. */
static const char plain_international[4] = {0};

void chunk_append_note(struct buffer *out, const char *key, const char *text)
{
    struct buffer clean = {0};
    text_append_printable(&clean, text);
    bool ascii = true;
    for (size_t i = 0; i < clean.size; i++)
        ascii &= (uint8_t)clean.data[i] < 0x80;
    size_t start = chunk_begin(out, ascii ? "tEXt" : "iTXt");
    buffer_append(out, key, strlen(key) + 1);
    buffer_append(out, plain_international, ascii ? 0 : sizeof plain_international);
    buffer_append(out, clean.data, clean.size);
    chunk_end(out, start);
    buffer_finish(&clean);
}

static size_t start_after(const struct buffer *file, const struct chunk *chunk)
{
    return chunk->data ? (size_t)(chunk->data - file->data) + chunk->size + 4 : PNG_SIGNATURE_SIZE;
}

bool chunk_next_is(const struct buffer *file, const struct chunk *chunk, const char *type)
{
    size_t start = start_after(file, chunk);
    return file->size >= start + 8 && memcmp(file->data + start + 4, type, 4) == 0;
}

bool chunk_next(const struct buffer *file, struct chunk *chunk)
{
    if (file->size < PNG_SIGNATURE_SIZE || memcmp(file->data, PNG_SIGNATURE_BYTES, PNG_SIGNATURE_SIZE) != 0)
        return false;
    size_t start = start_after(file, chunk);
    if (file->size - start < 12)
        return false;
    const char *head = file->data + start;
    size_t size = png_get_uint_32((const uint8_t *)head);
    if (size > file->size - start - 12 || png_get_uint_32((const uint8_t *)head + 8 + size) != checksum(head + 4, size))
        return false;
    *chunk = (struct chunk){.data = head + 8, .size = size};
    memcpy(chunk->type, head + 4, 4);
    return true;
}

char *chunk_find_note(struct arena *arena, const struct buffer *file, const char *key)
{
    size_t key_size = strlen(key) + 1;
    for (struct chunk chunk = {0}; chunk_next(file, &chunk) && !text_equal(chunk.type, "IDAT");) {
        bool international = text_equal(chunk.type, "iTXt");
        size_t skip = key_size + (international ? sizeof plain_international : 0);
        if ((international || text_equal(chunk.type, "tEXt")) && chunk.size >= skip &&
            memcmp(chunk.data, key, key_size) == 0)
            return arena_strndup(arena, chunk.data + skip, chunk.size - skip);
    }
    return NULL;
}

bool chunk_file_is_whole(const struct buffer *file)
{
    for (struct chunk chunk = {0}; chunk_next(file, &chunk);)
        if (text_equal(chunk.type, "IEND"))
            return true;
    return false;
}
