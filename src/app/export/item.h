/* An item is one shot and variant of one source: a still, a sequence or a set of views. A worker finds out what a
 * source's items are, since the parent loads no scene. */
#pragma once

#include "app/export/options/destination.h"

enum item_text {
    ITEM_SHOT,
    ITEM_VARIANT,
    ITEM_IDS, /* JSON: the name of each number in the id channel */
    ITEM_SCENE_NOTE,
    ITEM_VIEW_NOTE,
    ITEM_RENDERER_NOTE,
    ITEM_ORIGIN_NOTE,
    ITEM_INPUTS_NOTE, /* of a file that holds the whole item */
    ITEM_RENDERER,
    ITEM_TEXTS
};

struct item {
    /* What comes before `texts` is sent between processes as it is, so it may hold no pointer. */
    struct error error; /* if it has a kind, only the pointers and the target are known */
    struct timeline timeline;
    size_t first, count; /* the frames that this run is to draw */
    struct frames_desc frames;
    double depth_scale;     /* of a set of views, if their depth is in 16 bits or in millimetres; otherwise 0 */
    bool own_camera;        /* its shot gives one */
    uint64_t contents;      /* a digest of its source's inputs */
    uint64_t subject;       /* see fingerprint_subject */
    struct error omission;  /* optional: the first that is known before it is drawn */
    uint64_t unmatched;     /* a bit for each optional pattern of --hide that matches nothing in it */
    struct drawing drawing; /* for a sheet of the six views */
    bool done;              /* its one file is there already, and the run resumes */

    const char *texts[ITEM_TEXTS]; /* "" for what it lacks */
    const struct destination *destination;
    const struct source *source;
    struct target target;
};

/* Of one source. It owns their texts. A zeroed list is empty and ready. */
struct item_list {
    struct item *items;
    size_t count;
    struct strings inputs; /* every file that was read or looked for */
    struct arena arena;
};

/* Either name may be "". The item has no target if there is no such source. */
struct item *item_list_add(struct item_list *list, const struct destination *destination, const struct source *source,
                           const char *shot, const char *variant);
void item_list_finish(struct item_list *list);

/* NULL in place of "". */
const char *item_text(const struct item *item, enum item_text text);

/* The path of one channel of one frame, where each is a file. */
const char *item_file(const struct item *item, size_t frame, enum channel channel, struct arena *arena);

/* For views: the same, from the set's folder. */
const char *item_view_name(const struct item *item, size_t frame, enum channel channel, struct arena *arena);

/* For views: a frame's camera as it is written down. */
struct sized_camera item_camera(const struct item *item, size_t frame);

/* For views: whether the cameras differ only in their poses. */
bool item_has_one_lens(const struct item *item);

/* For a file that holds the whole item. */
struct encode_options item_encode_options(const struct item *item);
