#include "shape/shape.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "model/arcs.h"
#include "shape/rounding.h"

/* A hash table of the rows of an array. A slot holds a row's index and one more. */
struct rows_table {
    uint32_t *slots;
    size_t mask, row_size;
    const char *rows;
};

static struct rows_table table_make(const void *rows, size_t row_size, size_t most)
{
    size_t size = 2;
    while (size < most + most / 2 + 1)
        size *= 2;
    return (struct rows_table){memory_zeroed(size, sizeof(uint32_t)), size - 1, row_size, rows};
}

static inline uint32_t *table_slot(const struct rows_table *table, const void *row)
{
    size_t at = XXH3_64bits(row, table->row_size) & table->mask;
    while (table->slots[at] &&
           memcmp(table->rows + (table->slots[at] - 1) * table->row_size, row, table->row_size) != 0)
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

/* Adding the origin also turns a negative zero into the other. */
static struct point place(const struct posed_part *part, uint32_t vertex, const double origin[3])
{
    const float *given = part->mesh->points + (size_t)vertex * 3;
    double out[3];
    for (int c = 0; c < 3; c++) {
        double sum = part->transform.raw[3][c];
        for (int k = 0; k < 3; k++)
            sum += (double)part->transform.raw[k][c] * given[k];
        out[c] = sum + (origin[c] + 0.0);
    }
    return (struct point){out[0], out[1], out[2]};
}

static float chordal_error(const struct posed_part *part, const uint32_t *corners, int count, double scale)
{
    float most = 0;
    for (int c = 0; c < count; c++)
        most = fmaxf(most, glms_vec3_norm(arc_sagitta(part, corners[c], corners[(c + 1) % count])));
    return (float)(most * scale);
}

static uint32_t weld(struct shape *shape, const struct rows_table *table, struct point point)
{
    uint32_t *slot = table_slot(table, &point);
    if (!*slot) {
        shape->points[shape->point_count++] = point;
        *slot = (uint32_t)shape->point_count;
    }
    return *slot - 1;
}

/* A triangle or a line that has collapsed is left out, as it is from a picture. */
static void add_part(struct shape *shape, const struct rows_table *table, const struct posed_part *part,
                     const double origin[3])
{
    const struct mesh *mesh = part->mesh;
    uint32_t *welded = memory_resize(NULL, mesh->vertices.rows + 1, sizeof *welded);
    memset(welded, 0xff, mesh->vertices.rows * sizeof *welded);
    bool mirrored = matrix_determinant(part->transform) < 0;
    double scale = cbrt(fabs(matrix_determinant(part->transform)));
    for (const struct draw_range *range = mesh->ranges; range < mesh->ranges + mesh->range_count; range++) {
        for (size_t i = 0, total = mesh_primitive_count(range); i < total; i++) {
            uint32_t given[3], *corners = shape->elements[shape->count];
            int count = mesh_primitive(mesh, range, i, given);
            for (int c = 0; c < 3; c++) {
                uint32_t vertex = given[c >= count ? count - 1 : mirrored ? count - 1 - c : c];
                if (c < count && welded[vertex] == SHAPE_NONE)
                    welded[vertex] = weld(shape, table, place(part, vertex, origin));
                corners[c] = c < count ? welded[vertex] : corners[c - 1];
            }
            if (shape->chordal_errors) {
                shape->chordal_errors[shape->count] = chordal_error(part, given, count, scale);
                shape->chordal_error = fmax(shape->chordal_error, shape->chordal_errors[shape->count]);
            }
            shape->count +=
                1 + (corners[0] != corners[1]) + (corners[2] != corners[0] && corners[2] != corners[1]) == count;
        }
    }
    free(welded);
}

/* Keeps only the points that an element has, and takes their measures. False if one is out of range. */
static bool keep_used_points(struct shape *shape, struct point origin)
{
    uint32_t *places = memory_zeroed(shape->point_count + 1, sizeof *places);
    for (size_t i = 0; i < shape->count * 3; i++)
        places[shape->elements[i / 3][i % 3]] = 1;
    uint32_t kept = 0;
    bool in_range = true;
    shape->box = BOX_EMPTY;
    for (size_t i = 0; i < shape->point_count; i++) {
        if (!places[i])
            continue;
        in_range &= point_length(shape->points[i]) <= 2 * MAX_COORDINATE;
        box_widen(&shape->box, shape->points[i]);
        shape->points[kept] = shape->points[i];
        places[i] = kept++;
    }
    for (size_t i = 0; kept < shape->point_count && i < shape->count * 3; i++)
        shape->elements[i / 3][i % 3] = places[shape->elements[i / 3][i % 3]];
    shape->point_count = kept;
    shape->noise = FLT_EPSILON * fmax(point_magnitude(point_sub(shape->box.low, origin)),
                                      point_magnitude(point_sub(shape->box.high, origin)));
    free(places);
    return in_range;
}

static bool flatten(struct shape *shape, const struct model *model, const struct pose *pose, struct error *err)
{
    size_t elements = 0, vertices = 0;
    bool curved = false;
    for (const struct posed_part *part = pose->parts; part < pose->parts + model->part_count; part++) {
        vertices += part->mesh->vertices.rows;
        curved |= part->surface->edges != NULL;
        for (size_t r = 0; r < part->mesh->range_count; r++)
            elements += mesh_primitive_count(&part->mesh->ranges[r]);
    }
    if (elements > SHAPE_MAX_ELEMENTS) {
        error_at(err, IN_FILE(model->path), "%zu triangles, lines and points are past the limit of %d for comparing",
                 elements, SHAPE_MAX_ELEMENTS);
        return error_hint(err, "export its parts as files of their own, and compare the folders");
    }
    shape->points = memory_resize(NULL, vertices + 1, sizeof *shape->points);
    shape->elements = memory_resize(NULL, elements + 1, sizeof *shape->elements);
    shape->chordal_errors = curved ? memory_zeroed(elements + 1, sizeof *shape->chordal_errors) : NULL;
    struct rows_table table = table_make(shape->points, sizeof *shape->points, vertices);
    for (size_t i = 0; i < model->part_count; i++) {
        if (pose->nodes[model->parts[i].node].hidden)
            continue;
        add_part(shape, &table, &pose->parts[i], model->origin);
    }
    free(table.slots);
    return true;
}

bool shape_from_model(struct shape *shape, const struct model *model, struct error *err)
{
    struct arena arena = {0};
    const struct pose pose =
        pose_points(model, model->clip_count ? model->clips : NULL, 0, glms_mat4_identity(), &arena);
    bool ok = flatten(shape, model, &pose, err);
    arena_finish(&arena);
    if (!ok)
        return false;
    if (!shape->count ||
        !keep_used_points(shape, (struct point){model->origin[0], model->origin[1], model->origin[2]})) {
        error_at(err, IN_FILE(model->path),
                 shape->count ? "its nodes take a vertex past the limit of 1e15"
                              : "the model has nothing to compare: all of it is hidden, or has no size");
        return error_hint(err, "check its nodes and its scale, and export it again");
    }
    shape->points = memory_resize(shape->points, shape->point_count, sizeof *shape->points);
    shape->rounding = rounding_find(shape->points, shape->point_count, shape->box);
    return true;
}

void shape_finish(struct shape *shape)
{
    free(shape->points);
    free(shape->elements);
    free(shape->neighbours);
    free(shape->chordal_errors);
    *shape = (struct shape){0};
}

/* In order, with any repeat last, so that elements with the same corners have the same key. */
static void make_key(uint32_t a, uint32_t b, uint32_t c, uint32_t key[3])
{
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    key[0] = c < low ? c : low;
    key[2] = c > high ? c : high;
    key[1] = b == c ? key[2] : a ^ b ^ c ^ key[0] ^ key[2];
}

bool *shape_find_shared(const struct shape *shape, const struct shape *other)
{
    struct rows_table table = table_make(other->points, sizeof *other->points, other->point_count);
    for (size_t i = 0; i < other->point_count; i++)
        *table_slot(&table, &other->points[i]) = (uint32_t)i + 1;
    uint32_t *twins = memory_resize(NULL, shape->point_count, sizeof *twins);
    for (size_t i = 0; i < shape->point_count; i++)
        twins[i] = *table_slot(&table, &shape->points[i]) - 1;
    free(table.slots);

    uint32_t(*keys)[3] = memory_resize(NULL, other->count, sizeof *keys);
    table = table_make(keys, sizeof *keys, other->count);
    for (size_t i = 0; i < other->count; i++) {
        make_key(other->elements[i][0], other->elements[i][1], other->elements[i][2], keys[i]);
        *table_slot(&table, keys[i]) = (uint32_t)i + 1;
    }
    bool *shared = memory_resize(NULL, shape->count, sizeof *shared);
    for (size_t i = 0; i < shape->count; i++) {
        uint32_t key[3];
        make_key(twins[shape->elements[i][0]], twins[shape->elements[i][1]], twins[shape->elements[i][2]], key);
        shared[i] = key[2] != SHAPE_NONE && *table_slot(&table, key);
    }
    free(table.slots);
    free(keys);
    free(twins);
    return shared;
}
