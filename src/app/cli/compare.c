#include <string.h>
#include <strings.h>

#include "app/cli/console.h"
#include "app/cli/publish.h"
#include "app/export/write/replace.h"
#include "app/files/access.h"
#include "app/files/output.h"
#include "app/suite/find/images.h"
#include "app/suite/judge/cause.h"
#include "app/suite/judge/evidence.h"
#include "app/suite/name.h"
#include "app/suite/report/report.h"
#include "base/files/path.h"
#include "compare/diff.h"
#include "image/encode.h"

struct run {
    struct options *options;
    struct tolerance tolerance;
    struct pair pair;
    struct buffer message; /* about the last pair */
    struct image diff;

    /* For --report. */
    struct tests tests;
    struct report_claim claim;
    const char *golden;
    json_t *entries;
};

/* From the diff folder. */
static char *diff_name(struct arena *arena, const char *name)
{
    return text_format(arena, "%s%s", name, path_has_extension(name, ".png") ? "" : ".png");
}

static bool write_diff(struct run *run, const char *name, struct error *err)
{
    struct arena arena = {0};
    struct buffer png = {0};
    const char *place = name ? diff_name(&arena, name) : NULL, *given = run->options->diff;
    const struct encode_options options = {COMPRESSION_FAST, {{NOTE_PLACE, name ? place : ""}}};
    const char *path = name ? path_join(&arena, given, place) : given;
    bool ok = (!name || replace_check(path, run->options->export.overwrite, err)) &&
              diff_draw(side_image(&run->pair.sides[SIDE_EXPECTED]), &run->pair.comparison, &run->diff, err) &&
              image_encode(&run->diff, &options, &png, err) &&
              output_save(path, name ? OUTPUT_DERIVED : OUTPUT_TYPED, png.data, png.size, err);
    buffer_finish(&png);
    arena_finish(&arena);
    return ok;
}

/* So that the folder ends with a diff for each pair that differs now, and for no other. */
static bool remove_old_diffs(const char *folder, const struct strings *names, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && folder && i < names->count; i++) {
        struct arena arena = {0};
        const char *place = diff_name(&arena, names->items[i]);
        ok = !images_is_diff(folder, path_join(&arena, folder, place)) || output_remove(folder, place, err);
        arena_finish(&arena);
    }
    return ok;
}

static void describe(struct run *run, const char *name, json_t *entry)
{
    const struct pair *pair = &run->pair;
    json_object_update_new(entry, pair_to_json(pair));
    pair_describe(pair, &run->message);
    if (!pair->match || pair_is_changed(pair))
        cause_explain(pair, (const char *[]){"expected", "actual"}, NULL, entry, &run->message);
    if (pair->match && run->options->quiet)
        return;
    const char *message = buffer_text(&run->message), *causes = strchrnul(message, '\n');
    console_result("%s%s%s: %.*s", name ? name : "", name ? ": " : "", pair->match ? "match" : "differ",
                   (int)(causes - message), message);
    if (!pair->match && *causes)
        console_lines("  ", causes + 1);
}

/* A kind of image that cannot be read can still be known to be the same. */
static bool are_copies(struct pair *pair)
{
    return side_is_unread(&pair->sides[0]) && !pair_compare_bytes(pair) && pair->match;
}

/* `name` is the pair's within two folders, or NULL. Adds the outcome to the JSON entry. */
static enum status compare_pair(struct run *run, const char *name, json_t *entry)
{
    struct options *options = run->options;
    struct pair *pair = &run->pair;
    char **given = options->arguments.items;
    buffer_truncate(&run->message, 0);
    pair->compared = pair->match = false;
    for (size_t i = 0; i < 2; i++)
        side_use(&pair->sides[i], name ? path_join(&options->arena, given[i], name) : given[i]);
    json_object_update_new(entry, json_pack("{s:o, s:o, s:b}", "expected", json_text(pair->sides[0].path), "actual",
                                            json_text(pair->sides[1].path), "match", false));
    for (size_t i = 0; name && i < 2; i++) {
        if (!file_exists(pair->sides[i].path)) {
            buffer_printf(&run->message, "missing from %s", given[i]);
            console_result("%s: differ: %s", name, buffer_text(&run->message));
            json_object_set_new(entry, "missing", json_string(i ? "actual" : "expected"));
            return STATUS_DIFFERENT;
        }
    }
    struct warnings warnings = {0};
    struct error err;
    const struct error *failure = name && are_copies(pair) ? NULL : pair_compare(pair, &run->tolerance, &warnings);
    if (!failure && options->export.worker.strict && !warnings_refuse(&warnings, ERROR_WARNING, &err))
        failure = &err;
    console_warn(&warnings);
    warnings_finish(&warnings);
    if (!failure)
        describe(run, name, entry);
    if (!failure && options->diff && !(name && pair->match) && !write_diff(run, name, &err))
        failure = &err;
    if (!failure)
        return pair->match ? STATUS_DONE : STATUS_DIFFERENT;
    json_object_set_new(entry, "error", json_from_error(failure));
    buffer_truncate(&run->message, 0);
    error_describe(failure, &run->message);
    return console_fail(failure);
}

