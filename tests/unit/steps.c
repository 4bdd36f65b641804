/* Which steps run, which ways of saving work are taken, and what is kept between pictures. */
#include <stdlib.h>
#include <string.h>

#include "app/files/output.h"
#include "base/files/path.h"
#include "drawing.h"
#include "unit.h"

struct fixture {
    char folder[32];
    struct strings files;
    struct render_worker worker;
    struct frame frame;
    struct arena arena;
};

static void begin(struct fixture *fixture)
{
    *fixture = (struct fixture){.folder = "/tmp/glshot-steps-XXXXXX"};
    assert_non_null(mkdtemp(fixture->folder));
    render_worker_init(&fixture->worker, &(struct render_worker_options){.choice.device = GPU_DEVICE_SOFTWARE}, 0);
}

static const char *put(struct fixture *fixture, const char *name, const char *text)
{
    strings_add(&fixture->files, path_join(&fixture->arena, path_name(fixture->folder), name));
    return write_file(&fixture->arena, fixture->folder, name, text);
}

static struct frame_stats draw(struct fixture *fixture, const char *scene, const char *shot, double angle, double time)
{
    struct view flags = {VIEW_BIT(angle) | VIEW_BIT(time), .angle = angle, .time = time};
    draw_window(&fixture->worker, scene, shot, &flags, (struct window){0}, &fixture->frame);
    return fixture->frame.stats;
}

static void end(struct fixture *fixture)
{
    struct error err;
    for (size_t i = 0; i < fixture->files.count; i++)
        assert_true(output_remove("/tmp", fixture->files.items[i], &err));
    strings_finish(&fixture->files);
    render_worker_finish(&fixture->worker);
    frame_finish(&fixture->frame);
    arena_finish(&fixture->arena);
}

TEST(a_step_runs_again_only_after_what_it_declares)
{
    struct fixture fixture;
    begin(&fixture);
    const char *scene =
        put(&fixture, "a.yaml",
            "{resolution: 8, shadow: true, environment: \"#fff\", objects: [{mesh: cube, rotate: {speed: 9}}],"
            " shots: {a: {exposure: 1}, b: {exposure: 1.0}, c: {exposure: 2}}}");
    /* The environment, two depth maps, the shadow and the picture. */
    assert_int_equal(draw(&fixture, scene, "a", 0, 0).steps_run, 5);
    assert_int_equal(draw(&fixture, scene, "a", 30, 0).steps_run, 1);
    assert_int_equal(draw(&fixture, scene, "a", 30, 1).steps_run, 4);
    assert_int_equal(draw(&fixture, scene, "b", 30, 1).steps_run, 1);
    assert_int_equal(draw(&fixture, scene, "c", 30, 1).steps_run, 5);
    end(&fixture);
}

TEST(shots_share_a_plan_by_what_they_say_and_not_by_where)
{
    struct fixture fixture;
    begin(&fixture);
    put(&fixture, "a.frag",
        "uniform float k; uniform sampler2D t; void main() { gl_FragColor = k * texture2D(t, vec2(0)); }");
    const char *scene =
        put(&fixture, "a.yaml",
            "resolution: 1\nshadow: true\nobjects: [{mesh: fullscreen, shader: a.frag, blend: none}]\nshots:\n"
            "  a: {uniforms: {k: 1}, textures: {t: '#f00'}}\n  b: {uniforms: {k: 1}, textures: {t: '#f00'}}\n"
            "  c: {uniforms: {k: 1}, textures: {t: '#800'}}\n  d: {uniforms: {k: 0.5}, textures: {t: '#800'}}\n");
    const struct {
        const char *shot;
        size_t steps_run;
        int red;
    } cases[] = {{"a", 4, 255}, {"b", 1, 255}, {"c", 4, 136}, {"d", 4, 68}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(draw(&fixture, scene, cases[i].shot, 0, 0).steps_run, cases[i].steps_run);
        assert_int_equal(fixture.frame.images[CHANNEL_COLOR].pixels[0], cases[i].red);
    }
    end(&fixture);
}

