#include "app/suite/report/folder.h"

#include <stdlib.h>
#include <string.h>

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/suite/report/formats.h"
#include "app/suite/report/lock.h"
#include "app/suite/report/pictures.h"
#include "app/suite/report/report.h"
#include "base/digest.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/map.h"
#include <stdio.h>

static void report_json(const json_t *results, const char *folder, struct buffer *out)
{
    (void)folder;
    json_append_to(out, results, JSON_INDENT(1));
    buffer_puts(out, "\n");
}

/* results.json is written first and deleted last, since the others are glshot's only beside it. */
static const struct {
    const char *name;
    const char *mark; /* near its start */
    void (*write)(const json_t *results, const char *folder, struct buffer *out);
} formats[] = {{REPORT_RESULTS, "", report_json},
               {"index.html", "<title>glshot report</title>", report_html},
               {"junit.xml", "<testsuite name=\"glshot\"", report_junit},
               {"summary.md", REPORT_SUMMARY_START, report_summary}};

static bool bears_mark(const char *path, const char *mark)
{
    enum { NEAR = 512 };
    char start[NEAR] = "";
    FILE *file = file_is_special(path) ? NULL : fopen(path, "re");
    if (!file)
        return false;
    bool bears = fread(start, 1, sizeof start - 1, file) > 0 && strstr(start, mark);
    fclose(file);
    return bears;
}

static bool write_formats(const char *folder, const json_t *results, struct error *err)
{
    struct arena arena = {0};
    struct buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(formats); i++) {
        buffer_truncate(&text, 0);
        formats[i].write(results, folder, &text);
        ok = output_save(path_join(&arena, folder, formats[i].name), OUTPUT_OWNED, text.data, text.size, err);
    }
    buffer_finish(&text);
    arena_finish(&arena);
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
    const json_t *own;
    struct map names; /* of its entries, each with its golden folder */
    json_t *before;   /* NULL if there is no report yet */
    int lock;
};

static void **slot_of(struct map *names, const json_t *results, const json_t *entry)
{
    struct digest key = digest_add_text(digest_add_text((struct digest){0}, report_golden_of(results, entry)),
                                        json_text_at(entry, "name"));
    return map_slot(names, &key, sizeof key);
}

static bool turn_start(struct turn *turn, const struct report_claim *claim, const json_t *own, struct error *err)
{
    *turn = (struct turn){.claim = claim, .own = own, .lock = -1};
    if (!output_make_folder(claim->folder, err))
        return false;
    const json_t *entries = json_object_get(own, "tests");
    for (size_t i = 0; i < json_array_size(entries); i++)
        *slot_of(&turn->names, own, json_array_get(entries, i)) = json_array_get(entries, i);
    struct arena arena = {0};
    struct error ignored;
    bool ok = true;
    turn->lock = report_lock(claim->folder, LOCK_EXCLUSIVE);
    turn->before = report_read(claim->folder, &ignored);
    for (size_t i = 0; ok && i < COUNT_OF(formats); i++) {
        const char *path = path_join(&arena, claim->folder, formats[i].name);
        if (file_exists(path) && !(turn->before && bears_mark(path, formats[i].mark)))
            ok = access_refuse_foreign(path, REPORT_OWNER, err);
    }
    arena_finish(&arena);
    return ok;
}

static void turn_end(struct turn *turn)
{
    report_unlock(turn->lock);
    json_decref(turn->before);
    map_finish(&turn->names, NULL);
}

/* The run's own entry that replaces an earlier one, or NULL. */
static const json_t *successor_of(struct turn *turn, const json_t *entry)
{
    return *slot_of(&turn->names, turn->before, entry);
}

static bool has_same_goldens(const struct turn *turn, const json_t *entry)
{
    return text_equal(report_golden_of(turn->before, entry), json_text_at(turn->own, "golden"));
}

/* The run's own entry of the same name, against other goldens, or NULL. */
static json_t *namesake_of(struct turn *turn, const json_t *entry)
{
    json_t *moved = json_pack("{s:s}", "name", json_text_at(entry, "name"));
    json_t *namesake = has_same_goldens(turn, entry) ? NULL : *slot_of(&turn->names, turn->own, moved);
    json_decref(moved);
    return namesake;
}