/* Gives the last pair's outcome to the report, if there is one. */
static enum status record(struct run *run, size_t index, const json_t *outcome, enum status status)
{
    if (!run->options->report)
        return status;
    struct pair *pair = &run->pair;
    struct side *expected = &pair->sides[SIDE_EXPECTED], *actual = &pair->sides[SIDE_ACTUAL];
    json_t *entry = json_array_get(run->entries, index);
    const char *missing = json_text_at(outcome, "missing");
    const char *word = status == STATUS_DONE             ? STATUS_PASSED
                       : status != STATUS_DIFFERENT      ? STATUS_ERROR
                       : text_equal(missing, "expected") ? STATUS_MISSING
                                                         : STATUS_FAILED;
    json_object_update_new(entry,
                           json_pack("{s:s, s:o}", "status", word, "message", json_text(buffer_text(&run->message))));
    json_object_set(entry, "error", json_object_get(outcome, "error"));
    if (pair->compared)
        json_object_set_new(entry, "comparison", pair_to_json(pair));
    json_object_set(entry, "cause", json_object_get(outcome, "cause"));
    bool changed = status == STATUS_DONE && pair_is_changed(pair);
    if (changed)
        json_object_set_new(entry, "changed", json_true());
    if (*missing)
        side_read(text_equal(missing, "expected") ? actual : expected);
    bool whole = actual->loaded && !actual->err.kind;
    bool same_kind = strcasecmp(path_extension(expected->path), path_extension(actual->path)) == 0 &&
                     text_equal(path_name(json_text_at(entry, "file")), path_name(expected->path));
    const struct encode_options notes = {.notes = {{NOTE_TEST, actual->path}}};
    struct error err;
    bool ok = status == STATUS_DONE && !changed
                  ? evidence_keep_thumbnail(run->options->report, side_image(actual), &notes, entry, &err)
                  : evidence_keep(run->options->report, pair, &notes, whole && same_kind && !changed, entry, &err);
    return ok ? status : status_worse(status, console_fail(&err));
}

static bool is_obsolete(const void *user, const json_t *entry)
{
    (void)user;
    return json_object_get(entry, "file") != NULL;
}

/* `files` are paths from the golden folder. */
static bool begin_report(struct run *run, const char *golden, const struct strings *files, struct error *err)
{
    struct options *options = run->options;
    char **given = options->arguments.items;
    bool folders = file_is_folder(given[0]);
    if (!options->report)
        return true;
    if (!tests_add_images(&run->tests, folders ? given[1] : "", files, err))
        return false;
    run->golden = path_relative(&options->arena, "", golden);
    run->entries = json_array();
    for (const struct test *test = run->tests.items; test < run->tests.items + run->tests.count; test++)
        json_array_append_new(run->entries,
                              json_pack("{s:s, s:o, s:n, s:s}", "name", test->name, "scene",
                                        json_text(folders ? test->source : given[1]), "shot", "file", test->file));
    run->claim = (struct report_claim){options->report, {given[0], given[1]}, folders ? is_obsolete : NULL};
    json_t *planned = report_create(run->golden, run->entries);
    bool ok = report_begin(&run->claim, planned, err);
    json_decref(planned);
    return ok;
}

static enum status finish_report(struct run *run, enum status status)
{
    if (!run->options->report)
        return status;
    json_t *results = report_create(run->golden, run->entries);
    status = status_worse(status, publish(&run->claim, results));
    json_decref(results);
    return status;
}

