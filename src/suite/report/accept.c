#include <string.h>

#include "base/access.h"
#include "base/interrupt.h"
#include "base/output.h"
#include "base/path.h"
#include "image/encode.h"
#include "scene/scan.h"
#include "suite/name.h"
#include "suite/report/pictures.h"
#include "suite/report/report.h"
#include "suite/report/review.h"

static size_t length_named(const char *wanted, bool whole)
{
    return strlen(wanted) - (!whole && text_ends_with(wanted, "/"));
}

static bool is_named(const json_t *entry, const char *wanted, bool whole)
{
    const char *name = json_text_at(entry, "name");
    size_t length = length_named(wanted, whole);
    return strncmp(name, wanted, length) == 0 && (!name[length] || (!whole && name[length] == '/'));
}

static bool refuse_name(const json_t *entries, const char *wanted, bool whole, struct error *err)
{
    struct suggestion suggestion = {.word = wanted};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (is_named(json_array_get(entries, i), wanted, whole))
            return error_at(err, NOWHERE,
                            "the report has no new picture for `%s`: it matched its golden, or could not be drawn",
                            wanted);
        suggestion_offer(&suggestion, json_text_at(json_array_get(entries, i), "name"));
    }
    error_at(err, NOWHERE, "the report has no test `%s`", wanted);
    return suggestion.best ? error_hint(err, "did you mean `%s`?", suggestion.best)
                           : error_hint(err, "its index.html lists the names");
}

static bool choose(const json_t *entries, const struct strings *names, bool whole, bool *chosen, struct error *err)
{
    static char unmet, met;
    struct map wanted = {0};
    for (size_t n = 0; n < names->count; n++)
        *map_slot(&wanted, names->items[n], length_named(names->items[n], whole)) = &unmet;
    for (size_t i = 0; names->count && i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *name = json_text_at(entry, "name");
        for (size_t length = report_has_new_picture(entry) ? strlen(name) : 0; length; length--) {
            if ((!name[length] || (!whole && name[length] == '/')) && map_get(&wanted, name, length)) {
                *map_slot(&wanted, name, length) = &met;
                chosen[i] = true;
            }
        }
    }
    bool ok = true;
    for (size_t n = 0; ok && n < names->count; n++)
        ok = map_get(&wanted, names->items[n], length_named(names->items[n], whole)) == &met ||
             refuse_name(entries, names->items[n], whole, err);
    map_finish(&wanted, NULL);
    return ok;
}

static bool has_same_pixels(const char *report, const json_t *entry, const struct buffer *golden)
{
    struct buffer file = {0};
    struct image then = {0}, now = {0};
    struct error ignored;
    bool same = report_read_image(report, entry, REPORT_EXPECTED, &file, &ignored) &&
                image_decode("", file.data, file.size, &then, &ignored) &&
                image_decode("", golden->data, golden->size, &now, &ignored) && now.width == then.width &&
                now.height == then.height && now.format == then.format &&
                memcmp(now.pixels, then.pixels, image_bytes(&now)) == 0;
    buffer_finish(&file);
    image_finish(&then);
    image_finish(&now);
    return same;
}

static void warn_if_stale(const char *report, const json_t *entry, const char *path, struct warnings *warnings)
{
    struct arena arena = {0};
    struct buffer file = {0};
    struct error unreadable = {0};
    const char *checksum = json_text_at(entry, "golden_checksum");
    bool was_there = *checksum || report_has_image(entry, REPORT_EXPECTED), is_there = file_exists(path);
    if (is_there && !file_read(path, IMAGE_MAX_FILE_SIZE, &file, &unreadable))
        warnings_note(warnings, ERROR_WARNING, IN_FILE(path), *unreadable.hint ? unreadable.hint : NULL,
                      "the golden is replaced unseen: %s", unreadable.message);
    else if (report_has_status(entry, STATUS_ERROR))
        warnings_note(warnings, ERROR_WARNING, IN_FILE(path), "mend the error, and run the tests again",
                      "the picture was never compared with this golden: %s",
                      json_text_at(json_object_get(entry, "error"), "message"));
    else if (was_there && !is_there)
        warnings_note(warnings, ERROR_WARNING, IN_FILE(path),
                      "run accept in the folder where the tests ran, or give --golden",
                      "the golden that the report compared with is not here");
    else if (is_there && !text_equal(checksum, report_checksum(&arena, &file)) &&
             !has_same_pixels(report, entry, &file))
        warnings_note(warnings, ERROR_WARNING, IN_FILE(path), "run the tests again, in case the report is out of date",
                      "this golden has changed since the report was made");
    buffer_finish(&file);
    arena_finish(&arena);
}

