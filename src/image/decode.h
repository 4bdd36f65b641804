/* Image files to pixels: PNG, JPEG, BMP, TGA and Radiance HDR. The contents decide the format, not the name.
 * Values are taken as stored: gamma, colour profiles and EXIF rotation are not applied. */
#pragma once

#include "base/file.h"
#include "image/image.h"

#define IMAGE_EXTENSIONS ".png .jpg .jpeg .bmp .tga"
#define IMAGE_MAX_FILE_SIZE (1024 * MEBIBYTE)

/* `name` is for messages. On failure, out is empty. */
bool image_decode(const char *name, const void *data, size_t size, struct image *out, struct error *err);

/* Reads an image that has 8-bit pixels, so not HDR. The file's bytes are left in `file`. */
bool image_read(const char *path, struct buffer *file, struct image *out, struct error *err);

/* The text of a note in the PNG file at path. NULL if it has none, or cannot be read. */
char *image_read_note(struct arena *arena, const char *path, const char *key);