static bool list_pairs(struct run *run, struct strings *names, struct error *err)
{
    struct options *options = run->options;
    char **given = options->arguments.items;
    const struct image_folders folders = {given[0],
                                          given[1],
                                          options->report,
                                          {(char *[]){(char *)run->tolerance.mask}, run->tolerance.mask != NULL},
                                          .diffs = options->diff};
    if (!images_list(&folders, given[0], names, err) || !images_list(&folders, given[1], names, err))
        return false;
    strings_sort_unique(names);
    for (size_t i = 0; (options->diff || options->report) && i < 2 * names->count; i++) {
        const char *path = path_join(&options->arena, given[i % 2], names->items[i / 2]);
        (file_exists(path) ? access_note_input : access_note_absent_input)(path);
    }
    return names->count || error_at(err, NOWHERE, "neither folder holds an image (" IMAGE_EXTENSIONS ")");
}

static enum status compare_folders(struct run *run)
{
    struct strings names = {0};
    struct error err;
    if (!list_pairs(run, &names, &err) || !begin_report(run, run->options->arguments.items[0], &names, &err) ||
        !remove_old_diffs(run->options->diff, &names, &err)) {
        strings_finish(&names);
        return console_fail(&err);
    }
    json_t *entries = json_array();
    enum status worst = STATUS_DONE;
    size_t failed = 0;
    for (size_t i = 0; i < names.count; i++) {
        json_t *entry = json_pack("{s:o}", "name", json_text(names.items[i]));
        enum status status = record(run, i, entry, compare_pair(run, names.items[i], entry));
        failed += status != STATUS_DONE;
        worst = status_worse(worst, status);
        json_array_append_new(entries, entry);
    }
    worst = finish_report(run, worst);
    console_result("%zu passed, %zu failed", names.count - failed, failed);
    console_json(json_pack("{s:b, s:I, s:I, s:o}", "match", !failed, "passed", (json_int_t)(names.count - failed),
                           "failed", (json_int_t)failed, "results", entries));
    strings_finish(&names);
    return worst;
}

/* The test is named by the expected file's path from the current folder, so that many pairs can share a report. */
static enum status compare_files(struct run *run)
{
    struct arena *arena = &run->options->arena;
    char **given = run->options->arguments.items;
    char *file = path_relative(arena, "", given[0]);
    const char *golden = "";
    if (!test_name_is_safe(file)) {
        golden = path_folder(arena, given[0]);
        file = (char *)path_name(given[0]);
    }
    if (!path_has_extension(file, TEST_IMAGE_EXTENSIONS))
        file = text_format(arena, "%s.png", file);
    struct error err;
    access_note_input(given[0]);
    access_note_input(given[1]);
    if (!begin_report(run, golden, &(struct strings){&file, 1}, &err))
        return console_fail(&err);
    json_t *entry = json_object();
    enum status status = finish_report(run, record(run, 0, entry, compare_pair(run, NULL, entry)));
    console_json(entry);
    return status;
}

static bool check_usage(const struct options *options, struct error *err)
{
    char **paths = options->arguments.items;
    if (options->diff && text_equal(options->diff, OUTPUT_STDOUT))
        return error_at(err, NOWHERE, "--diff needs a file, since the verdict goes to standard output");
    if (options->diff && !console_check_output(options->diff, true, err))
        return false;
    if (file_is_folder(paths[0]) == file_is_folder(paths[1]))
        return true;
    bool first = file_is_folder(paths[0]);
    error_at(err, NOWHERE, "%s is a folder, and %s is not", paths[!first], paths[first]);
    return error_hint(err, "give two images, or two folders");
}

static enum status compare(struct options *options)
{
    struct run run = {.options = options, .tolerance = tolerance_default};
    struct error err;
    if (!check_usage(options, &err))
        return console_fail(&err);
    tolerance_overlay(&run.tolerance, &options->tolerance, &options->arena);
    enum status status = file_is_folder(options->arguments.items[0]) ? compare_folders(&run) : compare_files(&run);
    pair_finish(&run.pair);
    buffer_finish(&run.message);
    image_finish(&run.diff);
    tests_finish(&run.tests);
    json_decref(run.entries);
    return status;
}

static const struct option_group options_compare = {
    "Output",
    (const struct field[]){
        {NULL, field_text, OPTION(diff),
         .flag = {"diff", 0, "FILE", "draw faults in red and drift in blue; for folders, a folder"}},
        {NULL, field_text, OPTION(report), .flag = {"report", 0, "DIR", "write a report, as `test` does"}},
        {NULL, field_bool, OPTION(export.overwrite),
         .flag = {"overwrite", 0, NULL, "let a diff in that folder replace a file that glshot did not write"}},
        {0},
    }};

const struct command command_compare = {
    "compare",
    "EXPECTED ACTUAL",
    "Compare two images, or two folders",
    2,
    2,
    {&options_compare, &options_tolerance, &options_common},
    compare,
};