/* With a NULL path, these only check that the picture can be read. */
static bool take_drawn(const char *report, const json_t *entry, const char *path, struct error *err)
{
    static const char *const keys[] = {NOTE_SCENE, NOTE_VIEW, NOTE_RENDERER, NOTE_TEST, NOTE_SHADING};
    struct arena arena = {0};
    struct buffer file = {0}, png = {0};
    struct image image = {0};
    bool ok = report_read_image(report, entry, REPORT_ACTUAL, &file, err) &&
              image_decode(json_text_at(entry, "name"), file.data, file.size, &image, err);
    if (ok && path) {
        struct encode_options options = {COMPRESSION_SMALL};
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            options.notes[i] = (struct note){keys[i], image_find_note(&arena, &file, keys[i])};
        ok = image_encode(&image, &options, &png, err) && output_save(path, OUTPUT_DERIVED, png.data, png.size, err);
    }
    image_finish(&image);
    buffer_finish(&file);
    buffer_finish(&png);
    arena_finish(&arena);
    return ok;
}

static bool take_source(const char *report, const json_t *entry, const char *path, struct error *err)
{
    struct buffer file = {0};
    bool ok = report_read_image(report, entry, REPORT_SOURCE, &file, err) &&
              (!path || output_save(path, OUTPUT_DERIVED, file.data, file.size, err));
    buffer_finish(&file);
    return ok;
}

static bool take(const char *report, const json_t *entry, const char *path, struct error *err)
{
    return (json_object_get(entry, "file") ? take_source : take_drawn)(report, entry, path, err);
}

/* Gives where the picture goes; NULL on failure. */
static const char *prepare(struct acceptance *acceptance, const json_t *results, const json_t *entry,
                           struct arena *arena, struct error *err)
{
    const char *folder = acceptance->golden ? acceptance->golden : report_golden_of(results, entry);
    const char *name = json_text_at(entry, "name");
    /* A report may come from anyone's pull request, so it cannot send files out of the current folder. */
    if (!acceptance->golden && !test_name_is_safe(folder)) {
        error_at(err, IN_FILE(acceptance->report),
                 "the report's goldens are in `%s`, which is not inside the current folder", folder);
        error_hint(err, "say where they are with --golden DIR");
        return NULL;
    }
    const char *path = test_golden_path(arena, folder, name, json_text_at(entry, "file"));
    if (acceptance->alternate && !file_exists(path)) {
        error_at(err, IN_FILE(path), "there is no golden here for an alternate to go beside");
        error_hint(err, "accept `%s` without --alternate, or choose the others with --only", name);
        return NULL;
    }
    warn_if_stale(acceptance->report, entry, path, &acceptance->warnings);
    if (json_object_get(entry, "failed_probes"))
        warnings_note(&acceptance->warnings, ERROR_WARNING, IN_FILE(path), "mend the scene, or the probe",
                      "this picture fails a probe, so the test will go on failing");
    if (!acceptance->alternate)
        golden_warn_of_alternates(path, &acceptance->warnings);
    if (!take(acceptance->report, entry, NULL, err) ||
        (acceptance->strict && !warnings_refuse(&acceptance->warnings, ERROR_WARNING, err)))
        return NULL;
    return acceptance->alternate ? golden_alternate_path(arena, path, acceptance->alternate) : path;
}

