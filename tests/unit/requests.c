/* The renderer's promises: no call needs another before it, it borrows nothing, and it does each piece of work once. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drawing.h"
#include "image/encode.h"
#include "image/png/chunk.h"
#include "unit.h"

struct fixture {
    char folder[32];
    struct strings files;
    struct renderer *renderer;
    struct scene scene;
    struct frame frame;
    struct warnings warnings;
    struct error error;
    struct arena arena;
};

/* With two threads, the largest map is decoded in the background. */
static struct renderer *create_renderer(void)
{
    return renderer_create(&(struct render_options){.choice = {.device = GPU_DEVICE_SOFTWARE, .threads = 2}});
}

static void begin(struct fixture *fixture)
{
    *fixture = (struct fixture){.folder = "/tmp/glshot-requests-XXXXXX", .renderer = create_renderer()};
    assert_non_null(mkdtemp(fixture->folder));
}

static void end(struct fixture *fixture)
{
    renderer_destroy(fixture->renderer);
    scene_finish(&fixture->scene);
    for (size_t i = 0; i < fixture->files.count; i++)
        unlink(fixture->files.items[i]);
    assert_int_equal(rmdir(fixture->folder), 0);
    strings_finish(&fixture->files);
    frame_finish(&fixture->frame);
    warnings_finish(&fixture->warnings);
    arena_finish(&fixture->arena);
}

static const char *put(struct fixture *fixture, const char *name, const char *text)
{
    const char *path = write_file(&fixture->arena, fixture->folder, name, text);
    strings_add(&fixture->files, path);
    return path;
}

/* In place of the last, and so at its address. */
static struct request load(struct fixture *fixture, const char *path)
{
    scene_finish(&fixture->scene);
    fixture->scene.assets.lazy = true;
    if (!scene_load(&fixture->scene, path, &fixture->error))
        fail_msg("%s", fixture->error.message);
    return (struct request){&fixture->scene, {VIEW_BIT(resolution), .resolution = {32, 32}}};
}

/* Returns the middle pixel. */
static const uint8_t *draw(struct fixture *fixture, const struct request *request)
{
    if (!renderer_draw(fixture->renderer, request, &fixture->frame, &fixture->warnings, &fixture->error))
        fail_msg("%s", fixture->error.message);
    return image_at(fixture->frame.images, 16, 16);
}

/* Halves each chunk of pixels. The checksums are right, so only decoding finds it out. */
static void damage(struct buffer *png)
{
    struct buffer damaged = {0};
    buffer_append(&damaged, PNG_SIGNATURE_BYTES, PNG_SIGNATURE_SIZE);
    for (struct chunk chunk = {0}; chunk_next(png, &chunk);) {
        size_t start = chunk_begin(&damaged, chunk.type);
        buffer_append(&damaged, chunk.data, text_equal(chunk.type, "IDAT") ? chunk.size / 2 : chunk.size);
        chunk_end(&damaged, start);
    }
    buffer_finish(png);
    *png = damaged;
}

enum map_state { NO_MAP, WHOLE_MAP, DAMAGED_MAP };

/* A triangle whose colour map is a PNG of red noise inside the model. */
static const char *put_model(struct fixture *fixture, const char *name, enum map_state map)
{
    static const float vertices[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1};
    struct image noise = {0};
    struct buffer png = {0};
    assert_true(image_allocate(&noise, 512, 512, IMAGE_8_BIT, &fixture->error));
    for (size_t i = 0; i < image_bytes(&noise); i++)
        noise.pixels[i] = (uint8_t)(i % 4 == 0 ? 128 + unit_random(128) : i % 4 == 3 ? 255 : 0);
    assert_true(image_encode(&noise, &(struct encode_options){0}, &png, &fixture->error));
    if (map == DAMAGED_MAP)
        damage(&png);
    size_t size = png.size;
    const char *buffer = text_format(&fixture->arena, "%s.bin", name);
    FILE *file = fopen(put(fixture, buffer, ""), "w");
    assert_true(file && fwrite(vertices, sizeof vertices, 1, file) && fwrite(png.data, size, 1, file) && !fclose(file));
    image_finish(&noise);
    buffer_finish(&png);
    char *text = text_format(
        &fixture->arena,
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': 0}]}],"
        " 'materials': [{'pbrMetallicRoughness': {%s 'metallicFactor': 0}}],"
        " 'textures': [{'source': 0}], 'images': [{'bufferView': 1, 'mimeType': 'image/png'}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 60}, {'buffer': 0, 'byteOffset': 60, 'byteLength': %zu}],"
        " 'buffers': [{'uri': '%s', 'byteLength': %zu}]}",
        map != NO_MAP ? "'baseColorTexture': {'index': 0}," : "", size, buffer, 60 + size);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return put(fixture, name, text);
}

static void prepare(struct fixture *fixture, const struct request *request)
{
    assert_true(
        renderer_prepare(fixture->renderer, request, &fixture->frame.info, &fixture->warnings, &fixture->error));
}

