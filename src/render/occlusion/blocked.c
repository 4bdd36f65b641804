#include "render/occlusion/blocked.h"

#include <string.h>

#include "base/system/vector.h"

/* The maps of two opposite bins are made together, and surfels go through them in blocks that stay in the CPU's cache.
 */
enum { AXES = 96, MOST_IN_A_BIN = 24, BLOCK = 256 };

/* A surfel looks from one cell above its surface. With this much more along a slope, a plane never shades itself. */
#define SLOPE_BIAS 0.45F

struct depth_map {
    vec3s right, up, axis;
    float middle; /* in pixels, which are a cell wide */
    int side;
    float *furthest; /* two for each pixel: along the axis, and against it */
};

/* Positions count from the grid's centre. */
struct block {
    float position[3][BLOCK], plane[3][BLOCK];
    /* Sums of cosines, for each side: over all of a bin's directions that lie above it; and over those that are
     * blocked, of the bin and of its opposite. */
    float all[2][BLOCK];
    float blocked[2][2][BLOCK];
    int32_t pixels[BLOCK];
    float depths[BLOCK];
};

/* Bin 2N lies along axis N, and the next against it. The first axis is Y. */
static vec3s bin_axis(int number)
{
    float phi = (float)number * 2 * GLM_PIf / 5, y = 1 / sqrtf(5);
    return number ? (vec3s){{2 * y * cosf(phi), y, 2 * y * sinf(phi)}} : (vec3s){{0, 1, 0}};
}

/* Takes those of a Fibonacci spiral over half of the sphere that lie nearest to a bin's axis. Returns how many. */
static int aim(struct depth_map maps[MOST_IN_A_BIN], int bin)
{
    int count = 0;
    for (int i = 0; i < AXES; i++) {
        float y = ((float)i + 0.5F) / AXES, ring = sqrtf(1 - y * y), phi = (float)i * 2.39996323F;
        vec3s axis = {{ring * cosf(phi), y, ring * sinf(phi)}};
        float nearness = glms_vec3_dot(axis, bin_axis(bin));
        bool nearest = true;
        for (int other = 0; other < BLOCKED_BINS / 2; other++)
            nearest &= fabsf(glms_vec3_dot(axis, bin_axis(other))) <= fabsf(nearness);
        if (!nearest)
            continue;
        struct depth_map *map = &maps[count++];
        map->axis = glms_vec3_scale(axis, copysignf(1, nearness));
        map->right = (vec3s){{-sinf(phi), 0, cosf(phi)}};
        map->up = glms_vec3_cross(map->axis, map->right);
        for (size_t k = 0; k < (size_t)map->side * (size_t)map->side * 2; k++)
            map->furthest[k] = -INFINITY;
    }
    return count;
}

static void load(struct block *block, const struct surfel *surfels, size_t count, vec3s centre)
{
    for (size_t i = 0; i < BLOCK; i++) {
        const struct surfel *surfel = &surfels[i < count ? i : 0];
        for (int c = 0; c < 3; c++) {
            block->position[c][i] = surfel->position.raw[c] - centre.raw[c];
            block->plane[c][i] = surfel->plane.raw[c];
        }
    }
}

/* Of the points `lift` cells off the surface. */
VECTORISED static void project_block(struct block *restrict block, const struct depth_map *restrict map, float lift)
{
    for (size_t i = 0; i < BLOCK; i++) {
        float x = block->position[0][i] + lift * block->plane[0][i],
              y = block->position[1][i] + lift * block->plane[1][i],
              z = block->position[2][i] + lift * block->plane[2][i];
        int32_t column = (int32_t)(x * map->right.x + y * map->right.y + z * map->right.z + map->middle);
        int32_t row = (int32_t)(x * map->up.x + y * map->up.y + z * map->up.z + map->middle);
        block->pixels[i] = (row * map->side + column) * 2;
        block->depths[i] = x * map->axis.x + y * map->axis.y + z * map->axis.z;
    }
}

