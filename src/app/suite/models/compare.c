#include "app/suite/models/compare.h"

#include "app/files/access.h"
#include "app/suite/models/judge.h"
#include "app/suite/models/pictures.h"
#include "app/suite/pairing.h"

struct model_job {
    const struct suite *suite;
    struct render_worker *worker;
    const struct test *test;
    struct test_result *result;
    struct job_result *out;
    struct model_pair pair;
    struct evidence evidence;
    struct encode_options notes;
};

static const char *path_of(const struct model_job *job, int side)
{
    return pairing_path(job->suite->pairing, side, job->test->file, job->result->arena);
}

static bool read_side(struct model_job *job, int side, struct warnings *warnings, struct error *err)
{
    const struct pairing *pairing = job->suite->pairing;
    const struct model_file file = {path_of(job, side), pairing->of_folders ? pairing->paths[side] : NULL,
                                    &job->worker->options.reach};
    return model_pair_read(&job->pair, side, file, warnings, err);
}

/* The report shows the one that is there, if it can. */
static enum result_status judge_missing(struct model_job *job, int side)
{
    const struct suite *suite = job->suite;
    struct warnings ignored = {0};
    struct error also_ignored;
    job->result->message = text_format(job->result->arena, "missing from %s", suite->pairing->paths[side]);
    bool drawn = suite->report && read_side(job, !side, &ignored, &also_ignored) &&
                 model_pictures_draw_one(job->worker, &job->pair.difference, !side, suite->pairing->size,
                                         &job->evidence, &also_ignored);
    warnings_finish(&ignored);
    if (drawn && !evidence_keep_drawn(suite->report, &job->evidence, &job->notes, job->result, &job->out->error))
        return RESULT_ERROR;
    return side == SHAPE_OLD ? RESULT_MISSING : RESULT_FAILED;
}

static bool keep_pictures(struct model_job *job, bool match)
{
    const struct pairing *pairing = job->suite->pairing;
    const char *report = job->suite->report;
    const struct image *diff = &job->evidence.images[EVIDENCE_DIFF];
    struct error *err = &job->out->error;
    bool wants_diff = pairing_wants_diff(pairing, match);
    if (!wants_diff && !report)
        return true;
    if (!model_pictures_draw(job->worker, &job->pair.difference, pairing->size, &job->evidence, err))
        return false;
    if (report && !(match ? evidence_keep_thumbnail(report, diff, &job->notes, job->result, err)
                          : evidence_keep_drawn(report, &job->evidence, &job->notes, job->result, err)))
        return false;
    /* Only this process knows the files that the models name. */
    return !wants_diff || (access_check(pairing_diff_path(pairing, job->test->file, job->result->arena), err) &&
                           pairing_encode_diff(pairing, job->test->file, diff, &job->out->data, err));
}

static enum result_status judge(struct model_job *job)
{
    const struct suite *suite = job->suite;
    struct job_result *out = job->out;
    for (int side = 0; suite->pairing->of_folders && side < 2; side++)
        if (!file_exists(path_of(job, side)))
            return judge_missing(job, side);
    struct buffer message = {0};
    bool ok = read_side(job, SHAPE_OLD, &out->warnings, &out->error) &&
              read_side(job, SHAPE_NEW, &out->warnings, &out->error) && render_worker_check_strict(job->worker, out) &&
              model_pair_judge(&job->pair, job->worker, suite->distance, job->result, &message, &out->error);
    job->result->message = arena_adopt(job->result->arena, buffer_take(&message));
    if (!ok || !keep_pictures(job, job->result->surfaces->match))
        return RESULT_ERROR;
    return job->result->surfaces->match ? RESULT_PASSED : RESULT_FAILED;
}

void models_compare(const struct suite *suite, struct render_worker *worker, const struct test *test,
                    struct test_result *result, struct job_result *out)
{
    struct model_job job = {suite, worker, test, result, out, .notes = {.notes = {{NOTE_TEST, test->source}}}};
    result->status = judge(&job);
    evidence_finish(&job.evidence);
    model_pair_finish(&job.pair);
}
