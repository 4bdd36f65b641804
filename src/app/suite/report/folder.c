#include "app/suite/report/folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/suite/groups/groups.h"
#include "app/suite/report/formats.h"
#include "app/suite/report/images.h"
#include "app/suite/report/json.h"
#include "app/suite/report/overview.h"
#include "base/digest.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/map.h"

static void report_json(const struct report_content *content, struct buffer *out)
{
    json_append_to(out, content->json, JSON_INDENT(1));
    buffer_puts(out, "\n");
}

/* results.json is written first and deleted last, since the others are glshot's only beside it. One that comes out
 * empty is deleted. */
static const struct {
    const char *name;
    const char *mark; /* near its start */
    void (*write)(const struct report_content *content, struct buffer *out);
} formats[] = {{REPORT_RESULTS, "", report_json},
               {"index.html", "<title>glshot report</title>", report_html},
               {"junit.xml", "<testsuite name=\"glshot\"", report_junit},
               {"summary.md", REPORT_SUMMARY_START, report_summary},
               {REPORT_OVERVIEW, REPORT_OVERVIEW_MARK, report_overview}};

static bool bears_mark(const char *path, const char *mark)
{
    enum { NEAR = 512 };
    char start[NEAR] = "";
    FILE *file = file_is_special(path) ? NULL : fopen(path, "re");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    bool bears = size > 0 && memmem(start, size, mark, strlen(mark));
    fclose(file);
    return bears;
}

/* The overview waits for the end of a run, since it costs most to make. */
static bool write_formats(const char *folder, struct report *report, bool is_final, struct error *err)
{
    struct buffer text = {0};
    groups_assign(report);
    json_t *json = report_to_json(report);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(formats); i++) {
        buffer_truncate(&text, 0);
        if (is_final || formats[i].write != report_overview)
            formats[i].write(&(struct report_content){report, json, folder}, &text);
        if (formats[i].write == report_json)
            report->stored = arena_strdup(report->arena, text.data);
        const char *path = path_join(report->arena, folder, formats[i].name);
        ok = text.size ? output_save(path, OUTPUT_OWNED, text.data, text.size, err)
                       : !file_exists(path) || output_remove(folder, formats[i].name, err);
    }
    json_decref(json);
    buffer_finish(&text);
    return ok;
}

static bool remove_formats(const char *folder, struct error *err)
{
    bool ok = true;
    for (size_t i = COUNT_OF(formats); ok && i-- > 0;)
        ok = output_remove(folder, formats[i].name, err);
    return ok;
}

/* One run's turn at the folder. */
struct turn {
    const struct report_claim *claim;
    const struct report *own;
    struct map results;   /* its own, by golden folder and name */
    struct report before; /* empty if there is no report yet */
    int lock;
};

static void **slot_of(struct turn *turn, const char *golden, const char *name)
{
    struct digest key = digest_add_text(digest_add_text((struct digest){0}, golden), name);
    return map_slot(&turn->results, &key, sizeof key);
}

static bool turn_start(struct turn *turn, const struct report_claim *claim, const struct report *own, struct error *err)
{
    struct arena *arena = own->arena;
    *turn = (struct turn){.claim = claim, .own = own, .before = {arena}, .lock = -1};
    if (!output_make_folder(claim->folder, err))
        return false;
    for (size_t i = 0; i < own->tests.count; i++)
        *slot_of(turn, own->tests.items[i]->golden, own->tests.items[i]->name) = own->tests.items[i];
    turn->lock = output_lock_folder(claim->folder, LOCK_EX);
    /* Unless another run has been here since, it need not be parsed again. */
    bool unchanged = own->left && file_holds(path_join(arena, claim->folder, REPORT_RESULTS), own->left->stored,
                                             strlen(own->left->stored));
    if (unchanged)
        turn->before = *own->left;
    bool has_report = unchanged || report_read(&turn->before, claim->folder, &(struct error){0});
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = path_join(arena, claim->folder, formats[i].name);
        if (file_exists(path) && !(has_report && bears_mark(path, formats[i].mark)))
            return access_refuse_foreign(path, err);
    }
    return true;
}

