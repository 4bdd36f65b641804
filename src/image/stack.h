/* GPU textures' files, which may hold several images: a cube's faces, an array's layers or a volume's slices, at each
 * of some mip levels. A codec gives `read_stack` and `decode_level`, and takes its other functions from here. */
#pragma once

#include "base/buffer.h"
#include "image/image.h"

enum { STACK_MAX_IMAGES = 2048, STACK_MAX_LEVELS = 16 };

enum transfer { TRANSFER_UNKNOWN, TRANSFER_LINEAR, TRANSFER_SRGB };
enum primaries { PRIMARIES_SRGB, PRIMARIES_DISPLAY_P3, PRIMARIES_BT2020 };

/* Where a file with only two channels has them, once it is decoded. */
enum channel_pair { PAIR_NONE, PAIR_RG, PAIR_RG_SIGNED, PAIR_RA, PAIR_AG };

/* What a header says. A zeroed one stands for an ordinary file: one image, of which nothing more is known. */
struct stack {
    struct image shape; /* of the first level's images, with no pixels */
    int count;          /* of those images; a cube has six for each layer, in GL's order */
    int levels;
    bool cube;
    bool volume; /* its images halve in number from level to level */
    enum transfer transfer;
    enum primaries primaries;
    enum channel_pair pair;
};

static inline int stack_halve(int size, int level)
{
    return size >> level ? size >> level : 1;
}

static inline struct size stack_size_at(const struct stack *stack, int level)
{
    return (struct size){stack_halve(stack->shape.width, level), stack_halve(stack->shape.height, level)};
}

static inline int stack_count_at(const struct stack *stack, int level)
{
    return stack_halve(stack->count, stack->volume ? level : 0);
}

/* Zeroed for an ordinary file, and for a header that is amiss. */
struct stack stack_of(const struct buffer *file);

/* Decodes all of a level's stack_count_at images. `out` starts zeroed, and the caller finishes them even on failure. */
bool stack_decode(const char *name, const struct buffer *file, int level, struct image *out, struct error *err);

/* For codecs. */

/* Gives the stack these sizes from a file, or refuses them. Set `cube` and `volume` first. */
bool stack_set_sizes(struct stack *stack, int64_t width, int64_t height, int64_t count, int64_t levels,
                     struct error *err);

/* The file's picture is its first image, and its frames are the first level's images. */
#define STACK_CODEC_FUNCTIONS                                                                             \
    .decode = stack_decode_first, .read_header = stack_read_header, .is_whole = stack_is_whole,           \
    .left_unread = stack_left_unread, .count_frames = stack_count_frames, .next_frame = stack_next_frame, \
    .free_state = stack_free_state

struct animation;
bool stack_decode_first(const struct buffer *file, struct image *out, struct error *err);
bool stack_read_header(const struct buffer *file, struct image *shape);
bool stack_is_whole(const struct buffer *file);
const char *stack_left_unread(const struct buffer *file);
size_t stack_count_frames(const struct buffer *file);
bool stack_next_frame(struct animation *animation, struct error *err);
void stack_free_state(void *state);
