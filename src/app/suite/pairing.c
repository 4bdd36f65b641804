#include "app/suite/pairing.h"

#include <strings.h>

#include "app/export/write/replace.h"
#include "app/files/access.h"
#include "app/files/output.h"
#include "app/files/pipes.h"
#include "app/process/oom.h"
#include "app/suite/find/images.h"
#include "app/suite/judge/cause.h"
#include "app/suite/judge/evidence.h"
#include "app/suite/judge/figures.h"
#include "app/suite/name.h"
#include "base/files/path.h"
#include "compare/diff.h"
#include "image/encode.h"
#include "import/import.h"

const char *pairing_path(const struct pairing *pairing, int side, const char *file, struct arena *arena)
{
    return pairing->of_folders ? path_join(arena, pairing->paths[side], file) : pairing->paths[side];
}

bool pairing_is_of_models(const struct test *test)
{
    return import_reads(test->file);
}

/* Pictures are often kept beside the models that they are of, while their goldens are not. So beside images, models
 * count only if both folders have some. */
static bool list_models(const struct image_folders *images, struct strings *files, struct tests *tests,
                        struct error *err)
{
    struct image_folders folders = *images;
    folders.extensions = import_extensions(&tests->arena);
    const char *paths[] = {folders.golden, folders.images};
    struct strings models[2] = {0};
    bool ok = images_list(&folders, paths[0], &models[0], err) && images_list(&folders, paths[1], &models[1], err);
    bool wanted = !files->count || (models[0].count && models[1].count);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; wanted && i < models[side].count; i++)
            strings_add(files, models[side].items[i]);
        if (!wanted && models[side].count)
            warnings_note(&tests->warnings, WARNING_WEAK_TEST, IN_FILE(paths[side]), NULL,
                          "%s has no models, so only the images are compared, and not the %zu model%s here",
                          paths[!side], models[side].count, text_plural(models[side].count));
        strings_finish(&models[side]);
    }
    return ok;
}

static bool list_folders(struct suite *suite, struct strings *files, struct tests *tests, struct error *err)
{
    const char *const *paths = suite->pairing->paths, *mask = suite->tolerance.values.mask;
    const struct image_folders folders = {
        paths[0], paths[1], suite->report, {(char *[]){(char *)mask}, mask != NULL}, .diffs = suite->pairing->diff};
    suite->golden = paths[0];
    bool ok = images_list(&folders, paths[0], files, err) && images_list(&folders, paths[1], files, err) &&
              list_models(&folders, files, tests, err);
    return ok && (files->count ||
                  error_at(err, NOWHERE, "neither folder holds an image (" IMAGE_EXTENSIONS ") or a model (%s)",
                           import_extensions(&tests->arena)));
}

/* The test is named by the expected file's path from the current folder, so that many pairs can share a report. */
static void list_one(struct suite *suite, struct strings *files, struct arena *arena)
{
    const char *expected = suite->pairing->paths[0], *file = path_relative(arena, "", expected);
    suite->golden = "";
    if (!test_name_is_safe(file)) {
        suite->golden = path_folder(arena, expected);
        file = path_name(expected);
    }
    bool has_kind = path_has_extension(file, TEST_IMAGE_EXTENSIONS) || import_reads(file);
    strings_add(files, has_kind ? file : text_format(arena, "%s.png", file));
}

bool pairing_find_tests(struct suite *suite, struct tests *tests, struct error *err)
{
    const struct pairing *pairing = suite->pairing;
    struct strings files = {0};
    if (!pairing->of_folders)
        list_one(suite, &files, &tests->arena);
    tests->takes_any_name = !suite->report;
    bool ok = (!pairing->of_folders || list_folders(suite, &files, tests, err)) &&
              tests_add_images(tests, pairing->of_folders ? pairing->paths[1] : "", &files, err);
    for (struct test *test = tests->items; test < tests->items + tests->count; test++) {
        test->source = pairing_path(pairing, SIDE_ACTUAL, test->file, &tests->arena);
        for (int side = 0; (pairing->diff || suite->report) && side < 2; side++) {
            const char *path = pairing_path(pairing, side, test->file, &tests->arena);
            (file_exists(path) || !pairing->of_folders ? access_note_input : access_note_absent_input)(path);
        }
    }
    strings_finish(&files);
    return ok;
}

/* From the diff folder. */
static char *diff_name(struct arena *arena, const char *file)
{
    return text_format(arena, "%s%s", file, path_has_extension(file, ".png") ? "" : ".png");
}

bool pairing_remove_diffs(const struct pairing *pairing, struct tests *tests, struct error *err)
{
    struct arena *arena = &tests->arena;
    const char *folder = pairing->of_folders ? pairing->diff : NULL;
    bool ok = true;
    for (size_t i = 0; ok && folder && i < tests->count; i++) {
        const char *place = diff_name(arena, tests->items[i].file);
        ok = !images_is_diff(folder, path_join(arena, folder, place), arena) || output_remove(folder, place, err);
    }
    return ok;
}

