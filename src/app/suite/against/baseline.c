#include "app/suite/against/baseline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/files/output.h"
#include "app/suite/find/discover.h"
#include "app/suite/name.h"
#include "app/suite/record.h"
#include "app/suite/shot.h"
#include "base/files/path.h"

/* Names, rules and messages all count from the current folder, so the revision's side is worked on from its own. */
static bool change_folder(const char *folder, struct error *err)
{
    return chdir(folder) == 0 || error_machine(err, "cannot go to %s: %s", folder, strerror(errno));
}

/* A path means the same on both sides only if it is relative, and goes through no link. */
static const char *plain_path(struct arena *arena, const char *path)
{
    const char *real = arena_adopt(arena, realpath(path, NULL));
    return real || *path == '/' ? path_relative(arena, "", real ? real : path) : path;
}

static bool discover(struct baseline *baseline, const struct strings *typed, const struct project *project,
                     struct tests *tests, struct error *err)
{
    struct arena *arena = &baseline->checkout.arena;
    const char *home = path_absolute(arena, "");
    struct strings paths = {0}, present = {0};
    for (size_t i = 0; i < typed->count; i++) {
        const char *path = plain_path(arena, typed->items[i]);
        strings_add(&paths, path);
        if (access(path, F_OK) == 0 || access(path_join(arena, baseline->checkout.here, path), F_OK) != 0)
            strings_add(&present, path);
    }
    bool ok = (paths.count && !present.count) || tests_discover(tests, &present, project, NULL, err);
    if (ok && !(change_folder(baseline->checkout.here, err) && project_load(&baseline->project, err) &&
                tests_discover_any(&baseline->tests, &paths, &baseline->project, err))) {
        error_add_detail(err, "that is as %s has it", baseline->checkout.revision);
        ok = false;
    }
    strings_finish(&paths);
    strings_finish(&present);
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

static bool check_new(struct baseline *baseline, struct tests *tests, struct error *err)
{
    struct strings sources = {0};
    for (const struct test *test = tests->items; test < tests->items + tests->count; test++)
        if (test->history == TEST_NEW)
            strings_add(&sources, test->source);
    warnings_add_all(&tests->warnings, &baseline->checkout.warnings);
    if (sources.count == tests->count)
        warnings_note(&tests->warnings, WARNING_WEAK_TEST, NOWHERE,
                      "if this folder was moved, run from a folder that both sides have",
                      "every test is new since %s, so nothing is compared", baseline->checkout.revision);
    strings_sort_unique(&sources);
    bool ok = checkout_check_paths(&baseline->checkout, &sources, err);
    strings_finish(&sources);
    return ok;
}

bool baseline_find_tests(struct baseline *baseline, const struct strings *paths, const struct project *project,
                         struct tests *tests, struct error *err)
{
    struct arena *arena = &baseline->checkout.arena;
    baseline->golden = path_join(arena, baseline->checkout.scratch, "golden");
    if (!discover(baseline, paths, project, tests, err))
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
    bool ok = true;
    for (const struct test *test = old->items; ok && test < old->items + old->count; test++) {
        struct test removed = *test;
        removed.history = TEST_REMOVED;
        removed.group += tests->count + old->count;
        if (!has_test(tests, test, arena) && !(test_is_broken(test) && tests_have_source(tests, test->source)))
            ok = tests_add(tests, removed, err);
    }
    return ok && check_new(baseline, tests, err);
}

bool baseline_find_images(struct baseline *baseline, const struct image_folders *folders, struct tests *tests,
                          struct error *err)
{
    struct arena *arena = &baseline->checkout.arena;
    struct image_folders both = *folders;
    struct strings files = {0};
    both.golden = baseline->golden =
        path_normalise(arena, path_join(arena, baseline->checkout.here, plain_path(arena, folders->images)));
    bool inside = file_same(baseline->checkout.top, both.images) || file_is_inside(baseline->checkout.top, both.images);
    if (!inside) {
        error_at(err, IN_FILE(both.images), "this is no folder of the repository");
        return error_hint(err, "with --against, --images takes a folder of committed pictures, such as golden");
    }
    bool ok = images_list(&both, both.images, &files, err) &&
              (!file_is_folder(both.golden) || images_list(&both, both.golden, &files, err));
    ok = ok && tests_add_images(tests, both.images, &files, err);
    strings_finish(&files);
    for (struct test *test = tests->items; test < tests->items + tests->count; test++) {
        const char *old = path_join(arena, both.golden, test->file);
        test->history = !file_exists(test->source)     ? TEST_REMOVED
                        : !file_exists(old)            ? TEST_NEW
                        : file_same(test->source, old) ? TEST_UNCHANGED
                                                       : TEST_EXISTED;
    }
    return ok && check_new(baseline, tests, err);
}

struct working_side {
    struct digest record; /* zero unless it is whole */
    struct buffer files;  /* absolute paths, packed, in the tests' arena */
};

/* One side's tests go through a pool: first the working tree's, for their records, and then the revision's. */
struct side_job {
    struct baseline *baseline;
    const struct project *project;
    const char *home; /* the current folder in the working tree */
    struct tests *tests;
    struct working_side *working; /* for each test */
    struct render_worker worker;
};

static struct digest digest_record(const struct test_shot *open, struct arena *arena)
{
    return open->is_whole ? digest_add_text((struct digest){0}, record_to_note(open->record, arena))
                          : (struct digest){0};
}

static void run_working(void *user, size_t task, struct job_result *result)
{
    struct side_job *job = user;
    const struct test *test = &job->tests->items[task];
    struct test_shot open = {0};
    if (test->history == TEST_EXISTED && test_shot_open(&open, &job->worker, job->project, test, &result->error)) {
        struct digest digest = digest_record(&open, &job->worker.arena);
        struct strings files = {0};
        record_list_files(open.record, test->source, &files, &job->worker.arena);
        buffer_append(&result->info, &digest, sizeof digest);
        for (size_t i = 0; i < files.count; i++)
            buffer_printf(&result->data, "%s%c", path_absolute(&job->worker.arena, files.items[i]), '\0');
        strings_finish(&files);
    }
    test_shot_finish(&open);
}

/* A test that fails here fails again when it is run. */
static void deliver_working(void *user, size_t task, struct job_result *result)
{
    struct side_job *job = user;
    if (result->info.size == sizeof job->working->record)
        memcpy(&job->working[task].record, result->info.data, result->info.size);
    job->working[task].files = result->data;
    arena_adopt(&job->tests->arena, result->data.data);
    result->data = (struct buffer){0};
}

/* A part that lacks a face is still the one to compare with. Otherwise any part at all would pass in its place. */
static bool lacks_only_geometry(const struct scene *scene)
{
    bool only = scene->is_model && warnings_have_omission(&scene->warnings);
    for (size_t i = 0; i < scene->warnings.count; i++)
        only &= scene->warnings.items[i].kind != ERROR_OMISSION ||
                scene->warnings.items[i].warning == WARNING_PART_LEFT_OUT;
    return only;
}

static bool draw_golden(struct side_job *job, const struct test *test, struct test_shot *open,
                        struct job_result *result)
{
    struct render_worker *worker = &job->worker;
    struct buffer png = {0};
    const struct buffer *file = shot_motion_has_frames(&open->motion) ? &open->frames : &png;
    const bool allowed = worker->options.allow_incomplete;
    worker->options.allow_incomplete |= lacks_only_geometry(&worker->scene);
    bool ok =
        test_shot_draw(open, worker, test, NULL, NULL, result) &&
        (file != &png || image_encode(&worker->frame.images[CHANNEL_COLOR], &open->notes, &png, &result->error)) &&
        output_save(test_golden_path(&worker->arena, job->baseline->golden, test->name, NULL), OUTPUT_DERIVED,
                    file->data, file->size, &result->error);
    worker->options.allow_incomplete = allowed;
    buffer_finish(&png);
    return ok;
}

static bool check_files(struct side_job *job, const struct test *test, const json_t *record, struct error *err)
{
    struct strings files = {0};
    record_list_files(record, test->source, &files, &job->worker.arena);
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++)
        ok = checkout_check_copy(&job->baseline->checkout, files.items[i], &job->worker.arena, err);
    strings_finish(&files);
    return ok;
}

