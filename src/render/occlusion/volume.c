#include "render/occlusion/volume.h"

#include <stdlib.h>

#include "render/occlusion/blocked.h"

/* Few cells lie near a surface, so only those have sums. */
struct cell {
    float sums[BLOCKED_BINS];
    float weight;
    uint32_t index;
};

struct cells {
    uint32_t *numbers; /* for each cell of the grid, 1 more than its place among the items; or 0 */
    struct cell *items;
    size_t count;
    int strides[3];
};

static struct cell *cell_at(struct cells *cells, uint32_t index)
{
    if (!cells->numbers[index]) {
        ARRAY_PUSH(cells->items, cells->count)->index = index;
        cells->numbers[index] = (uint32_t)cells->count;
    }
    return &cells->items[cells->numbers[index] - 1];
}

static void add(struct cell *restrict cell, const float *restrict sums, float factor, float weight)
{
    for (int bin = 0; bin < BLOCKED_BINS; bin++)
        cell->sums[bin] += sums[bin] * factor;
    cell->weight += weight * factor;
}

static void splat(struct cells *cells, vec3s at, const struct blocked *blocked)
{
    /* A surface that is shut in cannot be seen, and must not darken one that lies just over it. */
    float importance = glm_clamp((1 - blocked->share) * 4, 1e-3F, 1);
    for (int corner = 0; corner < 8; corner++) {
        float weight = importance;
        int index = 0;
        for (int c = 0; c < 3; c++) {
            int whole = (int)at.raw[c] + (corner >> c & 1);
            weight *= 1 - fabsf(at.raw[c] - (float)whole);
            index += whole * cells->strides[c];
        }
        add(cell_at(cells, (uint32_t)index), blocked->bins, weight + 1e-9F, 1);
    }
}

/* Surfaces too small to get a surfel take their neighbours' values. */
static void dilate(struct cells *cells, size_t total)
{
    for (size_t i = 0, count = cells->count; i < count; i++) {
        for (int side = 0; side < CUBE_FACES; side++) {
            struct cell from = cells->items[i];
            size_t index =
                (size_t)((ptrdiff_t)from.index + (side % 2 ? -cells->strides[side / 2] : cells->strides[side / 2]));
            if (index >= total || (cells->numbers[index] && cells->numbers[index] <= count))
                continue;
            add(cell_at(cells, (uint32_t)index), from.sums, 1, from.weight);
        }
    }
}

const struct image *volume_bake(const struct surfels *surfels, const struct grid *grid, struct arena *arena)
{
    const int *size = grid->size;
    size_t layer = (size_t)size[0] * (size_t)size[1], total = layer * (size_t)size[2];
    struct cells cells = {arena_zeroed(arena, total, sizeof(uint32_t)), .strides = {1, size[0], size[0] * size[1]}};
    struct blocked *blocked = blocked_find(surfels, grid);
    for (size_t i = 0; i < surfels->count * 2; i++)
        splat(&cells, glms_vec3_muladds(surfels->items[i / 2].normal, i % 2 ? -1 : 1, surfels->items[i / 2].position),
              &blocked[i]);
    free(blocked);
    dilate(&cells, total);

    uint8_t *texels = arena_zeroed(arena, total * VOLUME_SLABS, 4);
    for (const struct cell *cell = cells.items; cell && cell < cells.items + cells.count; cell++)
        for (size_t bin = 0; bin < BLOCKED_BINS; bin++)
            texels[(bin / 4 * total + cell->index) * 4 + bin % 4] =
                (uint8_t)lrintf(glm_clamp_zo(cell->sums[bin] / cell->weight) * 255);
    free(cells.items);
    struct image *layers = arena_zeroed(arena, (size_t)size[2] * VOLUME_SLABS, sizeof *layers);
    for (size_t z = 0; z < (size_t)size[2] * VOLUME_SLABS; z++)
        layers[z] = (struct image){size[0], size[1], .pixels = texels + z * layer * 4};
    return layers;
}