bool pairing_wants_diff(const struct pairing *pairing, bool match)
{
    return pairing->diff && !(pairing->of_folders && match);
}

const char *pairing_diff_path(const struct pairing *pairing, const char *file, struct arena *arena)
{
    return pairing->of_folders ? path_join(arena, pairing->diff, diff_name(arena, file)) : pairing->diff;
}

bool pairing_encode_diff(const struct pairing *pairing, const char *file, const struct image *diff, struct buffer *png,
                         struct error *err)
{
    struct arena arena = {0};
    const char *place = pairing->of_folders ? diff_name(&arena, file) : "";
    bool ok = image_encode(diff, &(struct encode_options){COMPRESSION_FAST, {{NOTE_PLACE, place}}}, png, err);
    arena_finish(&arena);
    return ok;
}

bool pairing_save_diff(const struct pairing *pairing, const char *file, const struct buffer *png, struct error *err)
{
    struct arena arena = {0};
    const char *path = pairing_diff_path(pairing, file, &arena);
    bool derived = pairing->of_folders;
    bool ok = (!derived || replace_check(path, pairing->overwrite, err)) &&
              output_save(path, derived ? OUTPUT_DERIVED : OUTPUT_TYPED, png->data, png->size, err);
    arena_finish(&arena);
    return ok;
}

static bool write_diff(const struct pairing *pairing, const char *file, struct error *err)
{
    if (!pairing_wants_diff(pairing, pairing->pair.match))
        return true;
    struct image diff = {0};
    struct buffer png = {0};
    bool ok = diff_draw(side_image(&pairing->pair.sides[SIDE_EXPECTED]), &pairing->pair.comparison, &diff, err) &&
              pairing_encode_diff(pairing, file, &diff, &png, err) && pairing_save_diff(pairing, file, &png, err);
    buffer_finish(&png);
    image_finish(&diff);
    return ok;
}

static enum result_status judge(const struct suite *suite, const struct test *test, struct test_result *result,
                                struct warnings *warnings, struct error *err)
{
    struct pairing *pairing = suite->pairing;
    struct pair *pair = &pairing->pair;
    for (int side = 0; pairing->of_folders && side < 2; side++) {
        if (file_exists(pair->sides[side].path))
            continue;
        result->message = text_format(result->arena, "missing from %s", pairing->paths[side]);
        if (suite->report)
            side_read(&pair->sides[!side]);
        return side == SIDE_EXPECTED ? RESULT_MISSING : RESULT_FAILED;
    }
    struct tolerance tolerance = tolerance_default;
    tolerance_overlay(&tolerance, &suite->tolerance, result->arena);
    /* A kind of image that cannot be read can still be known to be the same. */
    bool are_copies =
        pairing->of_folders && side_is_unread(&pair->sides[0]) && !pair_compare_bytes(pair) && pair->match;
    const struct error *failure = are_copies ? NULL : pair_compare(pair, &tolerance, warnings);
    if (failure)
        *err = *failure;
    result->comparison = pair->compared ? figures_of(pair, result->arena) : NULL;
    figures_list_frames(pair, result);
    if (failure || (suite->worker.strict && !warnings_refuse(warnings, ERROR_WARNING, err)))
        return RESULT_ERROR;
    struct buffer message = {0};
    pair_describe(pair, &message);
    if (!pair->match || pair_is_changed(pair))
        cause_explain(pair, (const char *[]){"expected", "actual"}, NULL, result, &message);
    result->message = arena_adopt(result->arena, buffer_take(&message));
    return !write_diff(pairing, test->file, err) ? RESULT_ERROR : pair->match ? RESULT_PASSED : RESULT_FAILED;
}

void pairing_run_test(const struct suite *suite, const struct test *test, struct test_result *result,
                      struct warnings *warnings, struct error *err)
{
    struct pair *pair = &suite->pairing->pair;
    struct side *expected = &pair->sides[SIDE_EXPECTED], *actual = &pair->sides[SIDE_ACTUAL];
    pair->compared = pair->match = false;
    pair->level = 0;
    pair->frame = pair->differing.count = 0;
    side_use(expected, pairing_path(suite->pairing, SIDE_EXPECTED, test->file, result->arena), pipes_read);
    side_use(actual, test->source, pipes_read);
    oom_note(OOM_COMPARING, expected->path);
    result->status = judge(suite, test, result, warnings, err);
    if (!suite->report)
        return;
    result->changed = result->status == RESULT_PASSED && pair_is_changed(pair);
    bool can_be_golden = actual->loaded && !actual->err.kind && !result->changed &&
                         strcasecmp(path_extension(expected->path), path_extension(actual->path)) == 0 &&
                         text_equal(path_name(test->file), path_name(expected->path));
    const struct encode_options notes = {.notes = {{NOTE_TEST, actual->path}}};
    bool ok = result->status == RESULT_PASSED && !result->changed
                  ? evidence_keep_thumbnail(suite->report, side_image(actual), &notes, result, err)
                  : evidence_keep(suite->report, pair, &notes, can_be_golden, result, err);
    result->status = ok ? result->status : RESULT_ERROR;
}
