#include "render/visibility/vertex.h"

#include <string.h>

#include "image/colour.h"

static const struct {
    const char *name;
    int size;
} declared[VARYING_COUNT] = {{"v_offset", 3},   {"v_normal", 3},    {"v_tangent", 4},   {"v_color", 4},
                             {"v_texcoord", 2}, {"v_texcoord1", 2}, {"v_texcoord2", 2}, {"v_texcoord3", 2}};

static void append(struct varying_layout *layout, enum varying varying, bool present, int *next)
{
    layout->slots[varying][0] = -1;
    for (int c = 0; present && c < declared[varying].size; c++)
        layout->slots[varying][c] = (*next)++;
}

/* The first two bands are always there, and the first UV set fills what they leave. */
struct varying_layout vertex_layout(struct varyings varyings, const struct material_use *use, bool uber)
{
    struct varying_layout layout = {
        .slots = {[VARYING_OFFSET] = {0, 1, 2}, [VARYING_NORMAL] = {4, 5, 6}, [VARYING_UV] = {3, 7}},
        .sources = {ATTRIBUTE_POSITION, varyings.normals ? ATTRIBUTE_NORMAL : NULL, ATTRIBUTE_TANGENT,
                    material_has_colours(use) ? ATTRIBUTE_COLOR : NULL},
        .linear_colours = use->material.linear_vertex_colours};
    unsigned sets = varyings.uv_sets | (uber ? 3 : 0);
    for (int set = 0; sets >> set; set++)
        layout.sources[VARYING_UV + set] = mesh_texcoord_names[set];
    int next = 8;
    append(&layout, VARYING_TANGENT, varyings.tangents, &next);
    append(&layout, VARYING_COLOUR, varyings.colours, &next);
    append(&layout, VARYING_UV + 1, sets >> 1, &next);
    append(&layout, VARYING_UV + 2, sets >> 1, &next);
    append(&layout, VARYING_UV + 3, sets >> 3, &next);
    layout.bands = (next + 3) / 4;
    return layout;
}

const char *vertex_unpacking(const struct varying_layout *layout, struct arena *arena)
{
    struct buffer text = {0};
    for (int band = 0; band < layout->bands; band++)
        buffer_printf(&text, "vec4 band%d = packed_varying(%d); ", band, band);
    for (enum varying varying = 0; varying < VARYING_COUNT; varying++) {
        const int *slots = layout->slots[varying];
        for (int c = 0; *slots >= 0 && c < declared[varying].size; c++)
            buffer_printf(&text, "%s[%d] = band%d[%d]; ", declared[varying].name, c, slots[c] / 4, slots[c] % 4);
    }
    return arena_adopt(arena, buffer_take(&text));
}

INLINED bool has(const struct varying_layout *layout, enum varying varying)
{
    return layout->slots[varying][0] >= 0;
}

INLINED void put(const struct varying_layout *layout, enum varying varying, float4 value, float4 *bands)
{
    for (int c = 0; has(layout, varying) && c < declared[varying].size; c++)
        ((float *)bands)[layout->slots[varying][c]] = value[c];
}

void vertex_tolerances(const struct vertex_stage *stage, struct merge_tolerance out[MOST_VARYINGS])
{
    const struct varying_layout *layout = stage->layout;
    /* These two are in pixels. Without normals, the position's slope stands for the normal. */
    const float uv = 1, position = layout->sources[VARYING_NORMAL] ? 2 : 0.05F;
    const float radians = 0.25F, colour = 0.05F;
    float tangent = 2 * radians * glms_vec4_norm(stage->model.col[0]);
    float4 absolute[MOST_VARYINGS] = {0}, relative[MOST_VARYINGS] = {0};
    put(layout, VARYING_OFFSET, float4_splat(position), relative);
    put(layout, VARYING_NORMAL, float4_splat(radians * glms_vec4_norm(stage->for_normals.col[0])), absolute);
    put(layout, VARYING_TANGENT, (float4){tangent, tangent, tangent, 1}, absolute);
    put(layout, VARYING_COLOUR, float4_splat(colour), absolute);
    for (enum varying set = VARYING_UV; set < VARYING_COUNT; set++)
        put(layout, set, float4_splat(uv), relative);
    for (int band = 0; band < layout->bands; band++)
        out[band] = (struct merge_tolerance){absolute[band], relative[band]};
}

