#include "suite/trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/output.h"
#include "base/path.h"
#include "image/chunk.h"
#include "image/decode.h"
#include "image/diff.h"
#include "suite/report.h"

struct trial {
    const struct suite *suite;
    const struct test *test;
    struct crew *crew;
    struct error *err;
    struct encode_options notes;
    const char *golden_path;
    struct buffer golden_file, message;
    struct image golden; /* empty if there is none to be read */
    struct comparison comparison;
    json_t *entry;
};

static void start_line(struct buffer *message)
{
    buffer_puts(message, message->size ? "\n" : "");
}

static bool check_probes(struct trial *trial, const struct probes *probes)
{
    const struct image *image = &trial->crew->image;
    for (const struct probe *probe = probes->items; probes->count && probe < probes->items + probes->count; probe++) {
        if (probe->at[0] >= image->width || probe->at[1] >= image->height)
            return error_at(trial->err, probe->place, "the probe at %d,%d lies outside the picture of %dx%d",
                            probe->at[0], probe->at[1], image->width, image->height);
        const uint8_t *got = image_at(image, probe->at[0], probe->at[1]);
        long wanted[4], off = 0;
        for (int c = 3; c >= 0; c--) {
            wanted[c] = lroundf(probe->colour[c] * 255);
            if ((wanted[3] || c == 3) && labs(wanted[c] - got[c]) > off)
                off = labs(wanted[c] - got[c]);
        }
        if (off <= probe->within)
            continue;
        start_line(&trial->message);
        buffer_printf(
            &trial->message,
            "%s:%d: the probe at %d,%d expected #%02lx%02lx%02lx%02lx within %d, and got #%02x%02x%02x%02x, off by %ld",
            probe->place.file, probe->place.line, probe->at[0], probe->at[1], wanted[0], wanted[1], wanted[2],
            wanted[3], probe->within, got[0], got[1], got[2], got[3], off);
    }
    return true;
}

static bool save(struct trial *trial, const char *path, const struct image *image, enum compression compression)
{
    struct buffer png = {0};
    trial->notes.compression = compression;
    image_encode(image, &trial->notes, &png);
    bool ok = output_check_not_input(path, &renderer_scene(trial->crew->renderer)->assets.paths, trial->err) &&
              output_save(path, OUTPUT_REPLACE_LINK, png.data, png.size, trial->err);
    buffer_finish(&png);
    return ok;
}

static bool save_evidence(struct trial *trial)
{
    struct arena *arena = &trial->crew->arena;
    struct image images[REPORT_IMAGE_KINDS] = {[REPORT_EXPECTED] = trial->golden, [REPORT_ACTUAL] = trial->crew->image};
    bool ok =
        (!trial->golden.pixels || diff_draw(&trial->golden, &trial->comparison, &images[REPORT_DIFF], trial->err)) &&
        diff_combine(&images[REPORT_EXPECTED], &images[REPORT_COMBINED], trial->err);
    json_t *saved = json_object();
    json_object_set_new(trial->entry, "images", saved);
    for (enum report_image kind = 0; ok && kind < REPORT_IMAGE_KINDS; kind++) {
        const char *name = report_image_name(arena, trial->test->name, kind);
        ok = !images[kind].pixels ||
             save(trial, path_join(arena, trial->suite->report, name), &images[kind], COMPRESSION_FAST);
        if (ok && images[kind].pixels)
            json_object_set_new(saved, report_image_kinds[kind], json_string(name));
    }
    image_finish(&images[REPORT_DIFF]);
    image_finish(&images[REPORT_COMBINED]);
    return ok;
}

