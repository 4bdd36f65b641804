#include "app/suite/watch/test_inputs.h"

#include "app/suite/record.h"
#include "app/suite/shot.h"
#include "import/import.h"
#include "import/search.h"

struct learner {
    const struct project *project;
    const struct tests *tests;
    struct strings **paths;
    struct render_worker worker;
};

static void add_all(struct strings *paths, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(paths, more->items[i]);
}

static void add_stand_ins(const struct strings *met, struct strings *paths)
{
    struct strings absent = {0};
    for (size_t i = 0; i < met->count; i++)
        if (!file_exists(met->items[i]))
            strings_add(&absent, met->items[i]);
    for (size_t model = 0; absent.count && model < met->count; model++)
        for (size_t i = 0; i < absent.count && import_reads(met->items[model]); i++)
            import_list_stand_ins(met->items[model], absent.items[i], paths);
    strings_finish(&absent);
}

/* What is broken may be mended in any file that its scene has met. */
static void list_paths(void *user, size_t job, struct job_result *result)
{
    struct learner *learner = user;
    const struct test *test = &learner->tests->items[job];
    const struct strings *met = &learner->worker.scene.assets.inputs.paths;
    struct test_shot open = {0};
    struct strings paths = {0};
    bool opened = test_shot_open(&open, &learner->worker, learner->project, test, &(struct error){0});
    record_list_files(open.record, test->source, &paths, &learner->worker.arena);
    add_all(&paths, &open.absent);
    if (!opened || !open.is_whole) {
        add_all(&paths, met);
        add_all(&paths, &learner->project->named);
        add_stand_ins(met, &paths);
    }
    strings_sort_unique(&paths);
    strings_pack(&paths, &result->data);
    strings_finish(&paths);
    test_shot_finish(&open);
}

static void keep_paths(void *user, size_t job, struct job_result *result)
{
    struct strings *paths = ((struct learner *)user)->paths[job];
    if (result->error.kind)
        return;
    strings_finish(paths);
    strings_unpack(paths, buffer_text(&result->data), result->data.size);
}

static size_t group(void *user, size_t job)
{
    return ((struct learner *)user)->tests->items[job].group;
}

bool test_inputs_learn(const struct suite *suite, const struct tests *tests, struct strings **paths)
{
    if (tests->of_images)
        return true;
    struct learner learner = {suite->project, tests, paths};
    render_worker_init(&learner.worker, &suite->worker, tests->count);
    return runner_run(&(struct runner_desc){learner.worker.options.pool, 0, tests->count, &learner, list_paths,
                                            keep_paths, render_worker_finish, &learner.worker, group});
}
