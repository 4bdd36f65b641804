#include "import/builder.h"

#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"
#include "model/crease.h"

#define UNUSED UINT32_MAX

static void add_root(struct builder *builder)
{
    const char *name = path_name(builder->importer->model->path);
    if (!builder->node_count)
        *ARRAY_PUSH(builder->nodes, builder->node_count) = model_node_identity(name, -1);
}

int builder_add_node(struct builder *builder, struct word name)
{
    return builder_add_child(builder, name, 0);
}

int builder_add_child(struct builder *builder, struct word name, int parent)
{
    add_root(builder);
    *ARRAY_PUSH(builder->nodes, builder->node_count) =
        model_node_identity(arena_strndup(builder->importer->arena, name.text, name.length), parent);
    return (int)builder->node_count - 1;
}

struct draft *builder_add_draft(struct builder *builder, struct draft draft)
{
    struct draft *added = ARRAY_PUSH(builder->drafts, builder->draft_count);
    *added = draft;
    return added;
}

bool builder_check_count(struct builder *builder, size_t vertices, size_t corners)
{
    struct importer *importer = builder->importer;
    if (vertices <= MESH_MAX_VERTICES && corners <= 6 * (size_t)MESH_MAX_VERTICES)
        return true;
    return importer_refuse(importer, "simplify it, or split it",
                           "the model is past the limit of %d vertices or %d triangles", MESH_MAX_VERTICES,
                           2 * MESH_MAX_VERTICES);
}

static bool is_finite(const struct draft *draft, size_t row)
{
    const float *point = (const float *)draft->points.data + row * 3;
    return isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
}

/* Whether some coordinate is NaN or past the limit. */
static bool any_out_of_range(const struct draft *draft)
{
    const float *values = (const float *)draft->points.data;
    int any = 0;
    for (size_t i = 0; i < draft->rows * 3; i++)
        any |= !(fabsf(values[i]) <= (float)MAX_COORDINATE);
    return any;
}

/* Leaves out primitives that have a point which is not finite. Gives the new row of each vertex, or UNUSED. */
static uint32_t *keep_drawn(struct draft *draft, size_t bad)
{
    size_t corners = draft->mode == DRAW_TRIANGLES ? 3 : draft->mode == DRAW_LINES ? 2 : 1, kept = 0;
    uint32_t *indices = (uint32_t *)draft->indices.data, *rows = memory_resize(NULL, draft->rows, sizeof *rows);
    memset(rows, 0xff, draft->rows * sizeof *rows);

    size_t count = indices ? draft->indices.size / sizeof *indices : draft->rows;
    for (size_t first = 0; first < count; first += corners) {
        bool drawn = true;
        for (size_t i = first; bad && i < first + corners; i++)
            drawn &= is_finite(draft, indices ? indices[i] : i);
        for (size_t i = first; drawn && i < first + corners; i++) {
            rows[indices ? indices[i] : i] = 0;
            if (indices)
                indices[kept++] = indices[i];
        }
    }
    draft->indices.size = kept * sizeof *indices;

    uint32_t next = 0;
    for (size_t row = 0; row < draft->rows; row++)
        rows[row] = rows[row] == UNUSED ? UNUSED : next++;
    for (size_t i = 0; next < draft->rows && i < kept; i++)
        indices[i] = rows[indices[i]];
    return rows;
}

/* Moves a column's values to their new rows, and puts `absent` where a vertex has none. `rows` may be NULL, to keep
 * all. Returns the number of rows. */
static size_t compact(struct buffer *column, const uint32_t *rows, size_t count, const float *absent, size_t floats)
{
    size_t size = floats * sizeof(float), given = column->size / size, kept = 0;
    if (!given)
        return 0;
    buffer_extend(column, (count - given) * size);
    float *values = (float *)column->data;
    for (size_t row = 0; row < count; row++) {
        if (rows && rows[row] == UNUSED)
            continue;
        bool finite = row < given;
        for (size_t c = 0; finite && c < floats; c++)
            finite = isfinite(values[row * floats + c]);
        if (!finite || kept != row)
            memcpy(values + kept * floats, finite ? values + row * floats : absent, size);
        kept++;
    }
    column->size = kept * size;
    return kept;
}