void vertex_select(struct vertex_stage *stage, const struct mesh *posed, const struct builtin_state *state)
{
    const char *const *sources = stage->layout->sources;
    for (enum varying i = 0; stage->mesh != posed && i < VARYING_COUNT; i++)
        stage->attributes[i] = sources[i] ? attributes_find(&posed->vertices, sources[i]) : NULL;
    double determinant = matrix_determinant(state->model);
    stage->mesh = posed;
    stage->to_clip = glms_mat4_mul(state->viewpoint.projection, glms_mat4_mul(state->viewpoint.view, state->model));
    stage->model = state->model;
    stage->for_normals = matrix_for_normals(state->model);
    stage->camera = glms_vec4(state->viewpoint.eye, 0);
    stage->handedness = (float)((determinant > 0) - (determinant < 0));
}

/* What an attribute lacks is filled in as GL does it. */
INLINED float4 fetch(const struct attribute *attribute, size_t vertex)
{
    if (!attribute)
        return (float4){0, 0, 0, 1};
    const float *values = attribute->values + vertex * (size_t)attribute->size;
    switch (attribute->size) {
    case 1:
        return (float4){values[0], 0, 0, 1};
    case 2:
        return (float4){values[0], values[1], 0, 1};
    case 3:
        return (float4){values[0], values[1], values[2], 1};
    default:
        return (float4){values[0], values[1], values[2], values[3]};
    }
}

INLINED float4 load(const vec4s *vector)
{
    float4 loaded;
    memcpy(&loaded, vector, sizeof loaded);
    return loaded;
}

INLINED float4 turned(const mat4s *matrix, float4 v)
{
    return load(&matrix->col[0]) * v[0] + load(&matrix->col[1]) * v[1] + load(&matrix->col[2]) * v[2];
}

INLINED float4 transformed(const mat4s *matrix, float4 v)
{
    return turned(matrix, v) + load(&matrix->col[3]) * v[3];
}

void vertex_place(const struct raster_draw *draw, size_t first, size_t count, float4 *positions)
{
    const struct vertex_stage *stage = draw->user;
    const struct attribute *given = stage->attributes[VARYING_OFFSET];
    const mat4s to_clip = stage->to_clip;
    const struct attribute usual = {.size = 3, given->values};
    for (size_t i = 0; given->size == 3 && i < count; i++)
        positions[i] = transformed(&to_clip, fetch(&usual, first + i));
    for (size_t i = 0; given->size != 3 && i < count; i++)
        positions[i] = transformed(&to_clip, fetch(given, first + i));
}

void vertex_vary(const struct raster_draw *draw, size_t vertex, float4 *bands)
{
    const struct vertex_stage *stage = draw->user;
    const struct varying_layout *layout = stage->layout;
    const struct attribute *const *from = stage->attributes;
    bands[layout->bands - 1] = float4_splat(0); /* it may not be full */
    put(layout, VARYING_OFFSET, transformed(&stage->model, fetch(from[VARYING_OFFSET], vertex)) - load(&stage->camera),
        bands);
    put(layout, VARYING_NORMAL, turned(&stage->for_normals, fetch(from[VARYING_NORMAL], vertex)), bands);
    if (has(layout, VARYING_TANGENT)) {
        float4 given = fetch(from[VARYING_TANGENT], vertex), tangent = turned(&stage->model, given);
        tangent[3] = given[3] * stage->handedness;
        put(layout, VARYING_TANGENT, tangent, bands);
    }
    if (has(layout, VARYING_COLOUR)) {
        float4 colour = from[VARYING_COLOUR] ? fetch(from[VARYING_COLOUR], vertex) : float4_splat(1);
        for (int c = 0; from[VARYING_COLOUR] && !layout->linear_colours && c < 3; c++)
            colour[c] = colour_to_linear(colour[c]);
        put(layout, VARYING_COLOUR, colour, bands);
    }
    for (enum varying set = VARYING_UV; set < VARYING_COUNT && has(layout, set); set++)
        put(layout, set, fetch(from[set], vertex), bands);
}
