/* Growing bytes or text. */
#pragma once

#include <stddef.h>

/* A zeroed buffer is empty and ready. Once anything is appended, a NUL follows the last byte. */
struct buffer {
    char *data;
    size_t size, capacity;
};

/* Adds size bytes of unspecified value, and returns their address, which holds until the buffer next grows. */
void *buffer_extend(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, const void *data, size_t size);
void buffer_puts(struct buffer *buffer, const char *text);
__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format, ...);
void buffer_truncate(struct buffer *buffer, size_t size);

/* The contents as a string; "" when empty. */
const char *buffer_text(const struct buffer *buffer);

/* Empties the buffer and hands its contents to the caller, who frees them. Never NULL. */
char *buffer_take(struct buffer *buffer);
void buffer_finish(struct buffer *buffer);
