/* What a draw gives. */
#pragma once

#include "gpu/gpu.h"
#include "image/image.h"
#include "image/origin.h"
#include "scene/cameras/pinhole.h"

/* All but colour hold what is at the pixel's centre, and zeros where there is nothing. */
enum channel {
    CHANNEL_COLOR,
    CHANNEL_DEPTH,  /* floats; the first is the distance along the view axis */
    CHANNEL_NORMAL, /* floats, in the world of pinhole.h or in its camera's frame */
    CHANNEL_ALBEDO, /* floats, linear */
    CHANNEL_MASK,   /* 8 bits */
    CHANNEL_ID,     /* 16 bits; see setup_id_of */
    CHANNEL_COUNT
};

extern const char *const channel_names[CHANNEL_COUNT];

/* For all but colour. */
static inline enum image_format channel_format(enum channel channel)
{
    return channel == CHANNEL_MASK ? IMAGE_8_BIT : channel == CHANNEL_ID ? IMAGE_16_BIT : IMAGE_FLOAT;
}

#define CHANNEL_BIT(channel) (1U << (channel))

/* What frames are to hold. */
struct frame_outputs {
    unsigned channels;
    enum image_format colour_format; /* floats hold linear light, before tone mapping */
};

/* The part of a picture that is drawn, in its pixels, and how many times its colour is enlarged. */
struct window {
    struct rect area;
    int scale;
};

static inline struct window window_whole(struct size picture)
{
    return (struct window){{0, 0, picture.width, picture.height}, 1};
}

/* Takes the share of a slow picture that is done, on the thread that asked for it. */
typedef void progress_callback(double share);

/* Where some of a picture's work lies in the whole of it. */
struct progress {
    progress_callback *report; /* optional */
    double before, share;
};

/* The part that has `share` of it, after `before`. */
static inline struct progress progress_part(struct progress whole, double before, double share)
{
    return (struct progress){whole.report, whole.before + whole.share * before, whole.share * share};
}

/* What is known of a frame before its pixels. */
struct frame_info {
    struct size size;                      /* of the whole picture, or of the pass that stands for it */
    int pass_channels;                     /* that pass's; 0 if there is none */
    struct origin origin, channels_origin; /* of the colour, and of the rest */
    struct gpu_info gpu;                   /* or what has drawn the colour in its place */
};

const char *frame_origin_note(const struct frame_info *info, enum channel channel, struct arena *arena);

/* How the work went. None of it shows in the images. */
struct frame_stats {
    size_t steps_run;
    size_t plans_built;       /* by the renderer, since it was created */
    size_t hierarchies_built; /* for rays, in this frame */
    struct rect resolved;     /* the area outside which nothing had to be read back */
    bool assumed_opaque;      /* blending was left out */
};

enum strip_content {
    STRIP_BARE,
    STRIP_VARIES, /* but that may be the environment, or the shadow */
    STRIP_SHOWS,  /* an object */
};

/* A zeroed frame is empty and ready. Drawing into one again reuses its memory. */
struct frame {
    struct image images[CHANNEL_COUNT]; /* of the window; one that was not asked for is empty */
    int top;                            /* the row of the picture at which they begin */
    struct pinhole camera;              /* of the whole picture */
    size_t not_finite;                  /* pixels of a picture that was drawn in floats, up to this strip */
    enum strip_content above;           /* the most that any earlier strip had */
    struct frame_info info;
    struct frame_stats stats;
};

void frame_finish(struct frame *frame);
