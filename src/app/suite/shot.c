#include "app/suite/shot.h"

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
    view_overlay(&open->request, &open->rules, &worker->arena);
    if (!render_worker_set_up(worker, &open->request, err))
        return false;
    open->record =
        record_make(project, test, &worker->scene, open->shot, &worker->setup, &open->is_whole, &open->absent);
    open->is_whole &= !warnings_have_omission(&worker->scene.warnings);
    return true;
}

bool test_shot_check_whole(const struct render_worker *worker, struct pool_result *result)
{
    if (worker->options.allow_incomplete || warnings_refuse(&result->warnings, ERROR_OMISSION, &result->error))
        return true;
    error_add_detail(&result->error, "so the picture is incomplete, and is no golden without --allow-incomplete");
    return false;
}

bool test_shot_draw(struct test_shot *open, struct render_worker *worker, const struct test *test,
                    struct pool_result *result)
{
    renderer_expect(worker->renderer, worker->scene.shot_count > 1);
    if (!render_worker_draw(worker, &open->request, true, result) || !test_shot_check_whole(worker, result))
        return false;
    struct strings shaders = {0};
    renderer_list_shaders(worker->renderer, false, &shaders);
    record_add_es(open->record, test, &shaders);
    strings_finish(&shaders);
    open->notes = render_worker_notes(worker, &open->request, COMPRESSION_FAST);
    note_set(&open->notes, NOTE_RECORD, record_to_note(open->record, &worker->arena));
    return true;
}

void test_shot_finish(struct test_shot *open)
{
    json_decref(open->record);
    strings_finish(&open->absent);
}
