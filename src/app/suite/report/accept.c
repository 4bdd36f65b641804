#include <string.h>
#include <unistd.h>

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/jobs/scan.h"
#include "app/process/interrupt.h"
#include "app/suite/name.h"
#include "app/suite/report/images.h"
#include "app/suite/report/json.h"
#include "app/suite/report/review.h"
#include "app/suite/report/seen.h"
#include "app/suite/report/staleness.h"
#include "base/files/path.h"
#include "image/encode.h"
#include "image/png/apng_recode.h"

static size_t length_named(const char *wanted, bool whole)
{
    return strlen(wanted) - (!whole && text_ends_with(wanted, "/"));
}

static bool is_named(const struct test_result *result, const char *wanted, bool whole)
{
    const char *name = result->name;
    size_t length = length_named(wanted, whole);
    return strncmp(name, wanted, length) == 0 && (!name[length] || (!whole && name[length] == '/'));
}

static bool refuse_name(const struct report *report, const char *wanted, bool whole, struct error *err)
{
    struct suggestion suggestion = {.word = wanted};
    for (size_t i = 0; i < report->tests.count; i++) {
        if (is_named(report->tests.items[i], wanted, whole))
            return error_at(err, NOWHERE,
                            "the report has no new picture for `%s`: it matched its golden, or could not be drawn",
                            wanted);
        suggestion_offer(&suggestion, report->tests.items[i]->name);
    }
    error_at(err, NOWHERE, "the report has no test `%s`", wanted);
    return suggestion.best ? error_hint(err, "did you mean `%s`?", suggestion.best)
                           : error_hint(err, "its index.html lists the names");
}

static bool choose(const struct report *report, const struct strings *names, bool whole, bool *chosen,
                   struct error *err)
{
    static char unmet, met;
    struct map wanted = {0};
    for (size_t n = 0; n < names->count; n++)
        *map_slot(&wanted, names->items[n], length_named(names->items[n], whole)) = &unmet;
    for (size_t i = 0; names->count && i < report->tests.count; i++) {
        const struct test_result *result = report->tests.items[i];
        const char *name = result->name;
        for (size_t length = result_has_new_picture(result) ? strlen(name) : 0; length; length--) {
            if ((!name[length] || (!whole && name[length] == '/')) && map_get(&wanted, name, length)) {
                *map_slot(&wanted, name, length) = &met;
                chosen[i] = true;
            }
        }
    }
    bool ok = true;
    for (size_t n = 0; ok && n < names->count; n++)
        ok = map_get(&wanted, names->items[n], length_named(names->items[n], whole)) == &met ||
             refuse_name(report, names->items[n], whole, err);
    map_finish(&wanted, NULL);
    return ok;
}

static bool check_picture(const char *folder, const struct test_result *result, struct error *err)
{
    const char *digest = report_read_digest(folder, result, err);
    if (!digest || result->file || !result->digest || text_equal(result->digest, digest))
        return digest != NULL;
    error_at(err, IN_FILE(path_join(result->arena, folder, result->images[result_new_picture(result)])),
             "this is not the picture that `%s` was tested with", result->name);
    return error_hint(err, "download the whole report folder again, or run the tests again");
}

/* As --update would write it. The actual picture has the notes, though it may be only one of the frames. */
static bool encode_golden(const char *folder, const struct test_result *result, struct buffer *out, struct error *err)
{
    static const char *const keys[] = {NOTE_SCENE, NOTE_VIEW, NOTE_RENDERER, NOTE_ORIGIN, NOTE_RECORD, NOTE_TEST};
    struct encode_options options = {COMPRESSION_SMALL};
    struct buffer file = {0};
    struct image image = {0};
    bool ok = report_read_image(folder, result, REPORT_ACTUAL, &file, err);
    for (size_t i = 0; ok && i < COUNT_OF(keys); i++)
        options.notes[i] = (struct note){keys[i], image_find_note(result->arena, &file, keys[i])};
    if (result_new_picture(result) == REPORT_SOURCE)
        ok = ok && report_read_image(folder, result, REPORT_SOURCE, &file, err) &&
             apng_recode(result->name, &file, &options, out, err);
    else
        ok = ok && image_decode(result->name, file.data, file.size, &image, err) &&
             image_encode(&image, &options, out, err);
    image_finish(&image);
    buffer_finish(&file);
    return ok;
}

