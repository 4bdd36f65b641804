#include "app/suite/judge/evidence.h"

#include <stdlib.h>

#include "app/suite/judge/regions.h"
#include "app/suite/report/images.h"
#include "compare/diff.h"
#include "compare/levels.h"
#include "image/colour.h"
#include "image/encode.h"

/* Only the actual picture may become a golden, so only it says how it was drawn. */
static bool encode(const struct image *image, const struct encode_options *notes, enum report_image kind,
                   const char *name, struct buffer *out, struct error *err)
{
    struct encode_options options = kind == REPORT_ACTUAL ? *notes : (struct encode_options){0};
    note_set(&options, NOTE_TEST, note_get(notes, NOTE_TEST));
    note_set(&options, NOTE_PLACE, name);
    options.compression = COMPRESSION_FAST;
    struct image shown = image->data && image->format == IMAGE_FLOAT ? levels_to_show(image) : (struct image){0};
    bool ok = !image->data || image_encode(shown.data ? &shown : image, &options, out, err);
    image_finish(&shown);
    return ok;
}

/* `source` is optional. */
static bool save(const char *report, const struct image shown[3], const struct buffer *source,
                 const struct encode_options *notes, struct test_result *result, struct error *err)
{
    struct image images[REPORT_DIFF + 1] = {[REPORT_EXPECTED] = shown[0], shown[1], shown[2]};
    struct buffer files[REPORT_IMAGE_KINDS] = {[REPORT_SOURCE] = source ? *source : (struct buffer){0}};
    bool ok = !images[REPORT_ACTUAL].data || diff_combine(shown, &images[REPORT_COMBINED], err);
    for (enum report_image kind = 0; ok && kind <= REPORT_DIFF; kind++)
        ok = encode(&images[kind], notes, kind, report_image_name(result->arena, result, kind), &files[kind], err);
    ok = ok && report_save_images(report, result, files, err);
    for (enum report_image kind = 0; kind <= REPORT_DIFF; kind++)
        buffer_finish(&files[kind]);
    image_finish(&images[REPORT_COMBINED]);
    return ok;
}

bool evidence_keep(const char *report, const struct pair *pair, const struct encode_options *notes, bool source,
                   struct test_result *result, struct error *err)
{
    const struct side *sides = pair->sides;
    struct image images[3] = {*side_image(&sides[SIDE_EXPECTED]), *side_image(&sides[SIDE_ACTUAL])};
    if (source && sides[SIDE_EXPECTED].loaded)
        result->golden_checksum = report_checksum(result->arena, &sides[SIDE_EXPECTED].file);
    if (source)
        result->location = report_location(result->arena, sides[SIDE_ACTUAL].path);
    result->floats = images[SIDE_EXPECTED].format == IMAGE_FLOAT || images[SIDE_ACTUAL].format == IMAGE_FLOAT;
    if (pair->compared)
        regions_find(&pair->comparison, result);
    bool ok = (!pair->compared || diff_draw(&images[SIDE_EXPECTED], &pair->comparison, &images[EVIDENCE_DIFF], err)) &&
              save(report, images, source ? &sides[SIDE_ACTUAL].file : NULL, notes, result, err);
    image_finish(&images[EVIDENCE_DIFF]);
    return ok;
}

bool evidence_keep_drawn(const char *report, const struct evidence *evidence, const struct encode_options *notes,
                         struct test_result *result, struct error *err)
{
    const struct image *diff = &evidence->images[EVIDENCE_DIFF];
    if (evidence->marks)
        regions_find(&(struct comparison){.sizes = {{diff->width, diff->height}}, .marks = evidence->marks}, result);
    const struct encode_options only_test = {.notes = {{NOTE_TEST, note_get(notes, NOTE_TEST)}}};
    return save(report, evidence->images, NULL, &only_test, result, err);
}

void evidence_finish(struct evidence *evidence)
{
    for (size_t i = 0; i < COUNT_OF(evidence->images); i++)
        image_finish(&evidence->images[i]);
    free(evidence->marks);
    evidence->marks = NULL;
}

/* A pixel's colour over a grey, in levels. */
static void add_sample(const struct image *image, int x, int y, unsigned behind, unsigned sums[3])
{
    uint8_t converted[4] = {0};
    if (image->format != IMAGE_8_BIT) {
        float rgba[4];
        image_get(image, x, y, rgba);
        for (int c = 0; image->format == IMAGE_FLOAT && c < 3; c++)
            rgba[c] = colour_from_linear(rgba[c]);
        image_set(&(struct image){1, 1, .pixels = converted}, 0, 0, rgba);
    }
    const uint8_t *pixel = image->format == IMAGE_8_BIT ? image_at(image, x, y) : converted;
    for (int c = 0; c < 3; c++)
        sums[c] += ((unsigned)pixel[c] * pixel[3] + behind * (255U - pixel[3])) / 255;
}

/* A few samples for each pixel, so the cost does not grow with the image. */
static void shrink(const struct image *image, struct image *out)
{
    enum { SAMPLES = 2, SQUARE = 8 };
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++) {
            unsigned sums[3] = {0};
            for (int i = 0; i < SAMPLES * SAMPLES; i++)
                add_sample(image, (x * SAMPLES + i % SAMPLES) * image->width / (out->width * SAMPLES),
                           (y * SAMPLES + i / SAMPLES) * image->height / (out->height * SAMPLES),
                           (x / SQUARE + y / SQUARE) % 2 ? 200 : 240, sums);
            uint8_t *pixel = image_at(out, x, y);
            for (int c = 0; c < 4; c++)
                pixel[c] = c < 3 ? (uint8_t)(sums[c] / (SAMPLES * SAMPLES)) : UINT8_MAX;
        }
    }
}

bool evidence_keep_thumbnail(const char *report, const struct image *image, const struct encode_options *notes,
                             struct test_result *result, struct error *err)
{
    enum { SIDE = 192, QUALITY = 70 };
    if (!image->data)
        return true;
    int longest = image->width > image->height ? image->width : image->height, side = longest < SIDE ? longest : SIDE;
    struct image small = {0};
    struct buffer files[REPORT_IMAGE_KINDS] = {0};
    struct encode_options options = {.codec = &codec_jpeg, .quality = QUALITY};
    note_set(&options, NOTE_TEST, note_get(notes, NOTE_TEST));
    note_set(&options, NOTE_PLACE, report_image_name(result->arena, result, REPORT_THUMBNAIL));
    bool ok = image_resize(&small, (image->width * side + longest - 1) / longest,
                           (image->height * side + longest - 1) / longest, err);
    if (ok)
        shrink(image, &small);
    small.opaque = true;
    ok = ok && image_encode(&small, &options, &files[REPORT_THUMBNAIL], err) &&
         report_save_images(report, result, files, err);
    buffer_finish(&files[REPORT_THUMBNAIL]);
    image_finish(&small);
    return ok;
}