TEST(a_product_picture_builds_one_plan_and_decodes_its_map_once)
{
    struct fixture fixture;
    begin(&fixture);
    struct request request = load(&fixture, put_model(&fixture, "a.gltf", WHOLE_MAP));
    request.settings.given |= VIEW_BIT(preset);
    request.settings.preset = PRESET_PRODUCT;
    prepare(&fixture, &request);
    const uint8_t *pixel = draw(&fixture, &request);
    assert_true(pixel[0] > pixel[1] + 50);
    assert_int_equal(renderer_find_blank(fixture.renderer, &request, &fixture.frame), NOT_BLANK);
    assert_int_equal(fixture.scene.assets.decodes, 1);
    draw(&fixture, &request);
    assert_int_equal(fixture.frame.stats.plans_built, 1);
    end(&fixture);
}

TEST(a_map_is_not_decoded_again_for_a_plan_that_replaces_an_unused_one)
{
    struct fixture fixture;
    begin(&fixture);
    struct request request = load(&fixture, put_model(&fixture, "a.gltf", WHOLE_MAP));
    prepare(&fixture, &request);
    request.settings.resolution = (struct size){400, 400};
    draw(&fixture, &request);
    assert_int_equal(fixture.frame.stats.plans_built, 2);
    assert_int_equal(fixture.scene.assets.decodes, 1);
    end(&fixture);
}

TEST(a_scene_may_end_before_its_renderer_even_while_its_map_is_decoded)
{
    struct fixture fixture;
    begin(&fixture);
    const char *green = put(&fixture, "a.yaml",
                            "{background: '#0f0', objects: [{mesh: cube, translate: [99, 0, 0]}],"
                            " camera: {position: [0, 0, 5], target: [0, 0, 0]}}");
    struct request request = load(&fixture, put_model(&fixture, "a.gltf", WHOLE_MAP));
    prepare(&fixture, &request);
    request = load(&fixture, green);
    assert_memory_equal(draw(&fixture, &request), "\x00\xff\x00\xff", 4);
    assert_int_equal(renderer_find_blank(fixture.renderer, &request, &fixture.frame), BLANK_BARE);
    scene_finish(&fixture.scene);
    end(&fixture);
}

TEST(a_damaged_map_is_left_out_by_every_renderer_that_has_planned_for_it)
{
    struct fixture fixture;
    begin(&fixture);
    struct request request = load(&fixture, put_model(&fixture, "bare.gltf", NO_MAP));
    draw(&fixture, &request);
    const struct image *image = fixture.frame.images;
    const uint8_t *bare = arena_copy(&fixture.arena, image->pixels, image_bytes(image), 1);
    request = load(&fixture, put_model(&fixture, "damaged.gltf", DAMAGED_MAP));
    struct renderer *renderers[] = {create_renderer(), fixture.renderer};
    prepare(&fixture, &request);
    assert_int_equal(fixture.warnings.count, 0);
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        fixture.renderer = renderers[i];
        draw(&fixture, &request);
        assert_memory_equal(image->pixels, bare, image_bytes(image));
        assert_int_equal(fixture.error.kind, ERROR_NONE);
        assert_int_equal(fixture.warnings.count, 1);
        assert_int_equal(fixture.warnings.items->warning, WARNING_MAP_LEFT_OUT);
        fixture.warnings.count = 0;
    }
    renderer_destroy(renderers[0]);
    end(&fixture);
}

TEST(a_renderer_keeps_nothing_of_a_requests_memory)
{
    struct fixture fixture;
    begin(&fixture);
    struct request request =
        load(&fixture, put(&fixture, "a.frag", "uniform float k; void main() { gl_FragColor = vec4(k, G, 0, 1); }"));
    for (int round = 0; round < 2; round++) {
        struct arena *arena = &fixture.arena;
        char *value = arena_strdup(arena, "1.0");
        double *number = arena_copy(arena, &(double){0.2}, 1, sizeof(double));
        struct entry uniform = {arena_strdup(arena, "k"), .numbers = {number, 1}}, define = {"G", .text = value};
        request.settings.uniforms = (struct entries){ARENA_CLONE(arena, uniform), 1};
        request.settings.defines = (struct entries){ARENA_CLONE(arena, define), 1};
        request.outputs.channels = CHANNEL_BIT(CHANNEL_COLOR) | (round ? CHANNEL_BIT(CHANNEL_MASK) : 0);
        assert_memory_equal(draw(&fixture, &request), "\x33\xff\x00\xff", 4);
        *value = '0';
        *number = 1;
    }
    end(&fixture);
}

static float read_pass(struct fixture *fixture, const struct request *request)
{
    struct words words = {0};
    struct pass_output output = {fixture->scene.passes.items};
    assert_true(renderer_read_pass(fixture->renderer, request, output, &words, &fixture->error));
    float first = words.items->real;
    free(words.items);
    return first;
}

TEST(a_pass_is_read_for_the_request_whatever_was_drawn_before)
{
    struct fixture fixture;
    begin(&fixture);
    put(&fixture, "a.frag", "uniform float u_time; void main() { gl_FragColor = vec4(u_time); }");
    struct request early = load(&fixture, put(&fixture, "a.yaml",
                                              "{objects: [{mesh: cube}], passes: {p: {format: rgba32f, objects: "
                                              "[{mesh: fullscreen, shader: a.frag, blend: none}]}}}"));
    early.settings.given |= VIEW_BIT(time);
    early.settings.time = 2;
    struct request late = early;
    late.settings.time = 5;
    assert_float_equal(read_pass(&fixture, &early), 2, 0);
    draw(&fixture, &late);
    assert_float_equal(read_pass(&fixture, &late), 5, 0);
    assert_float_equal(read_pass(&fixture, &early), 2, 0);
    end(&fixture);
}
