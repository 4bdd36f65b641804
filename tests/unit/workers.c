#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/files/catalogue.h"
#include "app/files/output.h"
#include "app/jobs/render_worker.h"
#include "app/process/oom.h"
#include "base/files/path.h"
#include "base/system/machine.h"
#include "image/encode.h"
#include "image/png/chunk.h"
#include "render/plan/predecode.h"
#include "unit.h"

/* More than five workers may run ahead by. */
enum { TASKS = 400 };

struct census {
    size_t asking; /* the task that wants all jobs */
    pid_t workers[TASKS];
};

static void tell_worker(void *user, size_t task, struct job_result *result)
{
    buffer_append(&result->info, &(pid_t){getpid()}, sizeof(pid_t));
    result->wants_all_jobs = task == ((struct census *)user)->asking;
}

static void note_worker(void *user, size_t task, struct job_result *result)
{
    memcpy(&((struct census *)user)->workers[task], result->info.data, sizeof(pid_t));
}

/* A fork of the test program must not run its exit handlers. */
static void leave(void *user)
{
    (void)user;
    _exit(0);
}

static int count_workers(struct pool_options options, size_t asking)
{
    struct census census = {asking};
    assert_true(runner_run(&(struct runner_desc){options, 0, TASKS, &census, tell_worker, note_worker, leave}));
    int count = 0;
    for (size_t i = 0; i < TASKS; i++) {
        size_t first = 0;
        while (census.workers[first] != census.workers[i])
            first++;
        count += first == i;
    }
    return count;
}

TEST(the_runner_keeps_to_its_first_jobs_until_a_result_wants_all)
{
    assert_int_equal(count_workers((struct pool_options){5}, TASKS), 5);
    assert_int_equal(count_workers((struct pool_options){5, .first_jobs = 2}, TASKS), 2);
    assert_int_equal(count_workers((struct pool_options){5, .first_jobs = 2}, 1), 5);
}

enum { JOBS = 3, SUBJOBS = 20, CRASHING = 7 };

struct tally {
    uint64_t handed[JOBS], received[JOBS];
    size_t delivered, crashes;
};

static void do_nothing(void *user, size_t job, struct job_result *result)
{
    (void)user, (void)job, (void)result;
}

/* The first is slow, so that the others would run far ahead of it. */
static void run_subjob(void *user, struct task task, struct job_result *result)
{
    (void)user;
    usleep(task.subjob == 1 ? 20000 : 0);
    if (task.subjob == CRASHING)
        _exit(1);
    buffer_append(&result->info, &task, sizeof task);
}

static uint64_t next_subjob(void *user, size_t job, uint64_t last)
{
    ((struct tally *)user)->handed[job] = last;
    return last < SUBJOBS ? last + 1 : 0;
}

static void receive_subjob(void *user, struct task task, const struct job_result *result)
{
    struct tally *tally = user;
    if (!task.subjob)
        return;
    assert_in_range(tally->handed[task.job] - tally->received[task.job], 0, 2 * 4);
    assert_int_equal(task.subjob, ++tally->received[task.job]);
    if (task.subjob == CRASHING)
        tally->crashes += strstr(result->error.message, "crashed") != NULL;
    else
        assert_memory_equal(result->info.data, &task, sizeof task);
}

static void deliver_job(void *user, size_t job, struct job_result *result)
{
    struct tally *tally = user;
    assert_int_equal(result->error.kind, ERROR_NONE);
    assert_int_equal(job, tally->delivered++);
    assert_int_equal(tally->received[job], SUBJOBS);
}

TEST(ordered_subjobs_come_in_turn_before_their_job_and_never_run_far_ahead)
{
    struct tally tally = {0};
    struct subjobs_desc subjobs = {run_subjob, receive_subjob, next_subjob, .ordered = true, .preload = true};
    assert_true(
        runner_run(&(struct runner_desc){{4}, 0, JOBS, &tally, do_nothing, deliver_job, leave, .subjobs = &subjobs}));
    assert_int_equal(tally.delivered, JOBS);
    assert_int_equal(tally.crashes, JOBS);
}

TEST(a_killed_worker_ran_out_of_memory_if_the_system_has_killed_for_that_since_it_began)
{
    struct oom_watch *watch = oom_watch_create();
    *watch = (struct oom_watch){OOM_LOADING, "big.glb", watch->kills};
    const struct rusage usage = {.ru_maxrss = 2048};
    struct error err;
    assert_false(oom_explain(watch, W_EXITCODE(0, SIGSEGV), &usage, "", &err));
    assert_true(oom_explain(watch, W_EXITCODE(0, SIGKILL), &usage, "", &err));
    assert_non_null(strstr(err.message, "killed from outside"));
    watch->kills--;
    assert_true(oom_explain(watch, W_EXITCODE(0, SIGKILL), &usage, "", &err));
    assert_string_equal(err.file, "big.glb");
    assert_string_equal(err.message, "out of memory while loading it");
    assert_non_null(strstr(err.detail, "2 MiB"));
    oom_watch_destroy(watch);
}