/* Another program's file is kept byte for byte. */
static bool write_golden(const char *folder, const struct test_result *result, const char *path, struct error *err)
{
    struct buffer file = {0};
    bool ok = (result->file ? report_read_image(folder, result, REPORT_SOURCE, &file, err)
                            : check_picture(folder, result, err) && encode_golden(folder, result, &file, err)) &&
              output_save(path, OUTPUT_GOLDEN, file.data, file.size, err);
    buffer_finish(&file);
    return ok;
}

/* Sets `out` to where the picture goes, unless it is there already. */
static bool prepare(struct acceptance *acceptance, struct stale_check *check, const struct test_result *result,
                    const char **out, struct error *err)
{
    struct arena *arena = &check->records.arena;
    const char *tested = result->golden, *folder = acceptance->golden ? acceptance->golden : tested;
    const char *name = result->name;
    /* A report may come from anyone's pull request, so it cannot send files out of the current folder. */
    if (!acceptance->golden && !test_name_is_safe(folder)) {
        error_at(err, IN_FILE(acceptance->report),
                 "the report's goldens are in `%s`, which is not inside the current folder", folder);
        return error_hint(err, "say where they are with --golden DIR");
    }
    const char *path = test_golden_path(arena, folder, name, result->file);
    enum staleness staleness =
        staleness_check(check, result, folder, path, text_equal(path_relative(arena, "", folder), tested), err);
    if (staleness != STALENESS_FRESH)
        return staleness == STALENESS_ACCEPTED && check_picture(acceptance->report, result, err);
    if (acceptance->alternate && !file_exists(path)) {
        error_at(err, IN_FILE(path), "there is no golden here for an alternate to go beside");
        return error_hint(err, "accept `%s` without --alternate, or choose the others with --only", name);
    }
    if (result->failed_probes)
        warnings_note(&acceptance->warnings, WARNING_WEAK_TEST, IN_FILE(path), "fix the scene, or the probe",
                      "this picture fails a probe, so the test will go on failing");
    if (!acceptance->alternate)
        golden_warn_of_alternates(path, &acceptance->warnings);
    *out = acceptance->alternate ? golden_alternate_path(arena, path, acceptance->alternate) : path;
    return check_picture(acceptance->report, result, err) &&
           (!acceptance->strict || warnings_refuse(&acceptance->warnings, ERROR_WARNING, err));
}

static bool check_has_goldens(const struct report *report, const char *folder, struct error *err)
{
    bool has = !report->tests.count;
    for (size_t i = 0; i < report->tests.count; i++)
        has |= !report->tests.items[i]->against;
    if (has)
        return true;
    error_at(err, IN_FILE(folder), "this report compares with a git revision, so there are no goldens to replace");
    return error_hint(err, "to keep goldens too, run `glshot test --update`");
}

static bool check_label(const char *label, struct error *err)
{
    enum { LONGEST = 100 };
    if (!label || (test_name_is_safe(label) && !strchr(label, '/') && *label != '.' && strlen(label) <= LONGEST))
        return true;
    error_at(err, NOWHERE, "`%.120s` cannot label an alternate, since it must also name a file", label);
    return error_hint(err, "use up to %d bytes, with no leading dot, slash, backslash or control character", LONGEST);
}

/* The scenes are here if the tests ran here. Of bare models, only those are loaded whose goldens are written. */
static bool learn_inputs(const struct project *project, const struct report *report, const char **paths)
{
    enum { SECONDS = 60 };
    struct strings scenes = {0};
    struct map seen = {0};
    bool replaces = false;
    for (size_t i = 0; i < report->tests.count; i++) {
        const struct test_result *result = report->tests.items[i];
        const char *scene = result->scene;
        replaces |= paths[i] && file_exists(paths[i]);
        access_note_input(scene);
        if (result->file || file_is_special(scene) || (!paths[i] && scan_is_costly(scene)))
            continue;
        void **slot = map_slot(&seen, scene, strlen(scene));
        if (!*slot && file_exists(scene))
            strings_add(&scenes, scene);
        *slot = &seen;
    }
    project_list_meshes(project, &scenes);
    bool whole = !replaces || scan_inputs(&scenes, NULL, (struct pool_options){.timeout = SECONDS});
    map_finish(&seen, NULL);
    strings_finish(&scenes);
    return whole;
}

