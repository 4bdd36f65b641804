/* Image files to pixels. The contents decide the format, not the name. Values are taken as stored, with all their bits:
 * gamma, colour profiles and EXIF rotation are not applied. */
#pragma once

#include "base/files/file.h"
#include "image/codec.h"

#define IMAGE_EXTENSIONS \
    ".png .apng .jpg .jpeg .jpe .jfif .webp .exr .hdr .npy .bmp .tga .tif .tiff .dds .gif .psd .ppm .pgm .pnm .ktx2"
#define IMAGE_UNREAD_EXTENSIONS \
    ".avif .heic .heif .jxl .jxr .jp2 .j2k .ktx .astc .qoi .pfm .pam .pbm .ico .dpx .pcx .sgi"
#define IMAGE_MAX_FILE_SIZE (1024 * MEBIBYTE)

/* `name` is for messages. Of an animation, it gives the first frame. On failure, out is empty. */
bool image_decode(const char *name, const void *data, size_t size, struct image *out, struct error *err);

/* The size and format of a still that looks whole, without decoding it. False if only decoding can tell. */
bool image_read_header(const struct buffer *file, struct image *shape);

/* As image_decode, but it hands the rows over, and for the usual kinds never holds them all. */
bool image_decode_rows(const char *name, const struct buffer *file, const struct row_sink *sink, struct error *err);

/* Hands over the rows of an image. Fails if it is not what the sink expects. */
bool image_pour(const struct image *image, const struct row_sink *sink, struct error *err);

/* As image_decode, but it refuses an animation. */
bool image_decode_still(const char *name, const struct buffer *file, struct image *out, struct error *err);

/* Whether it has several frames that follow each other in time, unlike pages or layers. */
bool image_plays(const struct buffer *file);

/* Starts on a file, which must outlive the reading. A still has one frame. `animation` is zeroed or was used before. */
void animation_open(struct animation *animation, const struct buffer *file);

/* Reads the next of the `count` frames into the canvas. */
bool animation_next(struct animation *animation, const char *name, struct error *err);
void animation_finish(struct animation *animation);

/* The text of a note, or NULL. */
char *image_find_note(struct arena *arena, const struct buffer *file, const char *key);

/* The same from the file at path. NULL too if that cannot be read. */
char *image_read_note(struct arena *arena, const char *path, const char *key);

/* What a file holds that decoding leaves out, such as "other channels"; NULL if nothing. */
const char *image_left_unread(const struct buffer *file);

/* Whether the file is an image, and is not cut short. */
bool image_file_is_whole(const struct buffer *file);
