/* How a frame's images become files. */
#pragma once

#include "image/encode.h"
#include "render/frame.h"

struct encoding {
    enum compression compression;
    int quality;                /* 0 if not given */
    int wide;                   /* whether PNG colours have 16 bits */
    bool keeps_alpha;           /* colour has it even where it is full */
    const struct codec *format; /* optional: for colour, where the output's name does not say */
    /* NULL for a channel that is not wanted. Before channels_settle, `wanted` says, and NULL means its usual kind. */
    const struct codec *kinds[CHANNEL_COUNT];
    unsigned wanted; /* channels' bits; 0 for colour alone */
};

/* Reads a list such as "color,depth:npy". */
bool channels_parse(const char *text, struct encoding *encoding, struct arena *arena, struct error *err);

/* Reads such as "jpg". */
bool channels_parse_kind(const char *text, const struct codec **out, struct arena *arena, struct error *err);

/* `named` is the kind that the output's name asks for, or NULL. */
bool channels_settle(struct encoding *encoding, const struct codec *named, struct arena *arena, struct error *err);

static inline enum channel channels_first(const struct encoding *encoding)
{
    return (enum channel)__builtin_ctz(encoding->wanted);
}

/* What the renderer is to give. */
struct frame_outputs channels_outputs(const struct encoding *encoding);

/* With no notes. */
struct encode_options channel_options(const struct encoding *encoding, enum channel channel);

static inline bool depth_has_levels(const struct encoding *encoding)
{
    return encoding->kinds[CHANNEL_DEPTH] == &codec_png;
}

/* The depth that one 16-bit level stands for, if `farthest` is to fit. */
double depth_scale_for(double farthest);

/* The values that go into a channel's file: `drawn` itself, or `scratch` filled from it. Depth is multiplied by
 * `depth_factor`. NULL on failure. */
const struct image *channel_values(const struct encoding *encoding, enum channel channel, const struct image *drawn,
                                   double depth_factor, struct image *scratch, struct error *err);

/* Refuses a size that one of the kinds of file cannot hold. */
bool channels_check_size(const struct encoding *encoding, struct size size, struct error *err);
