/* The parent's side of one take: it puts the frames that workers send into files. */
#pragma once

#include "app/export/worker/export_worker.h"
#include "app/export/write/earlier.h"

/* What the takes of a batch share. The maps start zeroed. */
struct ledger {
    const struct destination *destination;
    struct map taken;    /* targets, where a source has several */
    struct map listings; /* see sequence_find_earlier */
};

void ledger_finish(struct ledger *ledger);

/* Set the first three, and zero the rest. The take's error says how it went. */
struct recorder {
    struct ledger *ledger;
    const struct source *source;
    struct take *take;

    size_t received, drawn, skipped; /* frames */
    struct warnings warnings;
    struct frame_report last; /* of the last frame drawn */
    bool scale_varies;        /* the frames' depths have no one scale */

    struct earlier_files earlier; /* until the take first writes */
    struct map arriving;          /* by frame: the files that workers are sending */
    struct sink sink;
    bool sink_open;
};

/* Each of these does nothing more once the take has failed. */
void recorder_start(struct recorder *recorder);
void recorder_add_part(struct recorder *recorder, size_t frame, const struct pool_result *part);

/* For a sink, frames must come in order. */
void recorder_add_frame(struct recorder *recorder, size_t frame, const struct pool_result *result);
void recorder_end(struct recorder *recorder);

/* Clears away whatever is unfinished. */
void recorder_finish(struct recorder *recorder);
