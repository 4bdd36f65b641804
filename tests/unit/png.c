#include <isa-l/igzip_lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "image/cubemap.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/png/chunk.h"
#include "image/png/deflate.h"
#include "image/png/filter.h"
#include "image/png/read.h"
#include "image/png/write.h"
#include "unit.h"

static struct image random_image(int width, int height, bool opaque)
{
    struct image image = {0};
    struct error err;
    assert_true(image_resize(&image, width, height, &err));
    image.opaque = opaque;
    for (size_t i = 0; i < image_area(&image) * 4; i++)
        image.pixels[i] = opaque && i % 4 == 3 ? 255 : (uint8_t)(unit_random(2) ? unit_random(256) : i / 9);
    return image;
}

static void assert_round_trip(int width, int height, bool opaque, enum compression compression, int threads)
{
    struct image image = random_image(width, height, opaque), back = {0};
    struct buffer png = {0};
    size_t size = image_area(&image) * 4;
    image_encode(&image, &(struct encode_options){compression, .threads = threads}, &png, &(struct error){0});
    assert_true(chunk_file_is_whole(&png));
    assert_true(fast_png_decode(&png, &back, NULL));
    assert_int_equal(back.opaque, opaque);
    assert_memory_equal(back.pixels, image.pixels, size);

    png_image library = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&library, png.data, png.size));
    library.format = PNG_FORMAT_RGBA;
    memset(back.pixels, 0, size);
    assert_true(png_image_finish_read(&library, NULL, back.pixels, 0, NULL));
    assert_memory_equal(back.pixels, image.pixels, size);
    image_finish(&image);
    image_finish(&back);
    buffer_finish(&png);
}

TEST(png_round_trips_at_every_width)
{
    for (int width = 1; width <= 70; width++)
        for (int kind = 0; kind < 6; kind++)
            assert_round_trip(width, 1 + (int)unit_random(9), kind % 2,
                              kind / 2 == 1 ? COMPRESSION_SMALL : COMPRESSION_FAST, kind / 4);
}

TEST(png_round_trips_across_batches_and_chunks)
{
    assert_round_trip(701, 503, false, COMPRESSION_FAST, 0);
    assert_round_trip(701, 503, true, COMPRESSION_FAST, 3);
    assert_round_trip(701, 303, true, COMPRESSION_SMALL, 3);
    assert_round_trip(IMAGE_MAX_SIDE, 3, false, COMPRESSION_FAST, 0);
}

static struct buffer encode_in_strips(const struct image *image, struct encode_options options, int rows)
{
    struct buffer png = {0};
    struct encoder *encoder = encoder_create(image, &options, &png);
    for (int y = 0; y < image->height; y += rows) {
        struct image strip = *image;
        strip.data = image_at(image, 0, y);
        strip.height = image->height - y < rows ? image->height - y : rows;
        encoder_add(encoder, &strip);
    }
    encoder_destroy(encoder);
    return png;
}

/* The rows as they are deflated. ISA-L checks the stream's header and its checksum. */
static struct buffer inflate_rows(const struct buffer *png, size_t most)
{
    struct buffer stream = {0}, rows = {0};
    for (struct chunk chunk = {0}; chunk_next(png, &chunk);)
        buffer_append(&stream, chunk.data, strcmp(chunk.type, "IDAT") == 0 ? chunk.size : 0);
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = (uint8_t *)stream.data;
    state.avail_in = (uint32_t)stream.size;
    state.next_out = (uint8_t *)buffer_extend(&rows, most);
    state.avail_out = (uint32_t)most;
    assert_int_equal(isal_inflate(&state), ISAL_DECOMP_OK);
    assert_int_equal(state.block_state, ISAL_BLOCK_FINISH);
    assert_int_equal(state.avail_in, 0);
    buffer_truncate(&rows, state.total_out);
    buffer_finish(&stream);
    return rows;
}

static void assert_same_and_finish(struct buffer a, struct buffer b)
{
    assert_int_equal(a.size, b.size);
    assert_true(memcmp(a.data, b.data, a.size) == 0);
    buffer_finish(&a);
    buffer_finish(&b);
}

/* The text from its third byte comes again, which ISA-L would find only from addresses with one hash in 8192. */
TEST(deflated_bytes_do_not_depend_on_the_address_of_the_stream)
{
    enum { ADDRESSES = 16384, SPACING = 1 << 16 };
    uint8_t text[] = "a stream of rows, 0123456789: stream of rows, and enough after it to stay in the main loop";
    size_t size = (size_t)ADDRESSES * SPACING + sizeof(struct isal_zstream);
    char *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(area != MAP_FAILED);
    struct buffer outputs[2] = {0};
    for (size_t i = 0; i < ADDRESSES; i++) {
        struct isal_zstream *stream = (struct isal_zstream *)(area + i * SPACING);
        struct buffer *out = &outputs[i > 0];
        struct arena arena = {0};
        buffer_truncate(out, 0);
        deflate_begin(stream, true, &arena);
        deflate_append(stream, text, sizeof text, DEFLATE_FINISH, out);
        arena_finish(&arena);
        assert_int_equal(madvise(stream, sizeof *stream, MADV_DONTNEED), 0);
        assert_int_equal(out->size, outputs[0].size);
        assert_memory_equal(out->data, outputs[0].data, out->size);
    }
    munmap(area, size);
    assert_same_and_finish(outputs[0], outputs[1]);
}

