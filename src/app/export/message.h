/* All that passes between the parent of a batch and its workers. */
#pragma once

#include "app/export/item.h"

/* A source is a job, and each frame of each of its items a subjob. So is each group of an item's points: those are
 * numbered as frames that follow this run's last. Their data is an array of struct surface_point. */
enum { SUBJOBS_PER_ITEM = 2 * TIMELINE_MAX_FRAMES };

static inline uint64_t frame_subjob(size_t item, size_t frame)
{
    return 1 + (uint64_t)item * SUBJOBS_PER_ITEM + frame;
}

static inline size_t subjob_item(uint64_t subjob)
{
    return (size_t)((subjob - 1) / SUBJOBS_PER_ITEM);
}

static inline size_t subjob_frame(uint64_t subjob)
{
    return (size_t)((subjob - 1) % SUBJOBS_PER_ITEM);
}

/* The result of a source's job. One with an error unpacks as one item that has it. */
void message_pack_items(const struct item_list *list, struct job_result *result);
void message_unpack_items(struct item_list *list, const struct destination *destination, const struct source *source,
                          const struct job_result *result);

/* The info of a subjob's results. Where each frame has files of its own, partial results come first, each with more
 * of one channel's bytes as its data. For a sink, the frame is the last result's data. That one's info goes on with any
 * struct printed_pixel. */
struct frame_report {
    enum channel channel;
    bool skipped;
    struct pinhole camera;
    double depth_scale; /* 0 unless depth is in 16 bits or in millimetres */
    char renderer[256];
};

/* With the options of a file, which may be NULL, it adds the notes that such a file has no room for. */
void message_pack_frame(const struct frame_report *report, const struct encode_options *file,
                        struct job_result *result);

/* `notes` is optional, and gets each one's key and text in turn. */
struct frame_report message_unpack_frame(const struct job_result *result, struct strings *notes);
