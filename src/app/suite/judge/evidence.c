#include "app/suite/judge/evidence.h"

#include <stdlib.h>

#include "app/suite/judge/frames.h"
#include "app/suite/judge/regions.h"
#include "app/suite/judge/thumbnail.h"
#include "app/suite/report/images.h"
#include "compare/diff.h"
#include "compare/range.h"
#include "image/encode.h"

/* One test's files, on their way into the report. */
struct keeper {
    const char *report;
    const struct encode_options *notes;
    struct test_result *result;
    struct error *err;
    struct buffer files[REPORT_IMAGE_KINDS], frames;
};

/* Only the actual picture may become a golden, so only it says how it was drawn. */
static bool encode(struct keeper *keeper, enum report_image kind, const struct image *image)
{
    struct encode_options options = kind == REPORT_ACTUAL ? *keeper->notes : (struct encode_options){0};
    note_set(&options, NOTE_TEST, note_get(keeper->notes, NOTE_TEST));
    note_set(&options, NOTE_PLACE, report_image_name(keeper->result->arena, keeper->result, kind));
    options.compression = COMPRESSION_FAST;
    return !image->data || (kind == REPORT_THUMBNAIL ? thumbnail_encode : image_encode)(
                               image, &options, &keeper->files[kind], keeper->err);
}

static bool encode_combined(struct keeper *keeper, const struct image shown[3], bool marks_probes)
{
    const struct test_result *result = keeper->result;
    struct image combined = {0};
    bool ok = diff_combine(shown, result->failed_probe_areas.items, marks_probes ? result->failed_probe_areas.count : 0,
                           &combined, keeper->err) &&
              encode(keeper, REPORT_COMBINED, &combined);
    image_finish(&combined);
    return ok;
}

/* `shown` are of 8 bits. */
static bool encode_all(struct keeper *keeper, const struct image shown[3], bool marks_probes)
{
    const struct image *actual = &shown[SIDE_ACTUAL];
    bool is_new_golden = keeper->result->status == RESULT_UPDATED && !shown[SIDE_EXPECTED].data;
    return (!actual->data || is_new_golden || encode_combined(keeper, shown, marks_probes)) &&
           encode(keeper, REPORT_EXPECTED, &shown[SIDE_EXPECTED]) && encode(keeper, REPORT_ACTUAL, actual) &&
           encode(keeper, REPORT_DIFF, &shown[EVIDENCE_DIFF]) &&
           encode(keeper, REPORT_THUMBNAIL, actual->data ? actual : &shown[SIDE_EXPECTED]);
}

/* Saves the files if all went well, and frees them either way. The source is only lent. */
static bool finish(struct keeper *keeper, bool ok)
{
    ok = ok && report_save_images_with(keeper->report, keeper->result, keeper->files, &keeper->frames, keeper->err);
    for (enum report_image kind = 0; kind < REPORT_SOURCE; kind++)
        buffer_finish(&keeper->files[kind]);
    buffer_finish(&keeper->frames);
    return ok;
}

/* A drawn picture is stored as it is, for `accept`, so its golden is shown on that scale too. */
static bool encode_in_range(struct keeper *keeper, const struct pair *pair, const struct image images[3])
{
    bool drawn = pair->sides[SIDE_ACTUAL].drawn || pair->sides[SIDE_ACTUAL].lent;
    struct range range = range_fit(images, pair_is_of_ids(pair));
    if (drawn) {
        range.low = 0;
        range.high = 1;
    }
    struct image made[2] = {range_show(&images[0], &range), drawn ? (struct image){0} : range_show(&images[1], &range)};
    bool ok = encode_all(keeper, (struct image[]){made[0], drawn ? images[1] : made[1], images[EVIDENCE_DIFF]}, true);
    image_finish(&made[0]);
    image_finish(&made[1]);
    return ok;
}

/* What `accept` checks. The expected picture stands for a golden only if it holds all of it. */
static void identify(const struct pair *pair, bool source, bool is_partial, struct test_result *result)
{
    const struct side *expected = &pair->sides[SIDE_EXPECTED], *actual = &pair->sides[SIDE_ACTUAL];
    if ((source || actual->lent || (actual->drawn && is_partial)) && expected->loaded)
        result->golden_checksum = report_checksum(result->arena, &expected->file);
    if (actual->drawn) {
        result->digest = report_digest_of_pixels(result->arena, actual->drawn);
    } else if (actual->lent) {
        result->digest = report_digest_of_frames(result->arena, actual->path, &actual->file, &(struct error){0});
    } else if (source) {
        result->location = report_location(result->arena, actual->path);
        result->digest = report_digest_of_file(result->arena, &actual->file);
    }
}

bool evidence_keep(const char *report, const struct pair *pair, const struct encode_options *notes, bool source,
                   struct test_result *result, struct error *err)
{
    struct keeper keeper = {report, notes, result, err};
    struct image images[3] = {*side_image(&pair->sides[SIDE_EXPECTED]), *side_image(&pair->sides[SIDE_ACTUAL])};
    bool needs_frames = frames_are_needed(pair);
    identify(pair, source, needs_frames, result);
    if (source)
        keeper.files[REPORT_SOURCE] = pair->sides[SIDE_ACTUAL].file;
    result->floats = images[SIDE_EXPECTED].format == IMAGE_FLOAT || images[SIDE_ACTUAL].format == IMAGE_FLOAT;
    if (pair->compared)
        regions_find(&pair->comparison, images, result);
    bool ok = (!pair->compared || diff_draw(&images[SIDE_EXPECTED], &pair->comparison, &images[EVIDENCE_DIFF], err)) &&
              (range_applies(images) ? encode_in_range(&keeper, pair, images) : encode_all(&keeper, images, true));
    image_finish(&images[EVIDENCE_DIFF]);
    return finish(&keeper, ok && (!needs_frames || frames_encode(pair, &keeper.frames, err)));
}

bool evidence_keep_probed(const char *report, const struct pair *pair, const struct encode_options *notes,
                          struct test_result *result, struct error *err)
{
    struct keeper keeper = {report, notes, result, err};
    const struct image images[3] = {[SIDE_ACTUAL] = *side_image(&pair->sides[SIDE_ACTUAL])};
    return finish(&keeper, encode_combined(&keeper, images, true) &&
                               encode(&keeper, REPORT_THUMBNAIL, &images[SIDE_ACTUAL]) &&
                               frames_encode(pair, &keeper.frames, err));
}

bool evidence_keep_drawn(const char *report, const struct evidence *evidence, const struct encode_options *notes,
                         struct test_result *result, struct error *err)
{
    const struct image *diff = &evidence->images[EVIDENCE_DIFF];
    if (evidence->marks)
        regions_find(&(struct comparison){.sizes = {{diff->width, diff->height}}, .marks = evidence->marks},
                     evidence->images, result);
    const struct encode_options only_test = {.notes = {{NOTE_TEST, note_get(notes, NOTE_TEST)}}};
    struct keeper keeper = {report, &only_test, result, err};
    return finish(&keeper, encode_all(&keeper, evidence->images, false));
}

void evidence_finish(struct evidence *evidence)
{
    for (size_t i = 0; i < COUNT_OF(evidence->images); i++)
        image_finish(&evidence->images[i]);
    free(evidence->marks);
    evidence->marks = NULL;
}

bool evidence_keep_thumbnail(const char *report, const struct image *image, const struct encode_options *notes,
                             struct test_result *result, struct error *err)
{
    struct keeper keeper = {report, notes, result, err};
    return !image->data || finish(&keeper, encode(&keeper, REPORT_THUMBNAIL, image));
}
