#include "render/visibility/composite.h"

#include "base/files/embedded.h"
#include "base/text.h"

enum { TILES_IN_A_CALL = 128, WIDEST_ROW = 1 + TILE_QUADS * MOST_SAMPLES * (1 + QUAD_PIXELS) };

bool composite_is_possible(const struct gpu_info *gpu)
{
    return gpu->glsl_version >= (gpu->desktop ? 400 : 320) && gpu->has[GPU_FLOAT_TARGETS];
}

static struct gpu_program *compile(struct device *device, const struct gpu_target_desc *target, bool over_depths,
                                   struct digest key, struct error *err)
{
    struct arena arena = {0};
    const char *head = text_format(
        &arena, "#version %s\n#define TILE_SIDE %d\n#define SAMPLES %d\n#define FLOATS %d\n#define OVER_DEPTHS %d\n",
        gpu_info(device->gpu)->desktop ? "400" : "320 es", TILE_SIDE, target->samples > 1 ? MOST_SAMPLES : 1,
        over_depths || target->format != FORMAT_RGBA8, over_depths);
    const char *texts[STAGE_COUNT] = {
        [STAGE_VERTEX] = text_format(&arena, "%s%s", head, embedded_text("shaders/glshot/composite.vert")),
        [STAGE_FRAGMENT] = text_format(&arena, "%s%s", head, embedded_text("shaders/glshot/composite.frag"))};
    struct gpu_log log = {0};
    struct gpu_program *program = device_program(device, key, texts, &log);
    if (!program) {
        error_machine(err, "the driver refuses one of glshot's own shaders");
        error_add_detail(err, "%s", buffer_text(&log.text));
        error_hint(err, "--forward draws without it");
    }
    buffer_finish(&log.text);
    arena_finish(&arena);
    return program;
}

bool composite_prepare(struct compositor *compositor, struct device *device, const struct gpu_target_desc *target,
                       bool over_depths, struct error *err)
{
    const bool variant[] = {target->samples > 1, target->format != FORMAT_RGBA8, over_depths};
    struct digest key = digest_add_text(digest_of(variant, sizeof variant), "composite");
    struct gpu_program *known = cache_get(&device->programs, key);
    compositor->programs[over_depths] = known ? known : compile(device, target, over_depths, key, err);
    bool made;
    return compositor->programs[over_depths] &&
           device_fit_target(device, &compositor->tiles,
                             &(struct gpu_target_desc){WIDEST_ROW, TILES_IN_A_CALL, 1, FORMAT_RGBA32F}, &made, err);
}

static void upload_tile(struct gpu_texture *texture, const struct framebuffer *framebuffer, int index, int row)
{
    const struct image *image = framebuffer->image;
    const struct tile *tile = framebuffer->tiles[index];
    const float width = 4.0F * TILE_SIDE / (float)image->width, height = 4.0F * TILE_SIDE / (float)image->height;
    const int x = index % framebuffer->columns, y = index / framebuffer->columns;
    const float corners[] = {(float)x * width - 1, (float)y * height - 1, (float)(x + 1) * width - 1,
                             (float)(y + 1) * height - 1};
    int vectors = TILE_QUADS * framebuffer->samples;
    gpu_texture_write(texture, (struct rect){0, row, 1, 1}, corners);
    gpu_texture_write(texture, (struct rect){1, row, vectors, 1}, (const float *)tile->depths);
    gpu_texture_write(texture,
                      (struct rect){1 + vectors, row, vectors * (image->format == IMAGE_8_BIT ? 1 : QUAD_PIXELS), 1},
                      tile->colours);
}

void composite_draw(const struct compositor *compositor, const struct framebuffer *framebuffer)
{
    struct gpu_texture *texture = gpu_target_texture(compositor->tiles, 0);
    struct gpu_program *program = compositor->programs[framebuffer->over_depths];
    for (int index = 0, end = framebuffer->columns * framebuffer->rows; index < end;) {
        int rows = 0;
        for (; index < end && rows < TILES_IN_A_CALL; index++)
            if (framebuffer->tiles[index])
                upload_tile(texture, framebuffer, index, rows++);
        if (!rows)
            return;
        gpu_program_use(program);
        gpu_program_set_texture(program, 0, 0, texture, &(struct sampling){FILTER_NEAREST, FILTER_NEAREST});
        gpu_draw(program, &(struct gpu_draw){.ranges = &(struct draw_range){DRAW_STRIP, 0, 4},
                                             .range_count = 1,
                                             .instances = (size_t)rows,
                                             .depth = framebuffer->over_depths ? DEPTH_OFF : DEPTH_ON,
                                             .blend = framebuffer->over_depths ? BLEND_ALPHA : BLEND_REPLACE});
    }
}

void composite_finish(struct compositor *compositor)
{
    gpu_target_destroy(compositor->tiles);
}
