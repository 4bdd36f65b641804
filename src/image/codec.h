/* The kinds of image file, and what each must be able to do. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "image/image.h"

/* Keys of the notes that glshot writes. */
#define NOTE_SCENE "glshot:scene"
#define NOTE_VIEW "glshot:view"
#define NOTE_RENDERER "glshot:renderer"
#define NOTE_INPUTS "glshot:inputs"         /* in an exported picture: what --resume checks */
#define NOTE_FRAME "glshot:frame"           /* and which frame of which run it is: see app/export/fingerprint.h */
#define NOTE_INCOMPLETE "glshot:incomplete" /* and, only if so, that it lacks something */
#define NOTE_DEPTH_SCALE "glshot:depth-scale"
#define NOTE_PLACE "glshot:place"   /* in a diff or a report's picture: the path in its folder that it was written to */
#define NOTE_ORIGIN "glshot:origin" /* see image/origin.h */
#define NOTE_RECORD "glshot:record" /* in a golden: what it was drawn from */
#define NOTE_TEST "glshot:test"     /* in a golden: the scene's path from the golden folder */

enum { NOTE_SLOTS = 12 };

struct note {
    const char *key, *text;
};

enum compression {
    COMPRESSION_FAST,  /* for PNG, a vectorised Paeth filter and ISA-L */
    COMPRESSION_SMALL, /* for PNG, libpng's defaults */
};

/* How many of each pixel's first values go into the file. */
enum layout {
    LAYOUT_COLOUR = 0, /* RGB if the image is opaque, otherwise RGBA */
    LAYOUT_GREY = 1,
    LAYOUT_RG = 2, /* only in kinds that hold floats */
    LAYOUT_RGB = 3,
    LAYOUT_RGBA = 4,
};

enum { QUALITY_DEFAULT = 90, QUALITY_BEST = 100 };

struct encode_options {
    enum compression compression;
    struct note notes[NOTE_SLOTS]; /* one with NULL text is left out */
    const struct codec *codec;     /* NULL for PNG */
    enum layout layout;
    bool as_numbers; /* the fourth value is no alpha, so EXR does not multiply the others by it */
    int quality;     /* of a lossy kind, from 1 to QUALITY_BEST; 0 for the default */
    /* Above 0, a fast PNG is deflated in separate bands, on so many threads. The number changes no byte. */
    int threads;
};

/* Gives a note, or replaces the one with its key. With NULL text, it is left out. */
void note_set(struct encode_options *options, const char *key, const char *text);

/* NULL if there is none. */
const char *note_get(const struct encode_options *options, const char *key);

static inline size_t layout_values(enum layout layout, const struct image *image)
{
    return layout != LAYOUT_COLOUR ? (size_t)layout : image->opaque ? 3 : 4;
}

/* A file's frames, one after another. */
struct animation {
    const struct codec *codec;
    const struct buffer *file;
    size_t count, done;
    bool moves;          /* it is stored as an animation, if only of one frame */
    struct image canvas; /* the last frame read, as it is shown */
    void *state;         /* the codec's */
};

/* Takes an image of 8 bits, whose size is known, row by row from the top. It may have to start again from there. */
struct row_sink {
    struct size size;
    void (*take)(void *user, int y, const uint8_t *row);
    void *user;
};

struct stack;

/* Errors name no file; the caller adds it. A function that a kind has no use for is NULL. */
struct codec {
    const char *name;       /* for messages */
    const char *extensions; /* the first is the one written */
    bool floats;            /* it holds any number, not just levels */
    bool lossy, no_alpha;
    int max_side; /* if it is less than IMAGE_MAX_SIDE */

    bool (*decode)(const struct buffer *file, struct image *out, struct error *err);
    /* Gives 8-bit C, M, Y and K in place of RGBA, with 255 for no ink. False for other pixels, or damage. */
    bool (*decode_inks)(const struct buffer *file, struct image *out);