static void turn_end(struct turn *turn)
{
    close(turn->lock);
    map_finish(&turn->results, NULL);
}

/* The run's own result that replaces an earlier one, or NULL. */
static const struct test_result *successor_of(struct turn *turn, const struct test_result *earlier)
{
    return *slot_of(turn, earlier->golden, earlier->name);
}

/* The run's own result of the same name, against other goldens, or NULL. */
static struct test_result *namesake_of(struct turn *turn, const struct test_result *earlier)
{
    return text_equal(earlier->golden, turn->own->golden) ? NULL : *slot_of(turn, turn->own->golden, earlier->name);
}

/* A shard keeps only what shards of the same split have left, since another test's turn would never come. */
static bool is_kept(struct turn *turn, const struct test_result *earlier)
{
    const struct report_claim *claim = turn->claim;
    const struct report_shard *shard = &turn->own->shard, *before = &turn->before.shard;
    bool same_goldens = text_equal(earlier->golden, turn->own->golden);
    if (shard->count && (shard->count != before->count || shard->tests_in_all != before->tests_in_all))
        return false;
    /* A revision's name means another commit from one day to the next. */
    if (earlier->against && !same_goldens)
        return false;
    /* Its golden folder has been renamed. */
    if (namesake_of(turn, earlier) && earlier->status != RESULT_MISSING && !file_is_folder(earlier->golden))
        return false;
    return !claim->alone && !successor_of(turn, earlier) &&
           !(claim->is_obsolete && same_goldens && claim->is_obsolete(claim->user, earlier));
}

static bool check_inputs(const struct report_claim *claim, struct arena *arena, struct error *err)
{
    const char *images = path_join(arena, claim->folder, REPORT_IMAGES);
    const char *root = path_join(arena, path_absolute(arena, images), "");
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(claim->inputs); i++) {
        const char *input = claim->inputs[i];
        if (input && (text_starts_with(path_join(arena, path_absolute(arena, input), ""), root) ||
                      file_same(images, input) || file_is_inside(images, input))) {
            error_at(err, IN_FILE(input), "this is where the report in %s keeps its own pictures", claim->folder);
            ok = error_hint(err, "give the report a folder of its own");
        }
    }
    return ok;
}

static void add_unfinished(struct report *report, const struct test_result *earlier)
{
    *report_add(report, "", "") =
        (struct test_result){report->arena,
                             earlier->name,
                             earlier->golden,
                             earlier->scene,
                             earlier->shot,
                             earlier->file,
                             earlier->against,
                             .message = "this test is being run again, or that run was cut short",
                             .subfolder = earlier->subfolder,
                             .namesake = earlier->namesake,
                             .carried = earlier->carried};
}

static bool is_locked(int fd, off_t start, off_t length)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = start, .l_len = length};
    return fcntl(fd, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

/* Returns true if a run against another golden folder is under way. Otherwise it shows later runs this one, by a lock
 * on the byte of the folder that its digest picks. That lasts until the process ends or starts another run, and leaves
 * no file behind. */
static bool announce(const char *folder, uint64_t golden)
{
    off_t own = (off_t)(golden >> 2) + 1;
    static int fd = -1;
    if (fd >= 0)
        close(fd);
    fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (is_locked(fd, 0, own) || is_locked(fd, own + 1, 0))
        return true;
    fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = own, .l_len = 1});
    return false;
}

/* What a run that is under way will test is not known, so then all of this one's images are kept apart. */
static void choose_subfolders(struct turn *turn)
{
    const struct report *own = turn->own;
    const struct buffer text = {(char *)own->golden, strlen(own->golden)};
    const char *subfolder = report_checksum(own->arena, &text);
    bool all = announce(turn->claim->folder, digest_of(text.data, text.size).hash);
    for (size_t i = 0; all && i < own->tests.count; i++)
        own->tests.items[i]->subfolder = subfolder;
    for (size_t i = 0; i < turn->before.tests.count; i++) {
        const struct test_result *earlier = turn->before.tests.items[i];
        struct test_result *namesake = namesake_of(turn, earlier);
        if (namesake && !earlier->subfolder && is_kept(turn, earlier))
            namesake->subfolder = subfolder;
    }
}