static void compare_with_golden(struct trial *trial, const struct shot *shot)
{
    struct arena *arena = &trial->crew->arena;
    struct tolerance tolerance = tolerance_default;
    tolerance_overlay(&tolerance, &renderer_scene(trial->crew->renderer)->tolerance, arena);
    tolerance_overlay(&tolerance, &shot->tolerance, arena);
    tolerance_overlay(&tolerance, &trial->suite->tolerance, arena);
    compare_images(&trial->golden, &trial->crew->image, &tolerance, &trial->comparison);
    json_object_set_new(trial->entry, "comparison", comparison_to_json(&trial->comparison));
    const char *theirs = chunk_find_note(arena, &trial->golden_file, NOTE_RENDERER),
               *ours = json_text_at(trial->entry, "renderer");
    json_object_set_new(trial->entry, "golden_renderer", json_text(theirs));
    if (trial->comparison.match && trial->message.size)
        return;
    start_line(&trial->message);
    comparison_describe(&trial->comparison, &trial->message);
    if (!trial->comparison.match && theirs && !text_equal(theirs, ours))
        buffer_printf(&trial->message, "\nthe golden was drawn by %s\nthis picture was drawn by %s", theirs, ours);
}

/* Returns the status; NULL for an error. */
static const char *judge(struct trial *trial, const struct shot *shot)
{
    if (!check_probes(trial, &shot->probes))
        return NULL;
    bool probes_hold = !trial->message.size, exists = file_exists(trial->golden_path);
    struct error unreadable = {0};
    if (exists && image_read(trial->golden_path, &trial->golden_file, &trial->golden, &unreadable))
        compare_with_golden(trial, shot);
    if (probes_hold && trial->comparison.match)
        return STATUS_PASSED;
    /* A damaged golden is a failing one. One that could not be read at all, such as a Git LFS pointer, may be right. */
    bool replaceable = !unreadable.kind || text_starts_with(buffer_text(&trial->golden_file), "\x89PNG") ||
                       (!trial->golden_file.size && trial->golden_file.data);
    if (trial->suite->update && probes_hold && replaceable)
        return save(trial, trial->golden_path, &trial->crew->image, COMPRESSION_SMALL) ? STATUS_UPDATED : NULL;
    if (!save_evidence(trial))
        return NULL;
    *trial->err = unreadable;
    if (unreadable.kind)
        return NULL;
    if (!exists) {
        start_line(&trial->message);
        buffer_printf(&trial->message, "there is no golden at %s", trial->golden_path);
    }
    return exists || !probes_hold ? STATUS_FAILED : STATUS_MISSING;
}

json_t *trial_run(const struct suite *suite, struct crew *crew, const struct test *test, struct pool_result *result)
{
    struct trial trial = {.suite = suite, .test = test, .crew = crew, .err = &result->error, .entry = json_object()};
    struct view request;
    const char *shot = test->shot ? test->shot : DEFAULT_SHOT;
    if (!crew_open(crew, test->scene, shot, &(struct view){0}, &request, trial.err) ||
        !crew_draw(crew, &request, true, result) || !warnings_refuse(&result->warnings, ERROR_OMISSION, trial.err))
        return trial.entry;
    trial.golden_path = test_golden_path(&crew->arena, suite->golden, test->name);
    if (image_is_blank(&crew->image))
        warnings_note(&result->warnings, ERROR_WARNING, IN_FILE(trial.golden_path), "check the camera and the shader",
                      "the picture is blank, all one colour, so as a golden it proves little");
    if (!crew_check_strict(crew, result))
        return trial.entry;
    trial.notes = crew_notes(crew, &request, COMPRESSION_FAST);
    trial.notes.notes[3] = (struct note){NOTE_TEST, path_relative(&crew->arena, suite->golden, test->scene)};
    json_object_set_new(trial.entry, "renderer", json_text(trial.notes.notes[2].text));
    const char *status = judge(&trial, scene_find_shot(renderer_scene(crew->renderer), shot, trial.err));
    if (status)
        json_object_update_new(
            trial.entry, json_pack("{s:s, s:o}", "status", status, "message", json_text(buffer_text(&trial.message))));
    comparison_finish(&trial.comparison);
    image_finish(&trial.golden);
    buffer_finish(&trial.golden_file);
    buffer_finish(&trial.message);
    return trial.entry;
}
