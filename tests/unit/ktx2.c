/* Some of the fuzzer's seeds. basisu 1.16 encoded small drawings of our own; uastc-modes and astc-hdr are random
 * blocks, of each mode and partition, and of each HDR endpoint mode. */
#include <isa-l/crc.h>
#include <stdlib.h>

#include "base/text.h"
#include "image/decode.h"
#include "image/stack.h"
#include "unit.h"

/* Each is the CRC-32 of all of a file's images, as the Basis transcoder in three.js gives them; for ASTC, astcenc. */
static const struct {
    const char *name;
    uint32_t crc;
} seeds[] = {
    {"etc1s-alpha", 0x99d1dd57}, {"etc1s-cube", 0x3f41f976},  {"etc1s-grey", 0x9f591275},
    {"etc1s-video", 0x6e37a0b4}, {"uastc-modes", 0x2f9d4620}, {"uastc-zstd-layers", 0xb7c7db75},
    {"astc-hdr", 0xff7f881f},
};

static struct buffer read_seed(const char *name)
{
    struct arena arena = {0};
    struct buffer file = {0};
    struct error err;
    assert_true(file_read(text_format(&arena, "tests/fuzz/seeds/ktx2/%s.ktx2", name), MEBIBYTE, &file, &err));
    arena_finish(&arena);
    return file;
}

static bool sum_images(const struct buffer *file, uint32_t *crc, struct error *err)
{
    struct stack stack = stack_of(file);
    bool ok = stack.count || image_decode("", file->data, file->size, &(struct image){0}, err);
    for (int level = 0; ok && level < stack.levels; level++) {
        struct image *images = memory_zeroed((size_t)stack.count, sizeof *images);
        ok = stack_decode("", file, level, images, err);
        for (int i = 0; i < stack_count_at(&stack, level); i++) {
            *crc = ok ? crc32_gzip_refl(*crc, images[i].data, image_bytes(&images[i])) : 0;
            image_finish(&images[i]);
        }
        free(images);
    }
    return ok;
}

TEST(ktx2_texels_are_those_of_the_reference_decoders)
{
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        struct buffer file = read_seed(seeds[i].name);
        struct error err;
        uint32_t crc = 0;
        assert_true(sum_images(&file, &crc, &err));
        assert_int_equal(crc, seeds[i].crc);
        buffer_finish(&file);
    }
}

TEST(a_ktx2_file_that_is_cut_short_is_refused_with_its_place)
{
    struct buffer file = read_seed("etc1s-alpha");
    for (size_t size = 5; size < file.size; size++) {
        struct error err = {0};
        assert_false(sum_images(&(struct buffer){file.data, size}, &(uint32_t){0}, &err));
        assert_true(text_starts_with(err.message, "damaged KTX2 image: the file ends too soon, at byte "));
    }
    buffer_finish(&file);
}

TEST(a_changed_ktx2_file_decodes_or_is_refused)
{
    enum { HEADER = 48 }; /* whose sizes could make it slow */
    int refused = 0;
    for (int round = 0; round < 700; round++) {
        struct buffer file = read_seed(seeds[(size_t)round % COUNT_OF(seeds)].name);
        struct error err = {0};
        ((uint8_t *)file.data)[HEADER + unit_random((uint32_t)file.size - HEADER)] ^= (uint8_t)(1 << unit_random(8));
        bool ok = sum_images(&file, &(uint32_t){0}, &err);
        assert_int_equal(err.kind, ok ? ERROR_NONE : ERROR_INPUT);
        refused += !ok;
        buffer_finish(&file);
    }
    assert_in_range(refused, 50, 650);
}