static bool check_label(const char *label, struct error *err)
{
    enum { LONGEST = 100 };
    if (!label || (test_name_is_safe(label) && !strchr(label, '/') && *label != '.' && strlen(label) <= LONGEST))
        return true;
    error_at(err, NOWHERE, "`%.120s` cannot label an alternate, since it must also name a file", label);
    return error_hint(err, "use up to %d bytes, with no leading dot, slash, backslash or control character", LONGEST);
}

/* The scenes are here if the tests ran here. Of bare models, only those are loaded whose goldens are taken. */
static bool learn_inputs(const struct acceptance *acceptance, const json_t *entries, const char **paths)
{
    enum { SECONDS = 60 };
    struct strings scenes = {0};
    struct map seen = {0};
    bool replaces = false;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *scene = json_text_at(entry, "scene");
        replaces |= paths[i] && file_exists(paths[i]);
        access_note_input(scene);
        if (json_object_get(entry, "file") || file_is_special(scene) || (!paths[i] && scan_is_costly(scene)))
            continue;
        void **slot = map_slot(&seen, scene, strlen(scene));
        if (!*slot && file_exists(scene))
            strings_add(&scenes, scene);
        *slot = &seen;
    }
    project_list_meshes(&acceptance->project, &scenes);
    bool whole = !replaces || scan_inputs(&scenes, (struct pool_options){.timeout = SECONDS});
    map_finish(&seen, NULL);
    strings_finish(&scenes);
    return whole;
}

/* A test that ran against several golden folders has a result for each, and --golden picks one. */
static bool pick_goldens(const struct acceptance *acceptance, const json_t *results, bool *chosen, struct error *err)
{
    const json_t *entries = json_object_get(results, "tests");
    struct arena arena = {0};
    struct map picked = {0};
    const char *wanted = acceptance->golden ? path_relative(&arena, "", acceptance->golden) : NULL;
    bool ok = true;
    for (int others = 0; wanted && others < 2; others++) {
        for (size_t i = 0; ok && i < json_array_size(entries); i++) {
            json_t *entry = json_array_get(entries, i);
            const char *name = json_text_at(entry, "name");
            if (text_equal(report_golden_of(results, entry), wanted) == others || (others && !chosen[i]))
                continue;
            void **first = map_slot(&picked, name, strlen(name));
            chosen[i] &= !*first;
            if (*first && !text_equal(report_golden_of(results, *first), wanted)) {
                error_at(err, NOWHERE, "the report has `%s` against both %s and %s", name,
                         report_golden_of(results, *first), report_golden_of(results, entry));
                ok = error_hint(err, "give --golden one of those, or leave it out to accept both");
            }
            *first = *first ? *first : entry;
        }
    }
    map_finish(&picked, NULL);
    arena_finish(&arena);
    return ok;
}

bool review_accept(struct acceptance *acceptance, struct error *err)
{
    struct arena arena = {0};
    json_t *results = check_label(acceptance->alternate, err) ? report_read(acceptance->report, err) : NULL;
    const json_t *entries = json_object_get(results, "tests");
    size_t count = json_array_size(entries);
    bool *chosen = arena_zeroed(&arena, count, sizeof *chosen),
         all = !acceptance->names.count && !acceptance->only.count;
    const char **paths = arena_zeroed(&arena, count, sizeof *paths);
    bool ok = results && choose(entries, &acceptance->names, false, chosen, err) &&
              choose(entries, &acceptance->only, true, chosen, err);
    for (size_t i = 0; all && i < count; i++)
        chosen[i] = report_has_new_picture(json_array_get(entries, i));
    ok = ok && pick_goldens(acceptance, results, chosen, err);
    for (size_t i = 0; ok && i < count; i++)
        if (chosen[i])
            ok = (paths[i] = prepare(acceptance, results, json_array_get(entries, i), &arena, err)) != NULL;
    ok = ok && learn_inputs(acceptance, entries, paths);
    for (size_t i = 0; ok && i < count; i++)
        ok = !paths[i] || access_check(paths[i], err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = !interrupt_pending() && (!paths[i] || take(acceptance->report, json_array_get(entries, i), paths[i], err));
        if (ok && paths[i])
            strings_add(&acceptance->written, paths[i]);
    }
    arena_finish(&arena);
    json_decref(results);
    return ok;
}