/* What a worker says of the revision's side of a test, as its info. */
#define SIDE_UNCHANGED "unchanged"
#define SIDE_BROKEN "broken" /* its own files are at fault */

static void run_revision(void *user, size_t task, struct job_result *result)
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
    struct digest working = job->working[task].record;
    bool opened = test_shot_open(&open, &job->worker, job->project, &test, &result->error);
    if (!opened || check_files(job, &test, open.record, &result->error)) {
        if (opened && working.size && digest_equal(working, digest_record(&open, &job->worker.arena)))
            buffer_puts(&result->info, SIDE_UNCHANGED);
        else if ((!opened || !draw_golden(job, &test, &open, result)) && result->error.kind == ERROR_INPUT)
            buffer_puts(&result->info, SIDE_BROKEN);
    }
    test_shot_finish(&open);
}

/* A test that was broken has no earlier picture, as a new one has none. But one that reads a file which git does not
 * keep would seem broken in every revision. */
static bool is_repaired(const struct side_job *job, size_t task)
{
    struct strings files = {0};
    strings_unpack(&files, buffer_text(&job->working[task].files), job->working[task].files.size);
    bool repaired = checkout_check_paths(&job->baseline->checkout, &files, &(struct error){0});
    strings_finish(&files);
    return repaired;
}

