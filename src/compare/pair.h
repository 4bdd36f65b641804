/* Two images, in files or in memory, compared frame by frame. */
#pragma once

#include "compare/compare.h"
#include "image/decode.h"

struct side {
    const char *path;                   /* of a file */
    file_reader *read;                  /* of that file, and of a mask */
    const struct image *drawn;          /* in place of a file */
    const struct encode_options *notes; /* of that image */

    /* Filled in. The memory serves one file after another. */
    bool loaded; /* `file` holds the bytes */
    bool lent;   /* and they are the caller's */
    struct buffer file;
    struct animation frames;
    struct image worst; /* a copy of the frame that the comparison is of, if more came after it */
    struct error err;
};

enum { SIDE_EXPECTED, SIDE_ACTUAL };

/* A zeroed pair is ready. */
struct pair {
    struct side sides[2];
    bool allows_no_drift; /* whatever the sides' origins */

    /* Filled in. */
    bool compared; /* `comparison` is set. If not, and there was no error, only bytes could be compared. */
    bool match;
    struct comparison comparison;
    size_t frame; /* of two animations, the worst, which the comparison is of */
    int level;    /* and of two GPU textures, the mip level */
    struct {
        size_t *items, count;
    } differing; /* that level's frames that do not match, or that one side lacks; if it matches, those that changed */
    struct tolerance settled; /* with its mode and its mask worked out */
    struct error err;
    struct arena arena;
};

/* Gives a side another file. */
void side_use(struct side *side, const char *path, file_reader *read);

/* Gives a side that has had no file the bytes of an animation that glshot has just drawn. They must outlast the pair.
 */
void side_lend(struct side *side, const char *name, const struct buffer *file);

/* Reads a side's first frame, for when there is nothing to compare it with. A kind that is not read gives no pixels. */
bool side_read(struct side *side);

/* Whether a side that has been read is free of damage in its other frames too. It is left as it is. */
bool side_check_whole(const struct side *side, struct error *err);

/* The frame that was read, or that the comparison is of. It is empty if there is none. */
const struct image *side_image(const struct side *side);

size_t side_frame_count(const struct side *side);

/* Of mip levels; 0 for a side that is no GPU texture. */
int side_level_count(const struct side *side);

/* The text of a note, or NULL. */
const char *side_note(const struct side *side, const char *key, struct arena *arena);

/* Whether it is a file of a kind that cannot be read, such as AVIF. */
bool side_is_unread(const struct side *side);

/* Bits of enum origin_change, once both sides are read. */
unsigned pair_origins(const struct pair *pair);

/* Whether it matches, though some pixel differs. */
bool pair_is_changed(const struct pair *pair);

bool pair_is_of_ids(const struct pair *pair);

/* Compares every frame; past its end, the shorter side's last stands in. Rounding gives way to drift unless the origins
 * are the same. Returns what went wrong, which the pair owns, or NULL. */
const struct error *pair_compare(struct pair *pair, const struct tolerance *tolerance, struct warnings *warnings);

/* Compares two of a compared pair's images by the same rules. comparison_finish is due. */
void pair_compare_again(const struct pair *pair, const struct image given[2], int level, struct comparison *out);

/* For two files of a kind that cannot be read. Returns the same. */
const struct error *pair_compare_bytes(struct pair *pair);

/* One line, with no verdict in front. */
void pair_describe(const struct pair *pair, struct buffer *out);
void pair_finish(struct pair *pair);
