#include "suite/against/baseline.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "base/path.h"
#include "suite/find/discover.h"
#include "suite/name.h"
#include "suite/record.h"
#include "suite/shot.h"

/* Names, rules and messages all count from the current folder, so the revision's side is worked on from its own. */
static bool change_folder(const char *folder, struct error *err)
{
    return chdir(folder) == 0 || error_machine(err, "cannot go to %s: %s", folder, strerror(errno));
}

static bool discover(struct baseline *baseline, const struct strings *paths, struct error *err)
{
    struct arena *arena = &baseline->checkout.arena;
    const char *home = path_absolute(arena, "");
    struct strings relative = {0};
    for (size_t i = 0; i < paths->count; i++)
        strings_add(&relative, *paths->items[i] == '/' ? path_relative(arena, "", paths->items[i]) : paths->items[i]);
    bool ok = change_folder(baseline->checkout.here, err) && project_load(&baseline->project, err) &&
              tests_discover_any(&baseline->tests, &relative, &baseline->project, err);
    strings_finish(&relative);
    if (!ok)
        error_add_detail(err, "that is as %s has it", baseline->checkout.revision);
    return change_folder(home, err) && ok;
}

static bool has_name(const struct tests *tests, const char *name)
{
    return map_get(&tests->names, name, strlen(name)) != NULL;
}

/* A scene that is too broken to list its shots is one test, under the scene's name. */
static bool has_test(const struct tests *tests, const struct test *test, struct arena *arena)
{
    return has_name(tests, test->name) ||
           (test->shot && has_name(tests, path_folder(arena, test->name)) && tests_have_source(tests, test->source));
}

static bool check_new(const struct baseline *baseline, const struct tests *tests, struct error *err)
{
    struct strings sources = {0};
    for (const struct test *test = tests->items; test < tests->items + tests->count; test++)
        if (test->history == TEST_NEW)
            strings_add(&sources, test->source);
    strings_sort_unique(&sources);
    bool ok = checkout_check_paths(&baseline->checkout, &sources, err);
    strings_finish(&sources);
    return ok;
}

bool baseline_find_tests(struct baseline *baseline, const struct strings *paths, struct tests *tests, struct error *err)
{
    struct arena *arena = &baseline->checkout.arena;
    baseline->golden = path_join(arena, baseline->checkout.scratch, "golden");
    if (!discover(baseline, paths, err))
        return false;
    struct map broken = {0};
    const struct tests *old = &baseline->tests;
    for (const struct test *test = old->items; test < old->items + old->count; test++)
        if (test_is_broken(test))
            *map_slot(&broken, test->name, strlen(test->name)) = &broken;
    for (struct test *test = tests->items; test < tests->items + tests->count; test++) {
        const char *scene = path_folder(arena, test->name);
        bool existed = has_name(old, test->name) || map_get(&broken, scene, strlen(scene));
        test->history = existed || embedded_find(test->source) ? TEST_EXISTED : TEST_NEW;
    }
    map_finish(&broken, NULL);
    bool ok = check_new(baseline, tests, err);
    for (const struct test *test = old->items; ok && test < old->items + old->count; test++) {
        struct test removed = *test;
        removed.history = TEST_REMOVED;
        removed.group += tests->count + old->count;
        if (!has_test(tests, test, arena) && !(test_is_broken(test) && tests_have_source(tests, test->source)))
            ok = tests_add(tests, removed, err);
    }
    return ok;
}

bool baseline_find_images(struct baseline *baseline, const struct image_folders *folders, struct tests *tests,
                          struct error *err)
{
    struct arena *arena = &baseline->checkout.arena;
    struct image_folders both = *folders;
    struct strings files = {0};
    both.golden = baseline->golden =
        path_normalise(arena, path_join(arena, baseline->checkout.here, path_relative(arena, "", folders->images)));
    bool inside = file_same(baseline->checkout.top, both.images) || file_is_inside(baseline->checkout.top, both.images);
    if (!inside) {
        error_at(err, IN_FILE(both.images), "this is no folder of the repository");
        return error_hint(err, "with --against, --images takes a folder of committed pictures, such as golden");
    }
    bool ok = images_list(&both, both.images, &files, err) &&
              (!file_is_folder(both.golden) || images_list(&both, both.golden, &files, err));
    strings_sort_unique(&files);
    ok = ok && tests_add_images(tests, both.images, &files, err);
    strings_finish(&files);
    for (struct test *test = tests->items; test < tests->items + tests->count; test++) {
        const char *old = path_join(arena, both.golden, test->file);
        test->history = !file_exists(test->source)     ? TEST_REMOVED
                        : !file_exists(old)            ? TEST_NEW
                        : file_same(test->source, old) ? TEST_UNCHANGED
                                                       : TEST_EXISTED;
    }
    if (!ok || tests->count)
        return ok && check_new(baseline, tests, err);
    error_at(err, NOWHERE, "no image found in %s", both.images);
    return error_hint(err, "these count as images: " IMAGE_EXTENSIONS);
}

/* One side's tests go through a pool: first the working tree's, for their records, and then the revision's. */
struct side_job {
    struct baseline *baseline;
    const struct project *project;
    const char *home; /* the current folder in the working tree */
    struct tests *tests;
    struct digest *records; /* of each of the working tree's tests; zero unless it is whole */
    struct render_worker worker;
};