static void deliver_revision(void *user, size_t task, struct job_result *result)
{
    struct side_job *job = user;
    struct test *test = &job->tests->items[task];
    if (text_equal(buffer_text(&result->info), SIDE_UNCHANGED))
        test->history = TEST_UNCHANGED;
    if (!result->error.kind || test->history == TEST_REMOVED)
        return;
    const char *revision = job->baseline->checkout.revision;
    if (strstr(result->error.message, FILE_LFS_POINTER))
        error_hint(&result->error, "run `git lfs fetch origin %s`, which needs Git LFS", revision);
    else if (text_equal(buffer_text(&result->info), SIDE_BROKEN) && is_repaired(job, task))
        test->history = TEST_NEW;
    struct buffer reason = {0};
    buffer_printf(&reason, "it cannot be drawn as %s has it, so there is nothing to compare with\n", revision);
    error_describe(&result->error, &reason);
    test->undrawn = arena_adopt(&job->tests->arena, buffer_take(&reason));
}

static size_t group(void *user, size_t task)
{
    return ((struct side_job *)user)->tests->items[task].group;
}

static bool run_side(struct side_job *job, const struct suite *suite, bool is_revision)
{
    size_t first = 0, count = job->tests->count;
    shard_narrow(suite->shard, &first, &count);
    job->project = is_revision ? &job->baseline->project : suite->project;
    render_worker_init(&job->worker, &suite->worker, count);
    if (is_revision)
        job->worker.options.reach = job->baseline->reach;
    job->worker.options.strict = false; /* a change may be what removes a warning */
    return runner_run(&(struct runner_desc){
        job->worker.options.pool, first, count, job, is_revision ? run_revision : run_working,
        is_revision ? deliver_revision : deliver_working, render_worker_finish, &job->worker, group});
}

/* What was typed counts from the working tree's folder. */
static void copy_reach(struct baseline *baseline, const struct reach_options *typed)
{
    struct arena *arena = &baseline->checkout.arena;
    baseline->reach = (struct reach_options){
        .copy = baseline->checkout.copy, .original = baseline->checkout.top, .read = typed->read};
    for (size_t i = 0; i < typed->folders.count; i++)
        strings_add(&baseline->reach.folders, path_absolute(arena, typed->folders.items[i]));
}

bool baseline_draw(struct baseline *baseline, const struct suite *suite, struct tests *tests, struct error *err)
{
    if (tests->of_images)
        return true;
    struct arena *arena = &baseline->checkout.arena;
    const char *home = path_absolute(arena, "");
    struct side_job job = {baseline, .home = home, .tests = tests,
                           .working = arena_zeroed(arena, tests->count, sizeof *job.working)};
    copy_reach(baseline, &suite->worker.reach);
    bool ok = run_side(&job, suite, false) && change_folder(baseline->checkout.here, err) &&
              project_check_reach(&baseline->project, &baseline->reach, err) && run_side(&job, suite, true);
    return change_folder(home, err) && ok;
}

void baseline_finish(struct baseline *baseline)
{
    strings_finish(&baseline->reach.folders);
    tests_finish(&baseline->tests);
    project_finish(&baseline->project);
    checkout_finish(&baseline->checkout);
}
