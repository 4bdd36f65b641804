/* The decoders of compressed blocks, held to the driver's. They are here since this program is linked with GL. */
#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "helpers.h"
#include "image/astc/astc.h"
#include "image/blocks/blocks.h"

/* Enough for each partition of each mode, with parts of blocks at two edges. */
enum { WIDTH = 510, HEIGHT = 253 };

#define LEVEL (1.0 / 255)

/* Only BPTC and ETC2 are specified to the bit. llvmpipe mixes the others with weights of 8 bits, and signed ones
 * have 7. */
static const struct format {
    enum block_format ours;
    GLenum drivers;
    double within;
    bool grey;
} formats[] = {
    {BLOCK_BC1_RGB, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, LEVEL},
    {BLOCK_BC1, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, LEVEL},
    {BLOCK_BC2, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, LEVEL},
    {BLOCK_BC3, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 2 * LEVEL},
    {BLOCK_BC4, GL_COMPRESSED_RED_RGTC1_EXT, 2 * LEVEL, true},
    {BLOCK_BC4_SIGNED, GL_COMPRESSED_SIGNED_RED_RGTC1_EXT, 5 * LEVEL, true},
    {BLOCK_BC5, GL_COMPRESSED_RED_GREEN_RGTC2_EXT, 2 * LEVEL},
    {BLOCK_BC5_SIGNED, GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT, 5 * LEVEL},
    {BLOCK_BC6H, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT},
    {BLOCK_BC6H_SIGNED, GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT},
    {BLOCK_BC7, GL_COMPRESSED_RGBA_BPTC_UNORM_EXT},
    {BLOCK_ETC2_RGB, GL_COMPRESSED_RGB8_ETC2},
    {BLOCK_ETC2_RGB_A1, GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2},
    {BLOCK_ETC2_RGBA, GL_COMPRESSED_RGBA8_ETC2_EAC},
    {BLOCK_EAC_R, GL_COMPRESSED_R11_EAC, LEVEL / 64, true},
    {BLOCK_EAC_R_SIGNED, GL_COMPRESSED_SIGNED_R11_EAC, LEVEL / 64, true},
    {BLOCK_EAC_RG, GL_COMPRESSED_RG11_EAC, LEVEL / 64},
    {BLOCK_EAC_RG_SIGNED, GL_COMPRESSED_SIGNED_RG11_EAC, LEVEL / 64},
};

static void attach(GLuint program, GLenum stage, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* A draw then copies the bound texture to a target of floats. */
static void prepare_copying(void)
{
    GLuint program = glCreateProgram(), framebuffer, target;
    attach(
        program, GL_VERTEX_SHADER,
        "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }");
    attach(program, GL_FRAGMENT_SHADER,
           "#version 300 es\nuniform highp sampler2D map; out highp vec4 texel;\n"
           "void main() { texel = texelFetch(map, ivec2(gl_FragCoord.xy), 0); }");
    glLinkProgram(program);
    glUseProgram(program);
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, WIDTH, HEIGHT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glViewport(0, 0, WIDTH, HEIGHT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

static uint8_t *random_blocks(enum block_format format, size_t size)
{
    uint8_t *blocks = memory_zeroed(size, 1);
    for (size_t i = 0; i < size; i++)
        blocks[i] = (uint8_t)unit_random(256);
    for (size_t i = 0; format == BLOCK_BC7 && i < size; i += 16) /* each mode as often as the others */
        blocks[i] = (uint8_t)((blocks[i] | 1) << unit_random(8));
    return blocks;
}

static void assert_driver_gives(const struct format *format, const uint8_t *blocks, size_t bytes,
                                const struct image *ours)
{
    struct image drivers = {0};
    struct error err;
    assert_true(image_allocate(&drivers, WIDTH, HEIGHT, IMAGE_FLOAT, &err));
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format->drivers, WIDTH, HEIGHT, 0, (GLsizei)bytes, blocks);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, drivers.floats);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        float got[4], wanted[4];
        image_get(ours, i % WIDTH, i / WIDTH, got);
        image_get(&drivers, i % WIDTH, i / WIDTH, wanted);
        for (int c = 0; c < 4; c++) {
            float value = wanted[format->grey && c < 3 ? 0 : c];
            if (got[c] != value && !(fabsf(got[c] - value) <= format->within + 1e-6))
                fail_msg("format %#x, texel %d, channel %d: %g is not %g", format->drivers, i, c, got[c], value);
        }
    }
    image_finish(&drivers);
}

static void assert_agree(const struct format *format)
{
    struct size size = {WIDTH, HEIGHT};
    struct image ours = {0};
    struct error err;
    size_t bytes = blocks_size(format->ours, size);
    uint8_t *blocks = random_blocks(format->ours, bytes);
    assert_true(blocks_decode(format->ours, blocks, size, &ours, &err));
    assert_driver_gives(format, blocks, bytes, &ours);
    free(blocks);
    image_finish(&ours);
}

TEST(random_blocks_decode_as_the_driver_decodes_them)
{
    begin_own_context();
    prepare_copying();
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_agree(&formats[i]);
    end_own_context();
}

/* Most random blocks are illegal, so each is drawn until it is not, but for a few. */
static uint8_t *random_astc_blocks(const struct astc_format *format, size_t size)
{
    uint8_t *blocks = memory_zeroed(size, 1), first[4];
    for (uint8_t *block = blocks; block < blocks + size; block += 16) {
        do {
            for (int i = 0; i < 16; i++)
                block[i] = (uint8_t)unit_random(256);
            astc_decode(format, block, &(struct image){1, 1, .pixels = first});
        } while (first[0] == 255 && first[1] == 0 && first[2] == 255 && unit_random(100));
    }
    return blocks;
}

TEST(random_astc_blocks_decode_as_the_driver_decodes_them)
{
    static const struct {
        struct astc_format ours;
        GLenum drivers;
    } footprints[] = {{{{4, 4}}, GL_COMPRESSED_RGBA_ASTC_4x4_KHR},
                      {{{6, 5}}, GL_COMPRESSED_RGBA_ASTC_6x5_KHR},
                      {{{8, 6}}, GL_COMPRESSED_RGBA_ASTC_8x6_KHR},
                      {{{12, 12}}, GL_COMPRESSED_RGBA_ASTC_12x12_KHR}};
    struct image ours = {0};
    struct error err;
    begin_own_context();
    prepare_copying();
    assert_true(image_resize(&ours, WIDTH, HEIGHT, &err));
    for (size_t i = 0; i < COUNT_OF(footprints); i++) {
        size_t bytes = astc_size(&footprints[i].ours, (struct size){WIDTH, HEIGHT});
        uint8_t *blocks = random_astc_blocks(&footprints[i].ours, bytes);
        astc_decode(&footprints[i].ours, blocks, &ours);
        assert_driver_gives(&(struct format){.drivers = footprints[i].drivers, LEVEL}, blocks, bytes, &ours);
        free(blocks);
    }
    image_finish(&ours);
    end_own_context();
}