static void splat(struct block *block, const struct surfel *surfels, size_t count, const struct depth_map *map)
{
    project_block(block, map, 0);
    for (size_t i = 0; i < count; i++) {
        float *furthest = map->furthest + block->pixels[i], depth = block->depths[i];
        bool away = glms_vec3_dot(surfels[i].plane, map->axis) < 0;
        float along = surfels[i].blocks[away] ? depth : -INFINITY,
              against = surfels[i].blocks[!away] ? -depth : -INFINITY;
        furthest[0] = furthest[0] > along ? furthest[0] : along;
        furthest[1] = furthest[1] > against ? furthest[1] : against;
    }
}

VECTORISED static void gather(struct block *restrict block, const struct depth_map *restrict map,
                              const float *restrict furthest, int side)
{
    float lift = side ? -1 : 1;
    for (size_t i = 0; i < BLOCK; i++) {
        float cosine = lift * (block->plane[0][i] * map->axis.x + block->plane[1][i] * map->axis.y +
                               block->plane[2][i] * map->axis.z);
        float ahead = furthest[block->pixels[i] + (cosine < 0)] - copysignf(1, cosine) * block->depths[i];
        float blocked = ahead * fabsf(cosine) > SLOPE_BIAS ? cosine : 0;
        block->blocked[side][0][i] += blocked > 0 ? blocked : 0;
        block->blocked[side][1][i] += blocked < 0 ? -blocked : 0;
        block->all[side][i] += cosine > 0 ? cosine : 0;
    }
}

static void gather_block(struct block *block, const struct depth_map *maps, int map_count, size_t count, size_t bin,
                         struct blocked *out)
{
    memset(block->all, 0, sizeof block->all);
    memset(block->blocked, 0, sizeof block->blocked);
    for (int i = 0; i < 2 * map_count; i++) {
        project_block(block, &maps[i / 2], i % 2 ? -1 : 1);
        gather(block, &maps[i / 2], maps[i / 2].furthest, i % 2);
    }
    for (size_t i = 0; i < count * 2; i++) {
        for (size_t against = 0, side = i % 2; against < 2; against++) {
            float blocked = block->blocked[side][against][i / 2], all = block->all[side ^ against][i / 2];
            out[i].bins[bin * 2 + against] = all > 0 ? blocked / all : 0;
            out[i].share += blocked * (2.0F / AXES); /* over a hemisphere, the mean cosine is a half */
        }
    }
}

struct blocked *blocked_find(const struct surfels *surfels, const struct grid *grid)
{
    vec3s centre = {{(float)grid->size[0] / 2, (float)grid->size[1] / 2, (float)grid->size[2] / 2}};
    int side = 2 * (int)ceilf(glms_vec3_norm(centre));
    struct arena arena = {0};
    struct depth_map maps[MOST_IN_A_BIN];
    for (int m = 0; m < MOST_IN_A_BIN; m++)
        maps[m] = (struct depth_map){
            .middle = (float)side / 2, side, arena_zeroed(&arena, (size_t)side * (size_t)side, 2 * sizeof(float))};
    struct block *block = arena_zeroed(&arena, 1, sizeof *block);
    struct blocked *blocked = memory_zeroed(surfels->count * 2, sizeof *blocked);
    for (int bin = 0; bin < BLOCKED_BINS / 2; bin++) {
        int map_count = aim(maps, bin);
        for (int gathering = 0; gathering < 2; gathering++) {
            for (size_t at = 0; at < surfels->count; at += BLOCK) {
                size_t count = surfels->count - at < BLOCK ? surfels->count - at : BLOCK;
                load(block, surfels->items + at, count, centre);
                for (int m = 0; !gathering && m < map_count; m++)
                    splat(block, surfels->items + at, count, &maps[m]);
                if (gathering)
                    gather_block(block, maps, map_count, count, (size_t)bin, blocked + at * 2);
            }
        }
    }
    arena_finish(&arena);
    return blocked;
}
