#include "render/visibility/vertex.h"

#include <string.h>

#include "image/colour.h"

static bool defines(const struct effect *effect, const char *macro)
{
    return entries_find(&effect->defines, macro) != NULL;
}

struct varying_layout vertex_layout(const struct effect *effect, const struct material_use *use)
{
    struct varying_layout layout = {.tangents = defines(effect, "TANGENTS"),
                                    .colours = defines(effect, "COLORS"),
                                    .has_normals = defines(effect, "NORMALS") && material_has_normals(use),
                                    .has_colours = material_has_colours(use),
                                    .linear_colours = use->material.linear_vertex_colours,
                                    .uv_sets = use->general ? 2 : defines(effect, "ANISOTROPY")};
    for (size_t i = 0; defines(effect, "MAPS") && i < MAP_COUNT; i++)
        if (use->material.maps[i].texture && use->material.maps[i].uv_set >= layout.uv_sets)
            layout.uv_sets = use->material.maps[i].uv_set + 1;
    layout.second_uvs = 2 + layout.tangents + layout.colours;
    layout.count = layout.second_uvs + layout.uv_sets / 2;
    return layout;
}

void vertex_tolerances(const struct vertex_stage *stage, struct merge_tolerance out[MATERIAL_VARYINGS])
{
    const struct varying_layout *layout = stage->layout;
    /* These two are in pixels. Without normals, the position's slope stands for the normal. */
    const float uv = 1, position = layout->has_normals ? 2 : 0.05F;
    const float radians = 0.25F, colour = 0.05F;
    float normal = radians * glms_vec4_norm(stage->for_normals.col[0]);
    float tangent = 2 * radians * glms_vec4_norm(stage->model.col[0]);
    *out++ = (struct merge_tolerance){.relative = {position, position, position, uv}};
    *out++ = (struct merge_tolerance){{normal, normal, normal, 0}, {0, 0, 0, uv}};
    if (layout->tangents)
        *out++ = (struct merge_tolerance){.absolute = {tangent, tangent, tangent, 1}};
    if (layout->colours)
        *out++ = (struct merge_tolerance){.absolute = float4_splat(colour)};
    for (int i = layout->second_uvs; i < layout->count; i++)
        *out++ = (struct merge_tolerance){.relative = float4_splat(uv)};
}

struct vertex_stage vertex_stage_make(const struct varying_layout *layout, const struct mesh *posed, mat4s model,
                                      mat4s view, mat4s projection, vec3s camera)
{
    const struct attributes *vertices = &posed->vertices;
    double determinant = matrix_determinant(model);
    struct vertex_stage stage = {.layout = layout,
                                 .position = attributes_find(vertices, ATTRIBUTE_POSITION),
                                 .normal = layout->has_normals ? attributes_find(vertices, ATTRIBUTE_NORMAL) : NULL,
                                 .tangent = attributes_find(vertices, ATTRIBUTE_TANGENT),
                                 .colour = layout->has_colours ? attributes_find(vertices, ATTRIBUTE_COLOR) : NULL,
                                 .to_clip = glms_mat4_mul(projection, glms_mat4_mul(view, model)),
                                 .model = model,
                                 .for_normals = matrix_for_normals(model),
                                 .camera = glms_vec4(camera, 0),
                                 .handedness = (float)((determinant > 0) - (determinant < 0))};
    for (int set = 0; set < layout->uv_sets; set++)
        stage.uv[set] = attributes_find(vertices, mesh_texcoord_names[set]);
    return stage;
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
    for (size_t i = 0; i < count; i++)
        positions[i] = transformed(&stage->to_clip, fetch(stage->position, first + i));
}

INLINED float4 with_last(float4 v, float last)
{
    v[3] = last;
    return v;
}

void vertex_vary(const struct raster_draw *draw, size_t vertex, float4 *varyings)
{
    const struct vertex_stage *stage = draw->user;
    const struct varying_layout *layout = stage->layout;
    float4 uv = fetch(stage->uv[0], vertex);
    *varyings++ = with_last(transformed(&stage->model, fetch(stage->position, vertex)) - load(&stage->camera), uv[0]);
    *varyings++ = with_last(turned(&stage->for_normals, fetch(stage->normal, vertex)), uv[1]);
    if (layout->tangents) {
        float4 tangent = fetch(stage->tangent, vertex);
        *varyings++ = with_last(turned(&stage->model, tangent), tangent[3] * stage->handedness);
    }
    if (layout->colours) {
        float4 colour = stage->colour ? fetch(stage->colour, vertex) : float4_splat(1);
        for (int c = 0; stage->colour && !layout->linear_colours && c < 3; c++)
            colour[c] = colour_to_linear(colour[c]);
        *varyings++ = colour;
    }
    if (layout->uv_sets > 1)
        *varyings++ = __builtin_shufflevector(fetch(stage->uv[1], vertex), fetch(stage->uv[2], vertex), 0, 1, 4, 5);
    if (layout->uv_sets > 3)
        *varyings = fetch(stage->uv[3], vertex);
}