/* A shard keeps only what shards of the same split have left, since another test's turn would never come. */
static bool is_kept(struct turn *turn, const json_t *entry)
{
    const struct report_claim *claim = turn->claim;
    json_int_t shards = report_shard_fact(turn->own, "count");
    if (shards && (shards != report_shard_fact(turn->before, "count") ||
                   report_shard_fact(turn->own, "tests_in_all") != report_shard_fact(turn->before, "tests_in_all")))
        return false;
    /* A revision's name means another commit from one day to the next. */
    if (json_object_get(entry, "against") && !has_same_goldens(turn, entry))
        return false;
    /* Its golden folder has been renamed. */
    if (namesake_of(turn, entry) && !report_has_status(entry, STATUS_MISSING) &&
        !file_is_folder(report_golden_of(turn->before, entry)))
        return false;
    return !claim->alone && !successor_of(turn, entry) &&
           !(claim->is_obsolete && has_same_goldens(turn, entry) && claim->is_obsolete(claim->user, entry));
}

static bool check_inputs(const struct report_claim *claim, struct error *err)
{
    struct arena arena = {0};
    const char *images = path_join(&arena, claim->folder, REPORT_IMAGES);
    const char *root = path_join(&arena, path_absolute(&arena, images), "");
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(claim->inputs); i++) {
        const char *input = claim->inputs[i];
        if (input && (text_starts_with(path_join(&arena, path_absolute(&arena, input), ""), root) ||
                      file_same(images, input) || file_is_inside(images, input))) {
            error_at(err, IN_FILE(input), "this is where the report in %s keeps its own pictures", claim->folder);
            ok = error_hint(err, "give the report a folder of its own");
        }
    }
    arena_finish(&arena);
    return ok;
}

static json_t *unfinished(const json_t *entry)
{
    static const char *const lasting[] = {"name",    "scene",     "shot",     "file",   "golden",
                                          "carried", "subfolder", "namesake", "against"};
    json_t *copy = json_object();
    for (size_t i = 0; i < COUNT_OF(lasting); i++)
        json_object_set(copy, lasting[i], json_object_get(entry, lasting[i]));
    json_object_update_new(copy, json_pack("{s:s, s:s}", "status", STATUS_ERROR, "message",
                                           "this test is being run again, or that run was cut short"));
    return copy;
}

/* What a run that is under way will test is not known, so then all of this one's pictures are kept apart. */
static void choose_subfolders(struct turn *turn)
{
    struct arena arena = {0};
    const json_t *earlier = json_object_get(turn->before, "tests"), *own = json_object_get(turn->own, "tests");
    const char *golden = json_text_at(turn->own, "golden");
    const struct buffer text = {(char *)golden, strlen(golden)};
    const char *subfolder = report_checksum(&arena, &text);
    bool all = report_announce(turn->claim->folder, digest_of(text.data, text.size).crc);
    for (size_t i = 0; all && i < json_array_size(own); i++)
        report_set_subfolder(json_array_get(own, i), subfolder);
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        const json_t *entry = json_array_get(earlier, i);
        if (namesake_of(turn, entry) && !*report_subfolder(entry) && is_kept(turn, entry))
            report_set_subfolder(namesake_of(turn, entry), subfolder);
    }
    arena_finish(&arena);
}

