/* Small helpers over Jansson. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

/* A JSON string from any bytes (see text_append_printable); null for NULL. */
json_t *json_text(const char *text);

/* {message, file, line, column, detail, hint, incomplete}, without the parts that are unknown. */
json_t *json_from_error(const struct error *err);

json_t *json_from_warnings(const struct warnings *warnings);

json_t *json_from_strings(const struct strings *list);

/* The string under key, or "" if there is none. */
const char *json_text_at(const json_t *object, const char *key);

/* Appends the value with Jansson's flags. Real numbers keep ten digits. */
void json_append_to(struct buffer *out, const json_t *value, size_t flags);
