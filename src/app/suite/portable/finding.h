/* What `check --portable` finds, and how that passes from a worker to its parent. */
#pragma once

#include "app/jobs/task.h"
#include "base/json.h"

enum finding_kind {
    FINDING_INVALID,
    FINDING_NEEDS,
    FINDING_UNSET,
    FINDING_UNDEFINED,
    FINDING_NOT_FINITE,
    FINDING_PRECISION
};

/* It is sent as it is, so it holds no pointer. */
struct finding {
    enum finding_kind kind;
    struct error what;
    char shot[256]; /* empty for a scene's only one */
    double time;
    size_t pixels;    /* that change; 0 if nothing was drawn for it */
    size_t diff_size; /* of its PNG */
};

/* A result's info is its findings. Its data is their diffs, and then the paths that the scene has read. */
static inline size_t findings_count(const struct job_result *result)
{
    return result->info.size / sizeof(struct finding);
}

static inline const struct finding *findings_of(const struct job_result *result)
{
    return (const void *)result->info.data;
}

const char *finding_kind_name(enum finding_kind kind);

/* Whether the result has one of that kind, place and message, as from another shot or time. */
bool findings_have(const struct job_result *result, const struct finding *finding);

/* `diff` is the optional path of its picture. */
json_t *finding_to_json(const struct finding *finding, const char *diff);

/* Where a run's diffs go. Set the first two, and zero the rest. */
struct diff_folder {
    const char *path;
    bool overwrite;
    struct strings names; /* of those so far */
};

/* Gives the diff a name of its own, which starts with `stem`. Returns its path, or NULL on failure. */
const char *finding_save_diff(struct diff_folder *folder, const char *stem, const struct finding *finding,
                              const void *png, struct arena *arena, struct error *err);
