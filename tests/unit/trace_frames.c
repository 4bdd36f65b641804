/* What the path tracer keeps between frames, and what its pixels may depend on. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drawing.h"
#include "unit.h"

#define SCENE                                                                                                     \
    "trace: true\nshadow: true\nfit: view\nelevation: 20\nresolution: 44x36\nbackground: transparent\nobjects:\n" \
    "  - {mesh: {sphere: {slices: 12}}, material: {transmission: 1, thickness: 1, roughness: 0.2}}\n"             \
    "  - {mesh: cube, translate: [0.9, 0, -1], rotate: {axis: [0, 1, 0], degrees: 0, speed: 40}, material: "      \
    "{metallic: 0.5}}\n"

struct fixture {
    char folder[32];
    const char *scene;
    struct render_worker worker;
    struct arena arena;
};

static void begin(struct fixture *fixture)
{
    *fixture = (struct fixture){"/tmp/glshot-trace-XXXXXX"};
    assert_non_null(mkdtemp(fixture->folder));
    fixture->scene = write_file(&fixture->arena, fixture->folder, "a.yaml", SCENE);
    render_worker_init(&fixture->worker, &(struct render_worker_options){.choice.device = GPU_DEVICE_SOFTWARE}, 1);
}

static void end(struct fixture *fixture)
{
    render_worker_finish(&fixture->worker);
    unlink(fixture->scene);
    rmdir(fixture->folder);
    arena_finish(&fixture->arena);
}

TEST(a_traced_window_is_the_same_to_the_bit_as_its_part_of_the_picture)
{
    struct fixture fixture;
    struct frame whole = {0}, part = {0};
    begin(&fixture);
    draw_window(&fixture.worker, fixture.scene, NULL, &(struct view){0}, (struct window){0}, &whole);
    assert_false(image_is_blank(whole.images));
    const struct rect areas[] = {{0, 0, 13, 36}, {24, 19, 9, 7}, {31, 3, 13, 9}};
    for (const struct rect *area = areas; area < areas + COUNT_OF(areas); area++) {
        draw_window(&fixture.worker, fixture.scene, NULL, &(struct view){0}, (struct window){*area, 1}, &part);
        for (int y = 0; y < area->height; y++)
            assert_memory_equal(image_at(part.images, 0, y), image_at(whole.images, area->x, area->y + y),
                                (size_t)area->width * 4);
    }
    frame_finish(&whole);
    frame_finish(&part);
    end(&fixture);
}

TEST(a_hierarchy_is_built_again_only_when_the_objects_move)
{
    const struct {
        double angle, time;
        size_t built;
    } frames[] = {{0, 0, 1}, {40, 0, 0}, {80, 0, 0}, {80, 1, 1}, {0, 1, 0}};
    struct fixture fixture;
    struct frame frame = {0};
    begin(&fixture);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        const struct view view = {VIEW_BIT(angle) | VIEW_BIT(time) | VIEW_BIT(trace_samples), .angle = frames[i].angle,
                                  .time = frames[i].time, .trace_samples = 1};
        draw_window(&fixture.worker, fixture.scene, NULL, &view, (struct window){0}, &frame);
        assert_int_equal(frame.stats.hierarchies_built, frames[i].built);
    }
    frame_finish(&frame);
    end(&fixture);
}