    /* The size and format, with no pixels. False if the header is amiss. */
    bool (*read_header)(const struct buffer *file, struct image *shape);
    /* Decodes with room for only a few rows, in `rows`. False if that fails for any reason, which `decode` will tell.
     */
    bool (*decode_rows)(const struct buffer *file, struct image *rows, const struct row_sink *sink);

    /* Appends a whole file. The options' layout and quality are settled, and a lossy kind gets 8-bit pixels. */
    bool (*encode)(const struct image *image, const struct encode_options *options, struct buffer *out,
                   struct error *err);
    char *(*find_note)(struct arena *arena, const struct buffer *file, const char *key);
    bool (*is_whole)(const struct buffer *file);           /* quicker than decoding it */
    const char *(*left_unread)(const struct buffer *file); /* what it holds besides its decoded pixels, or NULL */

    size_t (*count_frames)(const struct buffer *file); /* 0 for a still */
    /* Of a kind whose frames play: how long each shows. False if the file does not have them all. */
    bool (*read_delays)(const struct buffer *file, double *seconds, size_t count);
    bool (*next_frame)(struct animation *animation, struct error *err);
    void (*free_state)(void *state);

    /* Of a GPU texture: see image/stack.h. `stack` starts zeroed. A file that is cut short is refused here. */
    bool (*read_stack)(const struct buffer *file, struct stack *stack, struct error *err);
    /* Fills the first `count` images of a level, which have their size and format. The file has passed read_stack. */
    bool (*decode_level)(const struct buffer *file, int level, struct image *images, int count, struct error *err);
};

extern const struct codec codec_png, codec_jpeg, codec_webp, codec_exr, codec_npy, codec_pnm, codec_stb;
extern const struct codec codec_ktx2, codec_bmp, codec_tga, codec_dds, codec_tiff, codec_gif;

/* The one that reads a file, by its first bytes. */
const struct codec *codec_of(const struct buffer *file);

/* Whether it begins with a TGA's header, which has no signature. */
bool codec_tga_fits(const struct buffer *file);

/* As metadata_read. */
struct metadata;
void codec_bmp_read_metadata(const struct buffer *file, struct metadata *out);
void codec_tiff_read_metadata(const struct buffer *bytes, struct metadata *out);

/* Whether it is an NPY file that glshot wrote. */
bool codec_npy_is_own(const struct buffer *file);

/* Whether it is an NPY file, from any program, with one value for each pixel. */
bool codec_npy_has_one_value(const struct buffer *file);

struct jpeg_segment {
    int marker;
    const char *data;
    size_t size;
};

/* Steps through the whole segments before the first scan, from a zeroed one. */
bool codec_jpeg_next_segment(const struct buffer *file, struct jpeg_segment *segment);

/* Steps to the next whole chunk of a type. `at` starts as 0, and is left at the chunk's contents. */
bool codec_webp_next_chunk(const struct buffer *file, const char *type, size_t *at, size_t *size);

/* For the codecs themselves. */

/* In seconds: what browsers take for a frame that has no delay, or next to none. */
#define CODEC_DEFAULT_DELAY 0.1

bool codec_damaged(const char *name, const char *reason, struct error *err);

/* Makes room for the image or, if there is a sink, for three of its rows in turn. */
bool codec_make_room(struct image *out, int64_t width, int64_t height, const struct row_sink *sink, struct error *err);

static inline uint8_t *codec_row(const struct image *out, int y)
{
    return image_at(out, 0, y % out->height);
}

bool codec_has_bytes(const struct buffer *file, size_t offset, const char *bytes);

/* For an image of 8 bits, whose fourth values may be no alpha at all. */
bool codec_has_any_alpha(const struct image *image);
void codec_make_opaque(struct image *image);

/* A note as "KEY=TEXT", for kinds that have only plain comments; and the text of such a comment, if it has the key. */
void note_append(struct buffer *out, struct note note);
char *note_match(struct arena *arena, const char *comment, size_t size, const char *key);
