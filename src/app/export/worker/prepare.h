/* What a source's takes will be. A worker finds this out, since the parent loads no scene. */
#pragma once

#include "app/export/options/destination.h"

enum { SURVEY_MAX_TAKES = 10000 };

enum take_text {
    TAKE_SHOT,
    TAKE_VARIANT,
    TAKE_IDS, /* JSON: the name of each number in the id channel */
    TAKE_SCENE_NOTE,
    TAKE_VIEW_NOTE,
    TAKE_RENDERER_NOTE,
    TAKE_ORIGIN_NOTE,
    TAKE_INPUTS_NOTE, /* of a file that holds the whole take */
    TAKE_RENDERER,
    TAKE_TEXTS
};

struct take {
    struct error error;            /* if it has a kind, only the texts and the target are known */
    const char *texts[TAKE_TEXTS]; /* "" for what it lacks */
    struct target target;
    struct timeline timeline;
    size_t first, count; /* the frames that this run is to draw */
    struct footage footage;
    double depth_scale; /* of a set of views, if their depth is in 16 bits; otherwise 0 */
    bool own_camera;    /* its shot gives one */
    uint64_t subject;   /* a digest of its files and its first frame's settings, which is the same on every machine */
    struct error omission; /* optional: the first that is known before it is drawn */
    bool done;             /* its one file is there already, and the run resumes */
};

/* A zeroed survey is empty and ready. */
struct survey {
    struct take *takes;
    size_t count;
    struct strings inputs; /* every file that was read or looked for */
    uint64_t checksum;     /* of their contents */
    struct arena arena;
};

/* In a worker: loads the source and prepares each take. Even on failure, it fills in the inputs. */
bool survey_make(struct survey *survey, struct render_worker *worker, const struct destination *destination,
                 const struct source *source, struct pool_result *result);

/* Starts a task on one of the takes, and gives the request from which its frames are made. */
bool survey_open_take(const struct take *take, struct render_worker *worker, const struct destination *destination,
                      const struct source *source, struct request *request, struct error *err);

/* What --resume checks. It stands for the inputs, the options and their other notes, and `more`. */
const char *survey_inputs_note(const struct survey *survey, const struct take *take,
                               const struct encode_options *options, struct digest more, struct arena *arena);

/* For a file that holds the whole take. */
struct encode_options take_notes(const struct take *take, const struct encoding *encoding);

/* Between processes. A result with an error unpacks as one take that has it. */
void survey_pack(const struct survey *survey, struct pool_result *result);
void survey_unpack(struct survey *survey, const struct destination *destination, const struct source *source,
                   const struct pool_result *result);
void survey_finish(struct survey *survey);
