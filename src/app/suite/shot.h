/* A test's shot in a worker: opened with its rules and its record, and then drawn. */
#pragma once

#include "app/jobs/render_worker.h"
#include "app/suite/find/project.h"
#include "base/json.h"
#include "image/encode.h"

/* It lasts until the worker's next task. */
struct test_shot {
    const struct shot *shot;
    struct view rules;           /* what they give it */
    struct request request;      /* the shot's view, with that; and while it is drawn, the frame's angle and time */
    struct shot_motion motion;   /* the shot's, over the rules' */
    json_t *record;              /* see app/suite/record.h */
    bool is_whole;               /* all that it needs could be read */
    struct strings absent;       /* the files that were looked for in vain */
    struct encode_options notes; /* once drawn */
    struct buffer frames;        /* and if it has several, all of them, as an APNG with those notes */
    bool varies;                 /* they are not all the same */
};

/* Fills a zeroed one, and needs no context. test_shot_finish is due in any case. */
bool test_shot_open(struct test_shot *open, struct render_worker *worker, const struct project *project,
                    const struct test *test, struct error *err);

/* Makes it an error if the warnings say that the picture is incomplete, unless that is allowed. */
bool test_shot_check_whole(const struct render_worker *worker, struct job_result *result);

/* Called when worker->frame holds a frame. If it fails, it has filled the task's error. */
typedef bool shot_frame_check(void *user, size_t frame);

/* Draws each frame into worker->frame, and checks so. Whether it is blank is not yet known. `check` is optional. */
bool test_shot_draw(struct test_shot *open, struct render_worker *worker, const struct test *test,
                    shot_frame_check *check, void *user, struct job_result *result);
void test_shot_finish(struct test_shot *open);
