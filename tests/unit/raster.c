/* The rasteriser by itself, with a shader that gives each pixel its first varying. */
#include <string.h>

#include "render/visibility/raster/raster.h"
#include "unit.h"

enum { SIDE = 50, GRID = 12, GRID_VERTICES = (GRID + 1) * (GRID + 1), GRID_TRIANGLES = 2 * GRID * GRID };

struct grid {
    float4 positions[GRID_VERTICES];
    uint32_t corners[GRID_TRIANGLES * 3];
    float4 colour;
};

static void select_only(struct raster_draw *draw, size_t instance)
{
    (void)draw, (void)instance;
}

static void place(const struct raster_draw *draw, size_t first, size_t count, float4 *positions)
{
    memcpy(positions, ((const struct grid *)draw->user)->positions + first, count * sizeof *positions);
}

static void vary(const struct raster_draw *draw, size_t vertex, float4 *varyings)
{
    (void)vertex;
    *varyings = ((const struct grid *)draw->user)->colour;
}

/* A fragment stage that gives the varying as the colour. */
struct copier {
    size_t shaded; /* quads */
    float4 started[BAND_PIXELS];
};

static void count_quads(void *user, const struct packed_quads *quads)
{
    ((struct copier *)user)->shaded += (size_t)quads->rows * BAND_WIDTH / QUAD_PIXELS;
}

static void take_varying(void *user, const struct packed_quads *quads)
{
    memcpy(((struct copier *)user)->started, quads->varyings, (size_t)quads->rows * BAND_WIDTH * sizeof(float4));
}

static void give_colours(void *user, int rows, float4 *colours)
{
    memcpy(colours, ((struct copier *)user)->started, (size_t)rows * BAND_WIDTH * sizeof *colours);
}

/* It covers the picture. Its inner vertices lie on samples, where ties are, and its outer ones far past the guard band.
 */
static struct raster_draw make_grid(struct grid *grid, float depth, float4 colour)
{
    grid->colour = colour;
    for (int i = 0; i < GRID_VERTICES; i++) {
        const int cell[] = {i % (GRID + 1), i / (GRID + 1)};
        grid->positions[i] = (float4){0, 0, depth, 1};
        for (int axis = 0; axis < 2; axis++)
            grid->positions[i][axis] = cell[axis] == 0      ? -1e4F
                                       : cell[axis] == GRID ? 1e4F
                                       : cell[axis] == 1 || cell[axis] == GRID - 1
                                           ? (float)(cell[axis] * 32 + 1) / (4 * SIDE) - 1
                                           : (float)(cell[axis] * 32 + 1 + 2 * (int)unit_random(4)) / (4 * SIDE) - 1;
    }
    for (uint32_t cell = 0; cell < GRID * GRID; cell++) {
        uint32_t at = cell + cell / GRID;
        memcpy(&grid->corners[(size_t)cell * 6],
               (uint32_t[]){at, at + 1, at + GRID + 1, at + GRID + 1, at + 1, at + GRID + 2}, 6 * sizeof at);
    }
    return (struct raster_draw){.vertex_count = GRID_VERTICES,
                                .triangle_count = GRID_TRIANGLES,
                                .corners = grid->corners,
                                .blend = BLEND_REPLACE,
                                .writes_depth = true,
                                .varying_count = 1,
                                .select = select_only,
                                .place = place,
                                .vary = vary,
                                .user = grid};
}

/* Checks that every pixel has that red, and returns the number of quads shaded, in whole rows. */
static size_t draw_red(struct raster_draw *draws, size_t count, int samples, float red)
{
    struct image image = {0};
    struct framebuffer framebuffer = {0};
    struct quad_packer *packer = quad_packer_create();
    static struct copier copier;
    copier.shaded = 0;
    const struct quad_shader shader = {count_quads, take_varying, give_colours, draws->tolerances ? BAND_HEIGHT : 8,
                                       &copier};
    assert_true(image_allocate(&image, SIDE, SIDE, IMAGE_FLOAT, &(struct error){0}));
    memset(image.data, 0, image_bytes(&image));
    framebuffer_begin(&framebuffer, &image, samples);
    raster_draw_all(packer, &(struct raster_pass){&framebuffer, NULL, {{SIDE, SIDE}}, {0, 0, SIDE, SIDE}, shader},
                    (struct raster_draw *[]){draws, draws + 1}, count);
    framebuffer_resolve(&framebuffer, false);
    for (size_t i = 0; i < image_area(&image); i++)
        assert_float_equal(image.floats[i * 4], red, 0);
    quad_packer_destroy(packer);
    framebuffer_finish(&framebuffer);
    image_finish(&image);
    return copier.shaded;
}

TEST(triangles_that_share_edges_cover_each_sample_once)
{
    struct grid grid;
    struct raster_draw draw = make_grid(&grid, 0, (float4){1, 0, 0, 0});
    draw.blend = BLEND_GLOW;
    draw.writes_depth = false;
    draw_red(&draw, 1, 1, 1);
    draw_red(&draw, 1, MOST_SAMPLES, 1);
}

TEST(what_is_hidden_is_not_shaded_in_either_order)
{
    struct grid near, far;
    struct raster_draw draws[] = {make_grid(&far, 0.5F, (float4){1}), make_grid(&near, 0, (float4){2}),
                                  make_grid(&far, 0.5F, (float4){1})};
    size_t alone = draw_red(&draws[1], 1, MOST_SAMPLES, 2);
    assert_int_equal(draw_red(&draws[0], 2, MOST_SAMPLES, 2), alone);
    assert_int_equal(draw_red(&draws[1], 2, MOST_SAMPLES, 2), alone);
}

TEST(triangles_that_agree_share_a_quad_only_if_they_may)
{
    struct grid grid;
    struct raster_draw draw = make_grid(&grid, 0, (float4){1});
    assert_true(draw_red(&draw, 1, MOST_SAMPLES, 1) > 2 * SIDE * SIDE / QUAD_PIXELS);
    draw.tolerances = &(struct merge_tolerance){0};
    assert_in_range(draw_red(&draw, 1, MOST_SAMPLES, 1) - SIDE * SIDE / QUAD_PIXELS, 0, BAND_WIDTH / 2 - 1);
}
