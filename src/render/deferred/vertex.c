#include "render/deferred/vertex.h"

#include <stdlib.h>
#include <string.h>

#include "image/colour.h"

static bool defines(const struct effect *effect, const char *macro)
{
    return entries_find(&effect->defines, macro) != NULL;
}

static float tune(const char *name, float value)
{
    return getenv(name) ? (float)atof(getenv(name)) : value;
}

struct varying_layout vertex_layout(const struct effect *effect, const struct material_use *use, float looseness)
{
    struct varying_layout layout = {defines(effect, "NORMALS"), defines(effect, "TANGENTS"), defines(effect, "COLORS"),
                                    defines(effect, "LINEAR_COLORS"), defines(effect, "ANISOTROPY")};
    for (size_t i = 0; defines(effect, "MAPS") && i < MAP_COUNT; i++)
        if (use->material.maps[i].texture && use->material.maps[i].uv_set >= layout.uv_sets)
            layout.uv_sets = use->material.maps[i].uv_set + 1;
    /* In pixels, but for directions and colours. Without normals, the position's slope stands for the normal. */
    float uv = tune("UV", 0.1F) * looseness, position = (layout.normals ? tune("POS", 0.3F) : 0.002F) * looseness;
    float normal = tune("NRM", 0.01F) * looseness, tangent = 3 * normal, colour = 0.002F * looseness;
    struct merge_tolerance *next = layout.tolerances;
    *next++ = (struct merge_tolerance){.relative = {position, position, position, uv}};
    *next++ = (struct merge_tolerance){{normal, normal, normal, 0}, {0, 0, 0, uv}};
    if (layout.tangents)
        *next++ = (struct merge_tolerance){.absolute = float4_splat(tangent)};
    if (layout.colours)
        *next++ = (struct merge_tolerance){.absolute = float4_splat(colour)};
    layout.second_uvs = (int)(next - layout.tolerances);
    for (int set = 1; set < layout.uv_sets; set += 2)
        *next++ = (struct merge_tolerance){.relative = float4_splat(uv)};
    layout.count = (int)(next - layout.tolerances);
    return layout;
}

struct vertex_stage vertex_stage_make(const struct varying_layout *layout, const struct mesh *posed, mat4s model,
                                      mat4s view, mat4s projection, vec3s camera)
{
    const struct attributes *vertices = &posed->vertices;
    double determinant = matrix_determinant(model);
    struct vertex_stage stage = {.layout = layout,
                                 .position = attributes_find(vertices, ATTRIBUTE_POSITION),
                                 .normal = layout->normals ? attributes_find(vertices, ATTRIBUTE_NORMAL) : NULL,
                                 .tangent = attributes_find(vertices, ATTRIBUTE_TANGENT),
                                 .colour = attributes_find(vertices, ATTRIBUTE_COLOR),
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
        float4 colour = fetch(stage->colour, vertex);
        for (int c = 0; !layout->linear_colours && c < 3; c++)
            colour[c] = colour_to_linear(colour[c]);
        *varyings++ = colour;
    }
    if (layout->uv_sets > 1)
        *varyings++ = __builtin_shufflevector(fetch(stage->uv[1], vertex), fetch(stage->uv[2], vertex), 0, 1, 4, 5);
    if (layout->uv_sets > 3)
        *varyings = fetch(stage->uv[3], vertex);
}
