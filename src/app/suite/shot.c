#include "app/suite/shot.h"

#include "app/files/notes.h"
#include "app/suite/record.h"

bool test_shot_open(struct test_shot *open, struct render_worker *worker, const struct project *project,
                    const struct test *test, struct error *err)
{
    const char *name = test->shot ? test->shot : DEFAULT_SHOT;
    worker->found_in = test->found_in;
    if (!render_worker_open(worker, test->source, name, &(struct view){0}, &open->request, err))
        return false;
    open->shot = scene_find_shot(&worker->scene, name, err);
    /* These were checked against the project's own reach. */
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++)
        for (size_t i = rule->named.first; i < rule->named.end && rule_matches(rule, test); i++)
            if (!reach_allows(&worker->scene.assets.inputs.reach, project->named.items[i]))
                reach_add(&worker->scene.assets.inputs.reach, project->named.items[i]);
    open->rules = project_view(project, test, &worker->scene, open->shot, &worker->arena);
    open->request.more_frames = worker->scene.shot_count > 1;
    view_overlay(&open->request.settings, &open->rules, &worker->arena);
    const struct setup *setup = renderer_setup(worker->renderer, &open->request, err);
    if (!setup)
        return false;
    open->record =
        record_make(project, test, &worker->scene, open->shot, setup, &open->is_whole, &open->absent, &worker->arena);
    open->is_whole &= !warnings_have_omission(&worker->scene.warnings);
    return true;
}

bool test_shot_check_whole(const struct render_worker *worker, struct job_result *result)
{
    if (worker->options.allow_incomplete || warnings_refuse(&result->warnings, ERROR_OMISSION, &result->error))
        return true;
    error_add_detail(&result->error, "so the picture is incomplete, and is no golden without --allow-incomplete");
    return false;
}

bool test_shot_draw(struct test_shot *open, struct render_worker *worker, const struct test *test,
                    struct job_result *result)
{
    if (!render_worker_draw(worker, &open->request, result) || !test_shot_check_whole(worker, result))
        return false;
    struct strings shaders = {0};
    if (!renderer_list_shaders(worker->renderer, &open->request, false, &shaders, &result->error))
        return false;
    record_add_es(open->record, test, &shaders, &worker->arena);
    strings_finish(&shaders);
    open->notes = (struct encode_options){COMPRESSION_FAST, .threads = render_worker_idle_cores(worker)};
    notes_describe(&open->notes, &open->request, &worker->frame.info, &worker->arena);
    note_set(&open->notes, NOTE_RECORD, record_to_note(open->record, &worker->arena));
    return true;
}

void test_shot_finish(struct test_shot *open)
{
    json_decref(open->record);
    strings_finish(&open->absent);
}