static struct digest digest_record(const struct test_shot *open, struct arena *arena)
{
    return open->is_whole ? digest_add_text((struct digest){0}, record_to_note(open->record, arena))
                          : (struct digest){0};
}

static void run_working(void *user, size_t task, struct pool_result *result)
{
    struct side_job *job = user;
    const struct test *test = &job->tests->items[task];
    struct test_shot open = {0};
    if (test->history == TEST_EXISTED && test_shot_open(&open, &job->worker, job->project, test, &result->error)) {
        struct digest digest = digest_record(&open, &job->worker.arena);
        buffer_append(&result->info, &digest, sizeof digest);
    }
    test_shot_finish(&open);
}

/* A test that fails here fails again when it is run. */
static bool deliver_working(void *user, size_t task, struct pool_result *result)
{
    struct side_job *job = user;
    if (result->info.size == sizeof *job->records)
        memcpy(&job->records[task], result->info.data, result->info.size);
    return true;
}

static bool draw_golden(struct side_job *job, const struct test *test, struct test_shot *open,
                        struct pool_result *result)
{
    struct render_worker *worker = &job->worker;
    struct buffer png = {0};
    bool ok = test_shot_draw(open, worker, test, result) &&
              image_encode(&worker->frame.images[CHANNEL_COLOR], &open->notes, &png, &result->error) &&
              output_save(test_golden_path(&worker->arena, job->baseline->golden, test->name, NULL), OUTPUT_DERIVED,
                          png.data, png.size, &result->error);
    buffer_finish(&png);
    return ok;
}

/* The info is not empty if the test is unchanged. */
static void run_revision(void *user, size_t task, struct pool_result *result)
{
    struct side_job *job = user;
    struct test test = job->tests->items[task];
    if (test.history == TEST_NEW)
        return;
    const char *source = map_get(&job->baseline->tests.names, test.name, strlen(test.name));
    /* With no test of that name, its scene is broken there, or is built in. */
    test.source = source                       ? source
                  : embedded_find(test.source) ? test.source
                                               : path_relative(&job->tests->arena, job->home,
                                                               path_join(&job->tests->arena, job->home, test.source));
    struct test_shot open = {0};
    if (test_shot_open(&open, &job->worker, job->project, &test, &result->error)) {
        if (job->records[task].size && digest_equal(job->records[task], digest_record(&open, &job->worker.arena)))
            buffer_puts(&result->info, "unchanged");
        else
            draw_golden(job, &test, &open, result);
    }
    test_shot_finish(&open);
}

static bool deliver_revision(void *user, size_t task, struct pool_result *result)
{
    struct side_job *job = user;
    struct test *test = &job->tests->items[task];
    if (result->info.size)
        test->history = TEST_UNCHANGED;
    if (!result->error.kind)
        return true;
    const char *revision = job->baseline->checkout.revision;
    if (strstr(result->error.message, FILE_LFS_POINTER))
        error_hint(&result->error, "install Git LFS, and run `git lfs fetch origin %s`", revision);
    struct buffer reason = {0};
    buffer_printf(&reason, "it cannot be drawn as %s has it, so there is nothing to compare with:\n", revision);
    error_describe(&result->error, &reason);
    test->undrawn = arena_adopt(&job->tests->arena, buffer_take(&reason));
    return true;
}

static void finish_worker(void *user)
{
    render_worker_finish(&((struct side_job *)user)->worker);
}

static size_t group(void *user, size_t task)
{
    return ((struct side_job *)user)->tests->items[task].group;
}

static bool run_side(struct side_job *job, const struct suite *suite, bool is_revision)
{
    enum { LEAD = 64 };
    struct pool_batch batch = {0, job->tests->count, LEAD, is_revision ? deliver_revision : deliver_working};
    shard_narrow(suite->shard, &batch.first, &batch.count);
    job->project = is_revision ? &job->baseline->project : suite->project;
    render_worker_init(&job->worker, &suite->worker, batch.count);
    job->worker.options.strict = false; /* a change may be what mends a warning */
    struct pool *pool = pool_create(&(struct pool_desc){
        job->worker.options.pool, job, is_revision ? run_revision : run_working, finish_worker, group});
    bool whole = pool_run(pool, &batch);
    pool_destroy(pool);
    return whole;
}

bool baseline_draw(struct baseline *baseline, const struct suite *suite, struct tests *tests, struct error *err)
{
    if (tests->of_images)
        return true;
    struct arena *arena = &baseline->checkout.arena;
    const char *home = path_absolute(arena, "");
    struct side_job job = {baseline, .home = home, .tests = tests,
                           .records = arena_zeroed(arena, tests->count, sizeof *job.records)};
    bool ok =
        run_side(&job, suite, false) && change_folder(baseline->checkout.here, err) && run_side(&job, suite, true);
    return change_folder(home, err) && ok;
}

void baseline_finish(struct baseline *baseline)
{
    tests_finish(&baseline->tests);
    project_finish(&baseline->project);
    checkout_finish(&baseline->checkout);
}