TEST(a_worker_that_draws_in_software_wants_all_jobs_and_encodes_in_one_stream)
{
    struct render_worker worker;
    struct job_result result = {0};
    struct request request;
    render_worker_init(&worker, &(struct render_worker_options){.choice.device = GPU_DEVICE_SOFTWARE}, 0);
    assert_int_equal(worker.options.pool.jobs, machine_cores());
    assert_int_equal(worker.options.pool.first_jobs, 0);
    struct arena arena = {0};
    const char *path = catalogue_locate(&arena, "mvp-cube", &result.error);
    assert_true(render_worker_open(&worker, path, NULL, &(struct view){0}, &request, &result.error));
    assert_true(render_worker_prepare(&worker, &request, &result));
    assert_true(result.wants_all_jobs);
    assert_int_equal(render_worker_idle_cores(&worker), 0);
    job_result_finish(&result);
    render_worker_finish(&worker);
    arena_finish(&arena);
}

TEST(only_a_device_that_can_render_counts_as_a_gpu)
{
    const struct {
        const char *file;
        bool gpu;
    } cases[] = {{"null", false}, {"dri/card0", false}, {"dri/renderD129", true}, {"nvidiactl", true}, {"dxg", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct arena arena = {0};
        char folder[] = "/tmp/glshot-devices-XXXXXX";
        assert_non_null(mkdtemp(folder));
        assert_true(output_save(path_join(&arena, folder, cases[i].file), OUTPUT_DERIVED, "", 0, &(struct error){0}));
        assert_int_equal(machine_has_gpu_file(folder), cases[i].gpu);
        assert_true(output_remove("/tmp", path_join(&arena, path_name(folder), cases[i].file), &(struct error){0}));
        arena_finish(&arena);
    }
}

static void claim_two_rows(struct buffer *png)
{
    enum { HEIGHT_AT = 23, CHECKSUM_AT = 29 };
    struct buffer header = {0};
    png->data[HEIGHT_AT] = 2;
    buffer_append(&header, png->data, CHECKSUM_AT);
    chunk_end(&header, PNG_SIGNATURE_SIZE);
    memcpy(png->data, header.data, header.size);
    buffer_finish(&header);
}

TEST(textures_are_decoded_side_by_side_and_a_damaged_one_is_left_to_be_reported)
{
    enum { EMBEDDED, ON_DISK, REPEATED, DAMAGED, COUNT };
    struct assets assets = {.lazy = true, .threads = 3};
    struct arena arena = {0};
    struct error err = {0};
    struct buffer files[COUNT] = {0};
    struct entry entries[COUNT] = {0};
    char folder[] = "/tmp/glshot-maps-XXXXXX";
    const char *path = path_join(&arena, mkdtemp(folder), "map.png");
    reach_add(&assets.inputs.reach, folder);
    for (int i = 0; i < COUNT; i++) {
        uint8_t pixel[4] = {(uint8_t)(i == REPEATED ? EMBEDDED : i), 0, 0, 255};
        image_encode(&(struct image){1, 1, .pixels = pixel}, &(struct encode_options){0}, &files[i], &err);
        if (i == DAMAGED)
            claim_two_rows(&files[i]);
        struct bitmap bitmap = bitmap_from_bytes(files[i].data, files[i].size, "a.png");
        if (i == ON_DISK)
            assert_true(output_save(path, OUTPUT_DERIVED, files[i].data, files[i].size, &err));
        entries[i].texture =
            texture_from_bitmap(&arena, i == ON_DISK ? (struct bitmap){.path = path} : bitmap, NOWHERE);
        assert_true(assets_header(&assets, entries[i].texture->bitmaps, &err)->only_header);
    }
    predecode_textures(&assets, &(struct entries){entries, COUNT});
    for (int i = 0; i < DAMAGED; i++) {
        const struct image *image = assets_decoded(&assets, entries[i].texture->bitmaps);
        assert_non_null(image);
        assert_int_equal(image->pixels[0], i == REPEATED ? EMBEDDED : i);
    }
    assert_null(assets_image(&assets, entries[DAMAGED].texture->bitmaps, NOWHERE, &err));
    assert_non_null(strstr(err.message, "damaged PNG"));
    assert_true(output_remove("/tmp", path_join(&arena, path_name(folder), "map.png"), &err));
    for (int i = 0; i < COUNT; i++)
        buffer_finish(&files[i]);
    assets_finish(&assets);
    arena_finish(&arena);
}
