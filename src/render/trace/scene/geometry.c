#include "render/trace/scene/geometry.h"

#include <stdlib.h>

#include "image/colour.h"

static const float4 *linear_colours(const struct material_use *use, const struct attributes *vertices,
                                    struct arena *arena)
{
    const struct attribute *given = material_has_colours(use) ? attributes_find(vertices, ATTRIBUTE_COLOR) : NULL;
    float4 *colours = given ? arena_zeroed(arena, vertices->rows, sizeof *colours) : NULL;
    for (size_t i = 0; given && i < vertices->rows; i++) {
        colours[i][3] = 1;
        for (int c = 0; c < given->size && c < 4; c++) {
            float value = clamp(given->values[i * (size_t)given->size + (size_t)c], 0, 1);
            colours[i][c] = c == 3 || use->material.linear_vertex_colours ? value : colour_to_linear(value);
        }
    }
    return colours;
}

static const struct attribute *attribute_of(const struct mesh *mesh, const char *name, int least_size)
{
    const struct attribute *attribute = attributes_find(&mesh->vertices, name);
    return attribute && attribute->size >= least_size ? attribute : NULL;
}

static struct trace_mesh make_mesh(const struct draw *draw, const struct mesh *posed, struct scene_cache *cache,
                                   struct arena *arena)
{
    const struct material_use *use = &draw->group->use;
    const struct mesh *triangles = scene_cache_mesh(cache, draw->mesh, MESH_AS_TRIANGLES);
    struct trace_mesh mesh = {
        .triangles = {posed->points, posed->vertices.rows, triangles->indices, triangles->index_count / 3},
        .normals = material_has_normals(use) ? attribute_of(posed, ATTRIBUTE_NORMAL, 3) : NULL,
        .tangents = material_needs_tangents(use) ? attribute_of(posed, ATTRIBUTE_TANGENT, 3) : NULL,
        .colours = linear_colours(use, &posed->vertices, arena),
    };
    for (int set = 0; set < MESH_MAX_UV_SETS; set++)
        mesh.uvs[set] = attribute_of(posed, mesh_texcoord_names[set], 2);
    return mesh;
}

/* Instances share a mesh unless they are deformed. */
static size_t find_mesh(struct geometry *geometry, const struct step *step, const struct trace_material *materials,
                        size_t draw, const struct mesh *posed, size_t *at_rest)
{
    const struct draw *drawn = &step->list.draws[draw];
    bool deformed = posed != &drawn->group->use.surface->mesh;
    if (!deformed && at_rest[draw])
        return at_rest[draw] - 1;
    struct trace_mesh *mesh = ARRAY_PUSH(geometry->meshes, geometry->mesh_count);
    *mesh = make_mesh(drawn, posed, step->plan->cache, &geometry->arena);
    mesh->material = &materials[draw];
    geometry->has_holes |= mesh->material->has_holes;
    geometry->has_glass |= mesh->material->glass;
    geometry->always_culls |= mesh->material->always_culls;
    at_rest[draw] = deformed ? at_rest[draw] : geometry->mesh_count;
    return geometry->mesh_count - 1;
}

/* A hidden part has shrunk to a point. */
static bool is_hidden(const struct posed_part *part)
{
    return glms_vec4_eq(part->transform.col[0], 0) && glms_vec4_eq(part->transform.col[1], 0);
}

bool geometry_make(struct geometry *geometry, const struct step *step, const struct trace_material *materials,
                   const struct view *view, int threads, struct error *err)
{
    const struct instances *given = step->plan->instances;
    struct arena scratch = {0};
    size_t *at_rest = arena_zeroed(&scratch, step->list.count, sizeof *at_rest), count = 0;
    struct hierarchy_instance *placed = arena_zeroed(&scratch, given->count, sizeof *placed);
    geometry->posing.view = *view;
    geometry->instances = arena_zeroed(&geometry->arena, given->count, sizeof *geometry->instances);
    const struct pose *poses = posing_objects(&geometry->posing, given);
    for (const struct instance *each = given->items; each < given->items + given->count; each++) {
        const struct posed_part *part = &poses[each->object].parts[each->part];
        if (is_hidden(part) || !mesh_triangle_count(part->mesh))
            continue;
        double determinant = matrix_determinant(part->transform);
        geometry->instances[count].mirrored = determinant < 0;
        for (int c = 0; c < 4; c++)
            geometry->instances[count].matrix[c] = load3(part->transform.raw[c]);
        placed[count++] =
            (struct hierarchy_instance){find_mesh(geometry, step, materials, each->group, part->mesh, at_rest),
                                        (const float *)&part->transform, fabs(determinant) < 1e-30};
    }
    geometry->instance_count = count;
    struct hierarchy_mesh *meshes = arena_zeroed(&scratch, geometry->mesh_count, sizeof *meshes);
    for (size_t i = 0; i < geometry->mesh_count; i++)
        meshes[i] = geometry->meshes[i].triangles;
    for (size_t i = 0; i < count; i++)
        geometry->instances[i].mesh = &geometry->meshes[placed[i].mesh];
    geometry->hierarchy =
        hierarchy_create(&(struct hierarchy_desc){meshes, geometry->mesh_count, placed, count, threads}, err);
    arena_finish(&scratch);
    return geometry->hierarchy != NULL;
}

void geometry_finish(struct geometry *geometry)
{
    hierarchy_destroy(geometry->hierarchy);
    free(geometry->meshes);
    posing_finish(&geometry->posing);
    arena_finish(&geometry->arena);
    *geometry = (struct geometry){0};
}
