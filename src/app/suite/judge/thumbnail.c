#include "app/suite/judge/thumbnail.h"

#include "compare/range.h"
#include "image/encode.h"

enum { SIDE = 192, SAMPLES = 2, QUALITY = 70 };

/* A few samples for each pixel, over a chequerboard, so the cost does not grow with the image. */
static void shrink(const struct image *image, struct image *out)
{
    enum { SQUARE = 8 };
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++) {
            unsigned sums[3] = {0}, behind = (x / SQUARE + y / SQUARE) % 2 ? 200 : 240;
            for (int i = 0; i < SAMPLES * SAMPLES; i++) {
                const uint8_t *sample =
                    image_at(image, (x * SAMPLES + i % SAMPLES) * image->width / (out->width * SAMPLES),
                             (y * SAMPLES + i / SAMPLES) * image->height / (out->height * SAMPLES));
                for (int c = 0; c < 3; c++)
                    sums[c] += ((unsigned)sample[c] * sample[3] + behind * (255U - sample[3])) / 255;
            }
            uint8_t *pixel = image_at(out, x, y);
            for (int c = 0; c < 4; c++)
                pixel[c] = c < 3 ? (uint8_t)(sums[c] / (SAMPLES * SAMPLES)) : UINT8_MAX;
        }
    }
}

bool thumbnail_encode(const struct image *image, const struct encode_options *notes, struct buffer *out,
                      struct error *err)
{
    int longest = image->width > image->height ? image->width : image->height, side = longest < SIDE ? longest : SIDE;
    struct image small = {0}, sampled = {0};
    struct encode_options options = *notes;
    options.codec = &codec_jpeg;
    options.quality = QUALITY;
    bool ok =
        image_resize(&small, (image->width * side + longest - 1) / longest,
                     (image->height * side + longest - 1) / longest, err) &&
        (image->format == IMAGE_8_BIT || image_subsample(image, 1 + longest / (2 * SIDE * SAMPLES), &sampled, err));
    struct image shown = range_show_alone(&sampled);
    if (ok)
        shrink(shown.data ? &shown : image, &small);
    small.opaque = true;
    ok = ok && image_encode(&small, &options, out, err);
    image_finish(&shown);
    image_finish(&sampled);
    image_finish(&small);
    return ok;
}
