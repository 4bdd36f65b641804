#include <math.h>
#include <string.h>

#include "compare/compare.h"
#include "image/decode.h"
#include "image/encode.h"
#include "unit.h"

static const struct codec *const written[] = {&codec_png, &codec_jpeg, &codec_webp, &codec_exr, &codec_npy};

static struct image noise(int width, int height, enum image_format format)
{
    struct image image = {0};
    assert_true(image_allocate(&image, width, height, format, &(struct error){0}));
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            float rgba[4];
            for (int c = 0; c < 3; c++)
                rgba[c] = (float)unit_random(1 << 20) / (1 << 20) * (format == IMAGE_FLOAT ? -300.0F : 1);
            rgba[3] = 1.0F / (float)(1 << unit_random(4)); /* EXR multiplies by it, and these lose no bit */
            image_set(&image, x, y, rgba);
        }
    }
    return image;
}

static void assert_round_trip(enum image_format format, struct encode_options options)
{
    struct image image = noise(1 + (int)unit_random(70), 1 + (int)unit_random(40), format), back = {0};
    struct buffer file = {0};
    struct error err;
    assert_true(image_encode(&image, &options, &file, &err));
    assert_true(image_decode("a", file.data, file.size, &back, &err));
    assert_int_equal(back.format, format);
    assert_int_equal(image_bytes(&back), image_bytes(&image));
    size_t step = image_pixel_size(&image);
    for (size_t i = 0; i < image_area(&image); i++)
        assert_memory_equal(back.pixels + i * step, image.pixels + i * step, step / 4 * options.layout);
    assert_true(back.opaque || options.layout == LAYOUT_RGBA);
    image_finish(&image);
    image_finish(&back);
    buffer_finish(&file);
}

TEST(lossless_kinds_keep_every_bit_in_every_layout)
{
    static const enum layout layouts[] = {LAYOUT_GREY, LAYOUT_RGB, LAYOUT_RGBA};
    static const struct {
        const struct codec *codec;
        enum image_format format;
    } kinds[] = {{&codec_png, IMAGE_8_BIT}, {&codec_png, IMAGE_16_BIT}, {&codec_webp, IMAGE_8_BIT},
                 {&codec_exr, IMAGE_FLOAT}, {&codec_npy, IMAGE_8_BIT},  {&codec_npy, IMAGE_16_BIT},
                 {&codec_npy, IMAGE_FLOAT}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (size_t j = 0; j < 2 * COUNT_OF(layouts); j++)
            assert_round_trip(kinds[i].format,
                              (struct encode_options){j % 2 ? COMPRESSION_SMALL : COMPRESSION_FAST,
                                                      .codec = kinds[i].codec, .layout = layouts[j / 2],
                                                      .quality = QUALITY_BEST});
}

TEST(every_kind_keeps_the_note_for_resuming_and_is_refused_when_cut)
{
    struct image image = noise(33, 35, IMAGE_8_BIT), back = {0};
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        struct buffer file = {0};
        struct arena arena = {0};
        struct error err;
        struct encode_options options = {.notes = {{NOTE_SCENE, "größe"}, {NOTE_INPUTS, "0123 a"}}, written[i]};
        assert_true(image_encode(&image, &options, &file, &err));
        assert_int_equal(codec_npy_is_own(&file), written[i] == &codec_npy);
        if (written[i] != &codec_npy) {
            assert_string_equal(image_find_note(&arena, &file, NOTE_INPUTS), "0123 a");
            assert_string_equal(image_find_note(&arena, &file, NOTE_SCENE), "größe");
        }
        assert_null(image_find_note(&arena, &file, NOTE_VIEW));
        assert_true(image_file_is_whole(&file));
        for (size_t size = 0; size < file.size - 100; size += 1 + size / 8) {
            struct buffer cut = {arena_copy(&arena, file.data, size + 1, 1), size, size};
            image_find_note(&arena, &cut, NOTE_INPUTS);
            assert_false(image_file_is_whole(&cut));
            assert_false(image_decode("a", cut.data, size, &back, &err));
        }
        arena_finish(&arena);
        buffer_finish(&file);
    }
    image_finish(&image);
}

/* Two flat images of floats, of which the second has another value in one pixel, or in all. */
static bool floats_match(float expected, float actual, bool everywhere, enum tolerance_mode mode)
{
    enum { SIDE = 16 };
    float values[2][SIDE * SIDE * 4];
    struct image images[2];
    for (size_t i = 0; i < 2; i++) {
        images[i] = (struct image){SIDE, SIDE, true, IMAGE_FLOAT, .floats = values[i]};
        image_fill(&images[i], (struct rect){0, 0, SIDE, SIDE}, (float[]){expected, expected, expected, 1});
    }
    int side = everywhere ? SIDE : 1;
    image_fill(&images[1], (struct rect){0, 0, side, side}, (float[]){actual, actual, actual, 1});
    struct comparison comparison;
    compare_images(&images[0], &images[1], &(struct tolerance){mode, .leniency = 1}, &comparison);
    comparison_finish(&comparison);
    return comparison.match;
}

TEST(floats_are_judged_at_any_size_and_nan_matches_only_nan)
{
    static const float values[] = {1e-3F, 0.5F, 1, 40, 1e6F, -0.5F, -40};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        float value = values[i];
        assert_false(floats_match(value, nextafterf(value, 0), false, TOLERANCE_EXACT));
        assert_true(floats_match(value, nextafterf(value, 0), true, TOLERANCE_DRIFT));
        assert_false(floats_match(value, value * 1.2F + 0.01F, true, TOLERANCE_DRIFT));
        assert_false(floats_match(value, NAN, false, TOLERANCE_DRIFT));
        assert_false(floats_match(INFINITY, value, false, TOLERANCE_DRIFT));
    }
    assert_true(floats_match(NAN, -NAN, true, TOLERANCE_EXACT));
    assert_true(floats_match(0, -0.0F, true, TOLERANCE_EXACT));
    assert_false(floats_match(INFINITY, -INFINITY, false, TOLERANCE_EXACT));
}