TEST(bands_hold_the_rows_of_one_stream_in_the_same_bytes_on_any_number_of_threads)
{
    enum { NOISE = -1 };
    const struct {
        int width, height, strip;
        enum image_format format;
        enum layout layout;
        int fill; /* ISA-L has cases of its own for what does not shrink, and for runs of 0 */
    } cases[] = {
        {1, 1, 1, IMAGE_8_BIT, LAYOUT_GREY, NOISE},
        {701, 303, 303, IMAGE_8_BIT, LAYOUT_RGBA, NOISE},
        {701, 303, 100, IMAGE_8_BIT, LAYOUT_RGB, NOISE},
        {701, 303, 150, IMAGE_16_BIT, LAYOUT_GREY, NOISE},
        {701, 303, 303, IMAGE_8_BIT, LAYOUT_RGBA, 0},
        {701, 303, 71, IMAGE_16_BIT, LAYOUT_RGB, 255},
        {IMAGE_MAX_SIDE, 3, 2, IMAGE_16_BIT, LAYOUT_RGBA, NOISE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct image image = {0};
        assert_true(image_allocate(&image, cases[i].width, cases[i].height, cases[i].format, &(struct error){0}));
        size_t size = image_bytes(&image), most = size + (size_t)image.height;
        for (size_t b = 0; b < size; b++)
            image.pixels[b] =
                (uint8_t)(cases[i].fill == NOISE ? (int)unit_random(b < size / 2 ? 256 : 3) : cases[i].fill);
        struct buffer files[3];
        for (int n = 0; n < 3; n++)
            files[n] = encode_in_strips(&image, (struct encode_options){.layout = cases[i].layout, .threads = n * n},
                                        cases[i].strip);
        assert_true(chunk_file_is_whole(&files[1]));
        assert_same_and_finish(inflate_rows(&files[0], most), inflate_rows(&files[1], most));
        assert_same_and_finish(files[1], files[2]);
        buffer_finish(&files[0]);
        image_finish(&image);
    }
}

static int paeth_as_specified(int left, int up, int corner)
{
    int guess = left + up - corner, to_left = abs(guess - left), to_up = abs(guess - up),
        to_corner = abs(guess - corner);
    return to_left <= to_up && to_left <= to_corner ? left : to_up <= to_corner ? up : corner;
}

TEST(both_paeth_forms_agree_with_the_specification_everywhere)
{
    size_t wrong = 0;
    for (int left = 0; left < 256; left++) {
        for (int corner = 0; corner < 256; corner++) {
            for (int up = 0; up < 256; up += 4) {
                uint8_t row[12] = {0}, above[12] = {0}, filtered[10] = {PNG_FILTER_VALUE_PAETH}, back[8];
                for (int c = 0; c < 4; c++) {
                    row[4 + c] = (uint8_t)left;
                    above[4 + c] = (uint8_t)corner;
                    above[8 + c] = (uint8_t)(up + c);
                }
                filter_paeth(filtered + 1, row + 4, above + 4, 8, 4);
                filter_undo(back, above + 4, filtered, 2, 4);
                for (int c = 0; c < 4; c++)
                    wrong += (uint8_t)-filtered[5 + c] != paeth_as_specified(left, up + c, corner) || back[4 + c] != 0;
            }
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(a_cut_or_changed_png_is_refused)
{
    struct image image = random_image(20, 20, true), back = {0};
    struct buffer png = {0};
    struct error err;
    image_encode(&image, &(struct encode_options){COMPRESSION_FAST}, &png, &err);
    for (size_t size = 0; size < png.size - 40; size += 37)
        assert_false(image_decode("a.png", png.data, size, &back, &err));
    png.data[png.size / 2] ^= 1;
    assert_false(image_decode("a.png", png.data, png.size, &back, &err));
    assert_non_null(strstr(err.message, "damaged PNG"));
    image_finish(&image);
    buffer_finish(&png);
}

TEST(notes_come_back_in_any_script)
{
    struct image image = random_image(1, 1, true);
    struct buffer png = {0};
    struct arena arena = {0};
    image_encode(&image, &(struct encode_options){COMPRESSION_SMALL, {{"a", "plain"}, {"b", "größe 球"}}}, &png,
                 &(struct error){0});
    assert_string_equal(chunk_find_note(&arena, &png, "a"), "plain");
    assert_string_equal(chunk_find_note(&arena, &png, "b"), "größe 球");
    assert_null(chunk_find_note(&arena, &png, "c"));
    arena_finish(&arena);
    image_finish(&image);
    buffer_finish(&png);
}

TEST(a_panorama_has_its_centre_towards_minus_z)
{
    struct image image = random_image(64, 32, true), faces[CUBE_FACES];
    struct arena arena = {0};
    for (int x = 0; x < 64; x++)
        image_fill(&image, (struct rect){x, 0, 1, 32}, (uint8_t[]){(uint8_t)((x + 8) / 16 % 4), 0, 0, 255});
    image_fill(&image, (struct rect){0, 0, 64, 4}, (uint8_t[]){9, 0, 0, 255});
    cubemap_from_image(&image, faces, &arena);
    const int expected[][2] = {
        {4, 0}, {1, 1}, {5, 2}, {0, 3}, {2, 9}}; /* +Z, -X, -Z and +X from left to right; then +Y */
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(*image_at(&faces[expected[i][0]], 8, 8), expected[i][1]);
    arena_finish(&arena);
    image_finish(&image);
}