/* A test that ran against several golden folders has a result for each, and --golden picks one. */
static bool pick_goldens(const struct acceptance *acceptance, const struct report *report, bool *chosen,
                         struct error *err)
{
    struct map picked = {0};
    const char *wanted = acceptance->golden ? path_relative(report->arena, "", acceptance->golden) : NULL;
    bool ok = true;
    for (int others = 0; wanted && others < 2; others++) {
        for (size_t i = 0; ok && i < report->tests.count; i++) {
            struct test_result *result = report->tests.items[i];
            const char *name = result->name;
            if (text_equal(result->golden, wanted) == others || (others && !chosen[i]))
                continue;
            void **slot = map_slot(&picked, name, strlen(name));
            const struct test_result *first = *slot;
            chosen[i] &= !first;
            if (first && !text_equal(first->golden, wanted)) {
                error_at(err, NOWHERE, "the report has `%s` against both %s and %s", name, first->golden,
                         result->golden);
                ok = error_hint(err, "give --golden one of those, or leave it out to accept both");
            }
            *slot = first ? *slot : result;
        }
    }
    map_finish(&picked, NULL);
    return ok;
}

/* --golden may lead into the project from outside it. All that a report says counts from the project's folder. */
static void enter_project(struct acceptance *acceptance, const struct report *report, struct arena *arena)
{
    const char *tested = report->golden, *scene = report->tests.count ? report->tests.items[0]->scene : "";
    const char *golden = acceptance->golden ? path_absolute(arena, acceptance->golden) : "";
    if (!text_ends_with(golden, text_format(arena, "/%s", tested)) || file_exists(scene))
        return;
    const char *project = arena_strndup(arena, golden, strlen(golden) - strlen(tested));
    const char *folder = path_absolute(arena, acceptance->report);
    if (file_exists(path_join(arena, project, scene)) && chdir(project) == 0) {
        acceptance->report = folder;
        acceptance->golden = golden;
    }
}

static bool accept_locked(struct acceptance *acceptance, struct arena *arena, struct error *err)
{
    struct report report = {arena};
    if (!check_label(acceptance->alternate, err) || !report_read(&report, acceptance->report, err))
        return false;
    size_t count = report.tests.count;
    enter_project(acceptance, &report, arena);
    struct project project = {0};
    project_load(&project, &(struct error){0}); /* `test` reports its mistakes */
    const char *seen = acceptance->seen;
    bool *chosen = arena_zeroed(arena, count, sizeof *chosen),
         all = !acceptance->names.count && !acceptance->only.count && !(seen && seen_has_choice(seen));
    const char **paths = arena_zeroed(arena, count, sizeof *paths);
    struct stale_check check = {acceptance->report, &project, &acceptance->warnings};
    bool ok = check_has_goldens(&report, acceptance->report, err) &&
              (!seen || seen_choose(seen, &report, chosen, err)) &&
              choose(&report, &acceptance->names, false, chosen, err) &&
              choose(&report, &acceptance->only, true, chosen, err);
    for (size_t i = 0; all && i < count; i++)
        chosen[i] = result_has_new_picture(report.tests.items[i]);
    ok = ok && pick_goldens(acceptance, &report, chosen, err) && (!seen || seen_check(seen, &report, chosen, err));
    for (size_t i = 0; ok && i < count; i++)
        ok = !chosen[i] || prepare(acceptance, &check, report.tests.items[i], &paths[i], err);
    ok = ok && learn_inputs(&project, &report, paths);
    for (size_t i = 0; ok && i < count; i++)
        ok = !paths[i] || access_check(paths[i], err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = !interrupt_pending() &&
             (!paths[i] || write_golden(acceptance->report, report.tests.items[i], paths[i], err));
        if (ok && paths[i])
            strings_add(&acceptance->written, paths[i]);
    }
    acceptance->unchecked = check.unchecked;
    record_checker_finish(&check.records);
    project_finish(&project);
    return ok;
}

/* The lock keeps a run that starts now from taking pictures away when only some are written. */
bool review_accept(struct acceptance *acceptance, struct arena *arena, struct error *err)
{
    int lock = output_lock_folder(acceptance->report, LOCK_SH);
    bool ok = accept_locked(acceptance, arena, err);
    close(lock);
    return ok;
}
