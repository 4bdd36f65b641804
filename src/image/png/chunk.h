/* The chunks that PNG and APNG files are made of. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"

#define PNG_SIGNATURE_BYTES "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_SIZE = 8 };

void chunk_append(struct buffer *out, const char *type, const void *data, size_t size);

/* The same in pieces. Append the contents, then call chunk_end with what this returned. */
size_t chunk_begin(struct buffer *out, const char *type);
void chunk_end(struct buffer *out, size_t start);

/* Appends the low `size` bytes of value, most significant first. */
void chunk_append_integer(struct buffer *out, uint32_t value, int size);

/* Appends a whole text chunk: tEXt for ASCII, otherwise iTXt. */
void chunk_append_note(struct buffer *out, const char *key, const char *text);

struct chunk {
    char type[5];
    const char *data;
    size_t size;
};

/* Steps through a file, from a zeroed chunk. Returns false at the end, or where the file is cut short or damaged. */
bool chunk_next(const struct buffer *file, struct chunk *chunk);

/* Whether the chunk after this one has the type. Its checksum is not looked at. */
bool chunk_next_is(const struct buffer *file, const struct chunk *chunk, const char *type);

/* The text of a note in a PNG file, or NULL. */
char *chunk_find_note(struct arena *arena, const struct buffer *file, const char *key);

/* Whether the file is a PNG with every checksum right, up to its closing chunk. */
bool chunk_file_is_whole(const struct buffer *file);