static void drop_undrawn(struct draft *draft, bool suspect, size_t *not_finite)
{
    static const float zero[3] = {0};
    vec4s plain = draft->material ? glms_vec4_one() : import_plain_colour();
    size_t bad = 0;
    for (size_t row = 0; suspect && row < draft->rows; row++)
        bad += !is_finite(draft, row);
    *not_finite += bad;
    uint32_t *rows = bad || draft->indices.size ? keep_drawn(draft, bad) : NULL;
    compact(&draft->normals, rows, draft->rows, zero, 3);
    compact(&draft->texcoords, rows, draft->rows, zero, 2);
    compact(&draft->colours, rows, draft->rows, plain.raw, 4);
    compact(&draft->smoothing, rows, draft->rows, &(float){-1}, 1);
    if (rows)
        draft->rows = compact(&draft->points, rows, draft->rows, zero, 3);
    free(rows);
}

static size_t count_given(const struct buffer *normals)
{
    size_t count = 0;
    for (size_t i = 0; i < normals->size / sizeof(vec3s); i++)
        count += !glms_vec3_eq(vec3_at((const float *)normals->data, i), 0);
    return count;
}

static const void *hand_over(struct buffer *column, struct arena *arena)
{
    size_t size = column->size;
    return size ? arena_adopt(arena, memory_resize(buffer_take(column), size, 1)) : NULL;
}

static void make_surface(struct draft *draft, struct surface *surface, struct arena *arena)
{
    struct mesh *mesh = &surface->mesh;
    size_t given = count_given(&draft->normals);
    bool creases = draft->mode == DRAW_TRIANGLES && !draft->flat && given < draft->rows;
    /* Creases are made in a copy of an indexed mesh. */
    struct arena replaced = {0}, *owner = creases && draft->indices.size ? &replaced : arena;
    *surface = (struct surface){.material = draft->material, .flat = draft->flat};
    mesh->vertices.rows = draft->rows;
    mesh->index_count = draft->indices.size / sizeof *mesh->indices;
    mesh->indices = hand_over(&draft->indices, owner);
    mesh->ranges[mesh->range_count++] =
        (struct draw_range){draft->mode, 0, mesh->indices ? mesh->index_count : draft->rows};
    mesh->points = hand_over(&draft->points, owner);
    attributes_put(&mesh->vertices, ATTRIBUTE_POSITION, 3, mesh->points);
    if (draft->texcoords.size)
        attributes_put(&mesh->vertices, ATTRIBUTE_TEXCOORD, 2, hand_over(&draft->texcoords, owner));
    if (draft->colours.size)
        attributes_put(&mesh->vertices, ATTRIBUTE_COLOR, 4, hand_over(&draft->colours, owner));
    const float *normals = given ? hand_over(&draft->normals, owner) : NULL;
    const float *groups = hand_over(&draft->smoothing, &replaced);
    draft_finish(draft);
    if (creases)
        crease_complete_normals(mesh, normals, groups, arena);
    else if (draft->flat)
        mesh_make_normals(mesh, arena);
    else if (normals)
        attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3, normals);
    arena_finish(&replaced);
}

bool builder_make_model(struct builder *builder)
{
    struct importer *importer = builder->importer;
    struct model *model = importer->model;
    buffer_finish(&importer->file);
    add_root(builder);
    model->nodes = arena_copy(importer->arena, builder->nodes, builder->node_count, sizeof *model->nodes);
    model->node_count = builder->node_count;
    struct part *parts = arena_zeroed(importer->arena, builder->draft_count, sizeof *parts);
    model->parts = parts;
    size_t not_finite = 0;
    for (size_t i = 0; i < builder->draft_count; i++) {
        struct draft *draft = &builder->drafts[i];
        bool suspect = any_out_of_range(draft);
        if (draft->rows)
            drop_undrawn(draft, suspect, &not_finite);
        if (suspect && any_out_of_range(draft))
            return importer_damaged(importer, 0, "a vertex is past the limit of 1e15");
        if (draft->too_intricate)
            importer_warn(importer, WARNING_PART_LEFT_OUT, "export it as triangles",
                          "a polygon is too intricate, and its hollows are filled in");
        if (!draft->rows)
            continue;
        struct surface *surface = arena_zeroed(importer->arena, 1, sizeof *surface);
        make_surface(draft, surface, importer->arena);
        parts[model->part_count++] = (struct part){draft->node, surface};
    }
    if (not_finite)
        importer_warn(importer, WARNING_DATA_IGNORED, NULL, "left out %zu point%s with a NaN or infinite coordinate",
                      not_finite, text_plural(not_finite));
    return true;
}

void builder_finish(struct builder *builder)
{
    for (size_t i = 0; i < builder->draft_count; i++)
        draft_finish(&builder->drafts[i]);
    free(builder->drafts);
    free(builder->nodes);
}