bool report_begin(const struct report_claim *claim, json_t *planned, struct error *err)
{
    if (!check_inputs(claim, err))
        return false;
    struct turn turn;
    bool ok = turn_start(&turn, claim, planned, err);
    const json_t *entries = json_object_get(turn.before, "tests"), *coming = json_object_get(planned, "tests");
    if (ok && !claim->alone)
        choose_subfolders(&turn);
    json_t *left = json_array(), *gone = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        bool kept = is_kept(&turn, entry);
        json_array_append(kept ? left : gone, entry);
        if (!kept && successor_of(&turn, entry))
            json_array_append_new(left, unfinished(entry));
    }
    bool keeps_any = json_array_size(gone) < json_array_size(entries);
    if (ok && keeps_any && json_array_size(gone)) {
        json_t *results = report_create(json_text_at(turn.before, "golden"), left);
        json_object_set(results, "shard", json_object_get(turn.before, "shard"));
        ok = write_formats(claim->folder, results, err);
        json_decref(results);
    } else if (ok && turn.before && !keeps_any) {
        ok = remove_formats(claim->folder, err);
    }
    for (size_t i = 0; ok && i < json_array_size(gone); i++) {
        const json_t *entry = json_array_get(gone, i);
        const json_t *next = successor_of(&turn, entry);
        bool stays = next && text_equal(report_subfolder(next), report_subfolder(entry));
        ok = report_remove_images(claim->folder, entry, stays ? REMOVE_BUT_THUMBNAIL : REMOVE_ALL, err);
    }
    /* A run that was cut short leaves pictures that no entry lists. */
    struct arena arena = {0};
    size_t count = file_is_folder(path_join(&arena, claim->folder, REPORT_IMAGES)) ? json_array_size(coming) : 0;
    for (size_t i = 0; ok && i < count; i++)
        ok = report_remove_images(claim->folder, json_array_get(coming, i), REMOVE_BUT_THUMBNAIL, err);
    arena_finish(&arena);
    json_decref(left);
    json_decref(gone);
    turn_end(&turn);
    return ok;
}

static int compare_entries(const void *a, const void *b)
{
    const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
    int order = strcmp(json_text_at(first, "name"), json_text_at(second, "name"));
    return order ? order : strcmp(report_subfolder(first), report_subfolder(second));
}

/* The order then does not depend on which run ended first. */
static json_t *sorted(const json_t *entries)
{
    size_t count = json_array_size(entries);
    json_t **items = memory_zeroed(count, sizeof(void *)), *out = json_array();
    for (size_t i = 0; i < count; i++)
        items[i] = json_array_get(entries, i);
    qsort(items, count, sizeof(void *), compare_entries);
    for (size_t i = 0; i < count; i++)
        json_array_append(out, items[i]);
    free(items);
    return out;
}

/* Entries of one name are neighbours. */
static void mark_namesakes(const json_t *entries)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i), *before = i ? json_array_get(entries, i - 1) : NULL;
        json_object_del(entry, "namesake");
        if (text_equal(json_text_at(before, "name"), json_text_at(entry, "name"))) {
            json_object_set_new(before, "namesake", json_true());
            json_object_set_new(entry, "namesake", json_true());
        }
    }
}

static void carry_over(const struct turn *turn, json_t *entry)
{
    if (has_same_goldens(turn, entry))
        json_object_del(entry, "golden");
    else
        json_object_set_new(entry, "golden", json_string(report_golden_of(turn->before, entry)));
    if (report_shard_fact(turn->own, "count"))
        json_object_set_new(entry, "carried", json_true());
    else
        json_object_del(entry, "carried");
}

json_t *report_finish(const struct report_claim *claim, const json_t *results, struct error *err)
{
    struct turn turn;
    bool ok = turn_start(&turn, claim, results, err);
    const json_t *earlier = json_object_get(turn.before, "tests");
    json_t *own = json_object_get(results, "tests"), *entries = json_copy(own);
    for (size_t i = 0; ok && i < json_array_size(earlier); i++) {
        json_t *entry = json_array_get(earlier, i);
        if (is_kept(&turn, entry)) {
            carry_over(&turn, entry);
            json_array_append(entries, entry);
        } else if (!successor_of(&turn, entry)) {
            ok = report_remove_images(claim->folder, entry, REMOVE_ALL, err);
        }
    }
    for (size_t i = 0; ok && i < json_array_size(own); i++)
        ok = report_has_image(json_array_get(own, i), REPORT_THUMBNAIL) ||
             report_remove_images(claim->folder, json_array_get(own, i), REMOVE_THUMBNAIL, err);
    json_t *ordered = json_array_size(entries) > json_array_size(own) ? sorted(entries) : json_incref(entries);
    mark_namesakes(ordered);
    json_t *all = report_create(json_text_at(results, "golden"), ordered);
    json_object_set(all, "shard", json_object_get(results, "shard"));
    json_object_set(all, "orphans", json_object_get(results, "orphans"));
    if (!ok || !write_formats(claim->folder, all, err)) {
        json_decref(all);
        all = NULL;
    }
    json_decref(ordered);
    json_decref(entries);
    turn_end(&turn);
    return all;
}