static bool is_llvmpipe(const struct fixture *fixture)
{
    return strstr(fixture->frame.info.gpu.renderer, "llvmpipe") != NULL;
}

TEST(a_large_picture_resolves_only_what_was_drawn_and_equals_one_that_cannot)
{
    struct fixture fixture;
    begin(&fixture);
    put(&fixture, "none.frag", "void main() { gl_FragColor = vec4(0); }");
    const char *start = "resolution: 900x700\nforward: true\nbackground: '#40608080'\ncamera: {position: [0, 0, "
                        "6]}\nobjects:\n- mesh: cube\n";
    struct rect part = draw(&fixture, put(&fixture, "a.yaml", start), NULL, 20, 0).resolved;
    struct image first = fixture.frame.images[CHANNEL_COLOR];
    fixture.frame = (struct frame){0};
    const char *covered =
        put(&fixture, "b.yaml", text_format(&fixture.arena, "%s- {mesh: fullscreen, shader: none.frag}", start));
    assert_int_equal(draw(&fixture, covered, NULL, 20, 0).resolved.width, 900);
    assert_true(is_llvmpipe(&fixture));
    assert_in_range(part.width, 200, 300);
    assert_memory_equal(first.pixels, fixture.frame.images[CHANNEL_COLOR].pixels, image_bytes(&first));
    image_finish(&first);
    end(&fixture);
}

TEST(large_frames_leave_blending_out_until_one_needs_it)
{
    struct fixture fixture;
    begin(&fixture);
    put(&fixture, "a.frag", "uniform float u_time; void main() { gl_FragColor = vec4(1, 1, 1, 1.0 - u_time); }");
    const char *scene =
        put(&fixture, "a.yaml",
            "{resolution: 700, background: black, objects: [{mesh: cube, shader: a.frag, cull: back}]}");
    assert_false(draw(&fixture, scene, NULL, 0, 0).assumed_opaque);
    assert_true(is_llvmpipe(&fixture));
    assert_true(draw(&fixture, scene, NULL, 10, 0).assumed_opaque);
    assert_int_equal(*image_at(fixture.frame.images, 350, 350), 255);
    assert_false(draw(&fixture, scene, NULL, 20, 0.75).assumed_opaque);
    assert_int_equal(*image_at(fixture.frame.images, 350, 350), 64);
    end(&fixture);
}

static void count_destroyed(void *counter)
{
    ++*(int *)counter;
}

TEST(a_cache_keeps_this_round_and_the_most_recent_that_fit)
{
    struct cache cache = {0};
    int destroyed[4] = {0};
    struct digest keys[4];
    for (int i = 0; i < 4; i++) {
        keys[i] = digest_of(&i, sizeof i);
        cache_put(&cache, keys[i], &destroyed[i], 10, count_destroyed);
    }
    cache_trim(&cache, 0);
    assert_ptr_equal(cache_get(&cache, keys[0]), &destroyed[0]);
    cache_trim(&cache, 15);
    assert_memory_equal(destroyed, ((int[]){0, 1, 1, 0}), sizeof destroyed);
    assert_null(cache_get(&cache, keys[1]));
    cache_finish(&cache);
    assert_memory_equal(destroyed, ((int[]){1, 1, 1, 1}), sizeof destroyed);
}

TEST(an_image_keeps_its_values_in_every_format)
{
    float values[] = {0.2F, 2, -1, 0.5F};
    struct image floats = {1, 1, .format = IMAGE_FLOAT, .floats = values}, shorts = {0}, bytes = {0};
    struct error err;
    assert_true(image_convert(&floats, IMAGE_16_BIT, &shorts, &err) &&
                image_convert(&shorts, IMAGE_8_BIT, &bytes, &err));
    assert_memory_equal(shorts.shorts, ((uint16_t[]){13107, 65535, 0, 32768}), 8);
    assert_memory_equal(bytes.pixels, ((uint8_t[]){51, 255, 0, 128}), 4);
    image_finish(&shorts);
    image_finish(&bytes);
}
