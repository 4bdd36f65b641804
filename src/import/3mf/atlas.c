/* Layers may each have a texture and coordinates of their own, which one material cannot draw. So each triangle gets
 * a square cell in a new texture. A cell's side is a power of two, and the cells lie in Z order, largest first, which
 * leaves no gaps. */
#include "image/colour.h"
#include "import/3mf/reader.h"

/* A level is the logarithm of a side. Once a model has used its texels, cells are the smallest. */
enum { MIN_LEVEL = 2, MAX_LEVEL = 10, ATLAS_TEXELS = 2048 * 2048, MODEL_TEXELS = 8 * ATLAS_TEXELS };

struct cell {
    const struct group *group;
    const uint32_t *indices;
    int level;
};

/* Enough to keep the detail of each texture, and to follow a gradient. */
static int level_wanted(const struct cell *cell)
{
    float texels = 16;
    for (size_t k = 0; k < cell->group->list_count; k++) {
        const struct group *layer = cell->group->layers[k];
        for (int i = 0; layer->textured && i < 3; i++) {
            const struct texture_2d *texture = layer->texture;
            vec4s from = layer->items[properties_layer_index(cell->group, cell->indices[i], k)].value;
            vec4s to = layer->items[properties_layer_index(cell->group, cell->indices[(i + 1) % 3], k)].value;
            /* The edges of a small texture's texels, and of one that is not tiled, are to stay sharp. */
            float width = fmaxf((float)texture->image->width, 128), height = fmaxf((float)texture->image->height, 128);
            texels = fmaxf(texels, hypotf((to.x - from.x) * width, (to.y - from.y) * height));
        }
    }
    return (int)fminf(ceilf(log2f(texels)), MAX_LEVEL);
}

/* Halves the cells until they fit or are the smallest. Returns their area. */
static size_t shrink(struct cell *cells, size_t count, size_t room)
{
    for (;;) {
        size_t area = 0;
        for (size_t i = 0; i < count; i++)
            area += (size_t)1 << 2 * cells[i].level;
        if (area <= room || area == count << 2 * MIN_LEVEL)
            return area;
        for (size_t i = 0; i < count; i++)
            cells[i].level -= cells[i].level > MIN_LEVEL;
    }
}

static int even_bits(size_t bits)
{
    int value = 0;
    for (int i = 0; bits >> 2 * i; i++)
        value |= (int)(bits >> 2 * i & 1) << i;
    return value;
}

/* Filtering and multisampling read a little outside a triangle. So its corners stand back from the cell's edges, and
 * the rest of the cell has the colour of the triangle's own edge. */
static void fill_cell(struct image *atlas, const struct cell *cell, size_t offset, float *coordinates)
{
    int left = even_bits(offset), top = even_bits(offset >> 1), side = 1 << cell->level, margin = side / 16;
    int span = side - 1 - 2 * margin;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float b = fmaxf((float)(x - margin) / (float)span, 0), c = fmaxf((float)(y - margin) / (float)span, 0);
            float sum = fmaxf(b + c, 1);
            vec4s colour =
                properties_colour(cell->group, cell->indices, (vec3s){{1 - (b + c) / sum, b / sum, c / sum}});
            for (int i = 0; i < 3; i++)
                colour.raw[i] = colour_from_linear(colour.raw[i]);
            image_set(atlas, left + x, top + y, colour.raw);
        }
    }
    for (size_t i = 0; i < 3; i++) {
        coordinates[i * 2] = ((float)(left + margin + (i == 1 ? span : 0)) + 0.5F) / (float)atlas->width;
        coordinates[i * 2 + 1] = 1 - ((float)(top + margin + (i == 2 ? span : 0)) + 0.5F) / (float)atlas->height;
    }
}

const struct texture *atlas_bake(struct object *object, const uint32_t *triangles, size_t count, float *coordinates)
{
    struct threemf *reader = object->part->reader;
    struct importer *importer = reader->importer;
    struct cell *cells = arena_zeroed(&importer->scratch, count, sizeof *cells);
    for (size_t i = 0; i < count; i++) {
        const struct paint *paint = &object->triangles[triangles[i]].paint;
        struct group *group;
        if (!properties_find(object, paint, &group) || !properties_prepare(reader, group))
            return NULL;
        cells[i] = (struct cell){group, paint->indices};
        cells[i].level = level_wanted(&cells[i]);
    }
    size_t area = shrink(cells, count, reader->baked_texels < MODEL_TEXELS ? ATLAS_TEXELS : 0), side = 1, offset = 0;
    while (side * side < area)
        side *= 2;
    reader->baked_texels += side * side;
    if (!image_check_size((int64_t)side, (int64_t)side, importer->err))
        return NULL;
    struct image atlas = {(int)side, (int)side, .opaque = true, .data = arena_zeroed(importer->arena, side * side, 4)};
    image_fill(&atlas, (struct rect){0, 0, atlas.width, atlas.height}, (uint8_t[]){128, 128, 128, 255});
    for (int level = MAX_LEVEL; level >= MIN_LEVEL; level--) {
        for (size_t i = 0; i < count; i++) {
            if (cells[i].level == level) {
                fill_cell(&atlas, &cells[i], offset, coordinates + i * 6);
                offset += (size_t)1 << 2 * level;
            }
        }
    }
    struct texture *texture = texture_from_bitmap(importer->arena, bitmap_from_pixels(atlas), IN_FILE(importer->path));
    texture->sampling = (struct sampling){.wrap = {WRAP_CLAMP, WRAP_CLAMP}};
    return texture;
}