static int compare_subfolders(const struct test_result *a, const struct test_result *b)
{
    return strcmp(a->subfolder ? a->subfolder : "", b->subfolder ? b->subfolder : "");
}

bool report_begin(const struct report_claim *claim, struct report *run, struct error *err)
{
    if (!check_inputs(claim, run->arena, err))
        return false;
    struct turn turn;
    bool ok = turn_start(&turn, claim, run, err);
    if (ok && !claim->alone)
        choose_subfolders(&turn);
    struct report left = {run->arena, turn.before.golden, turn.before.shard}, gone = {run->arena};
    for (size_t i = 0; i < turn.before.tests.count; i++) {
        struct test_result *earlier = turn.before.tests.items[i];
        struct report *list = is_kept(&turn, earlier) ? &left : &gone;
        *ARENA_PUSH(run->arena, list->tests) = earlier;
        if (successor_of(&turn, earlier))
            add_unfinished(&left, earlier);
    }
    bool keeps_any = gone.tests.count < turn.before.tests.count;
    if (ok && keeps_any && gone.tests.count)
        ok = write_formats(claim->folder, &left, false, err);
    else if (ok && turn.before.golden && !keeps_any)
        ok = remove_formats(claim->folder, err);
    for (size_t i = 0; ok && i < gone.tests.count; i++) {
        const struct test_result *earlier = gone.tests.items[i], *next = successor_of(&turn, earlier);
        bool stays = next && compare_subfolders(next, earlier) == 0;
        ok = report_remove_images(claim->folder, earlier, stays ? REMOVE_BUT_THUMBNAIL : REMOVE_ALL, err);
    }
    run->left = left.stored ? ARENA_CLONE(run->arena, left) : NULL;
    /* A run that was cut short leaves images that no result lists. */
    size_t count = file_is_folder(path_join(run->arena, claim->folder, REPORT_IMAGES)) ? run->tests.count : 0;
    for (size_t i = 0; ok && i < count; i++)
        ok = report_remove_images(claim->folder, run->tests.items[i], REMOVE_BUT_THUMBNAIL, err);
    turn_end(&turn);
    return ok;
}

static int compare_results(const void *a, const void *b)
{
    const struct test_result *first = *(struct test_result *const *)a, *second = *(struct test_result *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : compare_subfolders(first, second);
}

bool report_finish(const struct report_claim *claim, const struct report *run, struct report *all, struct error *err)
{
    struct turn turn;
    bool ok = turn_start(&turn, claim, run, err);
    *all = (struct report){run->arena, run->golden, run->shard, run->orphans};
    for (size_t i = 0; i < run->tests.count; i++)
        *ARENA_PUSH(all->arena, all->tests) = run->tests.items[i];
    for (size_t i = 0; ok && i < turn.before.tests.count; i++) {
        struct test_result *earlier = turn.before.tests.items[i];
        earlier->carried = run->shard.count;
        if (is_kept(&turn, earlier))
            *ARENA_PUSH(all->arena, all->tests) = earlier;
        else if (!successor_of(&turn, earlier))
            ok = report_remove_images(claim->folder, earlier, REMOVE_ALL, err);
    }
    for (size_t i = 0; ok && i < run->tests.count; i++)
        ok = run->tests.items[i]->images[REPORT_THUMBNAIL] ||
             report_remove_images(claim->folder, run->tests.items[i], REMOVE_THUMBNAIL, err);
    /* The order then does not depend on which run ended first, and results of one name are neighbours. */
    struct test_result **results = all->tests.items;
    if (all->tests.count > run->tests.count)
        qsort(results, all->tests.count, sizeof(void *), compare_results);
    for (size_t i = 0; i < all->tests.count; i++)
        if ((results[i]->namesake = i && text_equal(results[i - 1]->name, results[i]->name)))
            results[i - 1]->namesake = true;
    ok = ok && write_formats(claim->folder, all, true, err);
    turn_end(&turn);
    return ok;
}
